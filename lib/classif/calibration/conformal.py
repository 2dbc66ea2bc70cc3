"""Split conformal prediction: sets of labels with a known coverage (chapter 14)."""

import math
import warnings
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import train_test_split
from sklearn.utils.multiclass import unique_labels

from classif.arrays import Floats, Seed
from classif.wrapper import Wrapper, fit_copy


def conformal_threshold(scores: Floats, coverage: float) -> float:
    """The score of rank ⌈coverage·(m + 1)⌉ from the top, or −∞ if there is none."""
    m = len(scores)
    # Rounded first, because in floating point 0.55 × 100 exceeds 55.
    rank = max(1, math.ceil(round(coverage * (m + 1), 9)))
    return float(np.sort(scores)[m - rank]) if rank <= m else -math.inf


class Conformal(Wrapper):
    """Sets of labels that hold the true one with a probability of at least `coverage`.

    A random quarter of the rows is kept aside, and the classifier is fitted to the
    rest. A row's score is the probability that the classifier gives to its true label.
    A set holds every class whose probability reaches a low quantile of those scores.

    The guarantee needs only that a new row come from the same law as the others,
    independently, with a label of `classes_`. It is an average over new rows and over
    samples, and does not hold for each input or each class. A set may be empty.

    Parameters
    ----------
    estimator : classifier or pipeline, with `predict_proba`
        To use one that is fitted already, wrap it in scikit-learn's `FrozenEstimator`,
        and give `fit` rows that it has not seen: all of them are then scored.
    coverage : float
        The book's 1 − α, strictly between 0 and 1. With fewer than (1 − α)/α rows kept
        aside, every set holds every class, and `fit` warns.
    random_state : int, generator or None
        Chooses the rows that are kept aside.

    Attributes
    ----------
    estimator_ : classifier
        The fitted copy, which `predict` and `predict_proba` call.
    scores_ : array of shape (m,)
        The scores of the rows kept aside.
    threshold_ : float
        The probability that a class must reach to enter a set.
    """

    def __init__(
        self, estimator: Any, coverage: float = 0.9, random_state: Seed = None
    ) -> None:
        self.estimator = estimator
        self.coverage = coverage
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, **params: Any) -> Self:
        """Keep rows aside, fit the classifier to the others, and find the threshold.

        `params`, such as `sample_weight`, go to the classifier alone. The guarantee is
        for a row drawn as these were, so each row kept aside counts once.
        """
        self._check_settings()
        y = self._validate_labels(X, y)
        if isinstance(self.estimator, FrozenEstimator):
            self.estimator_, X_aside, y_aside = self.estimator, X, y
        else:
            # Not stratified: the rows kept aside must be drawn as a new row is.
            seed = np.random.default_rng(self.random_state).integers(2**31)
            rows, _, _, X_aside, _, y_aside = train_test_split(
                np.arange(len(y)), X, y, test_size=1 / 4, random_state=seed
            )
            self.estimator_ = fit_copy(self.estimator, X, y, rows, **params)
        self.classes_ = unique_labels(y, self.estimator_.classes_)
        self.scores_ = self.predict_proba(X_aside)[y_aside[:, None] == self.classes_]
        self.threshold_ = conformal_threshold(self.scores_, self.coverage)
        if self.threshold_ == -math.inf:
            needed = math.ceil(round(self.coverage / (1 - self.coverage), 6))
            warnings.warn(
                f"A coverage of {self.coverage} needs at least {needed} rows kept "
                f"aside, and there are {len(y_aside)}, so every set holds every class. "
                "Give more rows, or ask for less coverage.",
                stacklevel=2,
            )
        return self

    def predict_set(self, X: ArrayLike) -> NDArray[np.bool_]:
        """Whether each class of `classes_` is in each row's set, shape (n, K)."""
        return self.predict_proba(X) >= self.threshold_

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The classifier's own probabilities; 0 for a class that it never saw."""
        model = self._fitted()
        known = model.predict_proba(X)
        proba = np.zeros((len(known), len(self.classes_)))
        proba[:, np.searchsorted(self.classes_, model.classes_)] = known
        return proba

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The classifier's own prediction, one label for each row."""
        return self._fitted().predict(X)

    def _check_settings(self) -> None:
        if not (isinstance(self.coverage, Real) and 0 < float(self.coverage) < 1):
            raise ValueError(
                "coverage must be a number strictly between 0 and 1, such as 0.9, "
                f"not {self.coverage!r}."
            )
        if not hasattr(self.estimator, "predict_proba"):
            raise ValueError(
                f"{self.estimator!r} has no predict_proba. Wrap it in Calibrated first."
            )
