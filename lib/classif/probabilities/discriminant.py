"""Discriminant analysis: each class is one Gaussian."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from classif._checks import check_positive, check_square_fits
from classif._numerics import (
    centre_and_scale,
    inverse_roots,
    mean_and_residuals,
    sphering,
)
from classif.arrays import Floats
from classif.base import LinearClassifier
from classif.probabilities.gaussian import log_gaussians
from classif.probabilities.generative import GenerativeClassifier


def pooled_moments(groups: list[Floats]) -> tuple[Floats, Floats]:
    """Each group's mean, and the unbiased estimate of their common covariance."""
    means, residuals = zip(*map(mean_and_residuals, groups), strict=True)
    degrees_of_freedom = sum(len(rows) - 1 for rows in groups)
    scatter = sum(r.T @ r for r in residuals)
    return np.array(means), scatter / np.maximum(degrees_of_freedom, 1)


def linear_scores(
    priors: Floats, means: Floats, precision: Floats
) -> tuple[Floats, Floats]:
    """The slopes and intercept of each class's score, for a common Σ⁻¹."""
    slopes = means @ precision
    return slopes, np.log(priors) - (slopes * means).sum(axis=1) / 2


class _Discriminant(GenerativeClassifier):
    def __init__(self, priors: ArrayLike | None = None, reg_param: float = 0) -> None:
        self.priors = priors
        self.reg_param = reg_param

    def _moments(self, groups: list[Floats]) -> tuple[Floats, Floats]:
        """The groups' means, and their covariance shrunk towards the identity."""
        check_positive(self.reg_param, "reg_param", allow_zero=True)
        if self.reg_param > 1:
            raise ValueError(f"reg_param must be at most 1, not {self.reg_param!r}.")
        means, covariance = pooled_moments(groups)
        identity = np.eye(self.n_features_in_)
        return means, (1 - self.reg_param) * covariance + self.reg_param * identity


class LDA(LinearClassifier, _Discriminant):
    """Gaussian classes with a common covariance, so that the log-odds are affine.

    The covariance divides by n − K, as in R's `MASS::lda`. Repeated and constant
    columns change no prediction.

    Parameters
    ----------
    priors : K probabilities, optional
        By default, the classes' shares of the sample.
    reg_param : float from 0 to 1
        Replaces Σ by (1 − reg_param)·Σ + reg_param·I; standardise the columns first.

    Attributes
    ----------
    priors_, means_, covariance_ : arrays of shapes (K,), (K, d) and (d, d)
    coef_, intercept_ : the log-odds of two classes, or a score for each of more
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Estimate the means and the pooled covariance, and solve for the scores."""
        groups = self._split(X, y, self.priors)
        check_square_fits(self.n_features_in_, "covariance matrix")
        self.means_, self.covariance_ = self._moments(groups)
        axes = sphering(self.covariance_)
        if axes.shape[1] < self.n_features_in_:
            self._check_nothing_is_lost(axes, np.vstack(groups))
        # Measured from the centre, the scores lose no digits to a distant origin.
        centre = self.priors_ @ self.means_
        precision = axes @ axes.T
        slopes, intercepts = linear_scores(
            self.priors_, self.means_ - centre, precision
        )
        intercepts -= slopes @ centre
        if len(groups) == 2:
            slopes, intercepts = np.diff(slopes, axis=0), np.diff(intercepts)
        self.coef_, self.intercept_ = slopes, intercepts
        return self

    def _check_nothing_is_lost(self, axes: Floats, X: Floats) -> None:
        """A direction without spread may be dropped only if the means agree on it."""
        centre, scale = centre_and_scale(X)
        gaps = self.means_ - centre
        lost = gaps - gaps @ axes @ axes.T @ self.covariance_
        if np.abs(lost / scale).max() > 1e-3:
            raise ValueError(
                "The pooled covariance is singular: some combination of the columns "
                "is constant within the classes and differs between them, as happens "
                "with more columns than rows. Raise reg_param, for instance to 0.1."
            )


class QDA(_Discriminant):
    """Gaussian classes, each with its own covariance: the log-odds are quadratic.

    A covariance divides by the size of its class minus 1, as in R's `MASS::qda`.

    Parameters
    ----------
    priors : K probabilities, optional
        By default, the classes' shares of the sample.
    reg_param : float from 0 to 1
        Replaces Σ by (1 − reg_param)·Σ + reg_param·I; standardise the columns first.

    Attributes
    ----------
    priors_, means_, covariances_ : arrays of shapes (K,), (K, d) and (K, d, d)
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Estimate a mean and a covariance for each class."""
        groups = self._split(X, y, self.priors)
        check_square_fits(self.n_features_in_, "covariance matrix", count=len(groups))
        means, covariances = zip(*(self._moments([g]) for g in groups), strict=True)
        self.means_, self.covariances_ = np.vstack(means), np.array(covariances)
        for c, label in enumerate(self.classes_.tolist()):
            if (rank := sphering(covariances[c]).shape[1]) < self.n_features_in_:
                raise ValueError(
                    f"The covariance of class {label!r} is singular: its "
                    f"{len(groups[c])} sample(s) span {rank} of {self.n_features_in_} "
                    "dimensions. Raise reg_param, for instance to 0.1."
                )
        self._whiteners = inverse_roots(self.covariances_)
        return self

    def _log_densities(self, X: Floats) -> Floats:
        return log_gaussians(X, self.means_, self._whiteners).T
