"""Bayes' formula: from a density for each class to the class probabilities."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax

from classif._checks import check_probabilities
from classif.arrays import Floats
from classif.base import LogOddsClassifier


class GenerativeClassifier(LogOddsClassifier):
    """Models X within each class. A method supplies `fit` and `_log_densities`."""

    def _split(
        self, X: ArrayLike, y: ArrayLike, priors: ArrayLike | None = None
    ) -> list[Floats]:
        """The rows of each class. Sets `priors_`, by default the classes' shares."""
        inputs, codes = self._validate(X, y)
        if priors is None:
            priors = np.bincount(codes) / len(codes)
        self.priors_ = check_probabilities(priors, len(self.classes_), "priors")
        if not self.priors_.all():
            raise ValueError("priors must all be above 0; leave such a class out.")
        return [inputs[codes == c] for c in range(len(self.classes_))]

    def _log_densities(self, X: Floats) -> Floats:
        """log p_c(x), a column per class, up to a term common to the classes."""
        raise NotImplementedError

    def _scores(self, X: Floats) -> Floats:
        # In log space, because a product of many densities underflows to zero.
        scores = np.log(self.priors_) + self._log_densities(X)
        if len(self.classes_) == 2:
            return scores[:, 1] - scores[:, 0]
        return log_softmax(scores, axis=1)
