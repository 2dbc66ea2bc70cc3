"""Naive Bayes: within a class, the inputs are taken to be independent."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from classif._checks import check_positive
from classif._numerics import is_rounding, mean_and_residuals
from classif.arrays import Floats
from classif.probabilities.generative import GenerativeClassifier

#: The share of a column's overall variance that is added to its variance in a class.
VARIANCE_FLOOR = 1e-9


class GaussianNaiveBayes(GenerativeClassifier):
    """Each input is Gaussian within each class, with its own mean and variance.

    Variances divide by the size of the class. Each is raised by 10⁻⁹ of its column's
    overall variance, so that a column may be constant within a class. A column that
    is constant throughout is ignored.

    Parameters
    ----------
    priors : K probabilities, optional
        By default, the classes' shares of the sample.
    var_smoothing : float
        Adds this share of the largest column's variance to every variance. It helps
        if the columns have one unit and some hardly vary, as an image's pixels do.

    Attributes
    ----------
    priors_ : array of shape (K,)
    means_, variances_ : arrays of shape (K, d)
    """

    def __init__(
        self, priors: ArrayLike | None = None, var_smoothing: float = 0
    ) -> None:
        self.priors = priors
        self.var_smoothing = var_smoothing

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Estimate a mean and a variance for each class and column."""
        check_positive(self.var_smoothing, "var_smoothing", allow_zero=True)
        groups = self._split(X, y, self.priors)
        means, residuals = zip(*map(mean_and_residuals, groups), strict=True)
        self.means_ = np.array(means)
        within = np.array([np.einsum("ij,ij->j", r, r) / len(r) for r in residuals])
        overall = _overall_variance(self.means_, within, [len(g) for g in groups])
        self._varying = ~is_rounding(np.sqrt(overall), self.means_[0])
        self.variances_ = within + VARIANCE_FLOOR * overall
        self.variances_ += self.var_smoothing * overall.max()
        return self

    def _log_densities(self, X: Floats) -> Floats:
        variances = np.where(self._varying, self.variances_, np.inf)
        squares = [
            (X - mean) ** 2 @ (1 / variance)
            for mean, variance in zip(self.means_, variances, strict=True)
        ]
        log_determinants = np.log(variances[:, self._varying]).sum(axis=1)
        return -0.5 * (np.transpose(squares) + log_determinants)


class BernoulliNaiveBayes(GenerativeClassifier):
    """Each input is present (above 0) or absent, with a probability for each class.

    The probabilities follow Laplace's rule, (count + 1) / (rows + 2), so that a word
    never seen in a class does not rule that class out.

    Parameters
    ----------
    priors : K probabilities, optional
        By default, the classes' shares of the sample.

    Attributes
    ----------
    priors_ : array of shape (K,)
    frequencies_ : array of shape (K, d)
        The probability that each input is present in each class.
    """

    def __init__(self, priors: ArrayLike | None = None) -> None:
        self.priors = priors

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # It sees only the inputs' signs.
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Count how often each input is present in each class."""
        groups = self._split(X, y, self.priors)
        self.frequencies_ = np.array(
            [((rows > 0).sum(axis=0) + 1) / (len(rows) + 2) for rows in groups]
        )
        return self

    def _log_densities(self, X: Floats) -> Floats:
        present, absent = np.log(self.frequencies_), np.log1p(-self.frequencies_)
        return (X > 0) @ (present - absent).T + absent.sum(axis=1)


def _overall_variance(means: Floats, variances: Floats, sizes: list[int]) -> Floats:
    """The variance within the classes plus the variance between them."""
    gaps = means - means[0]
    gaps -= np.average(gaps, axis=0, weights=sizes)
    return np.average(variances + gaps**2, axis=0, weights=sizes)
