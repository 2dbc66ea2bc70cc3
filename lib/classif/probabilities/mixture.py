"""A Gaussian mixture as a density: its settings, starts and stopping rule."""

import warnings
from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import DensityMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from classif._checks import (
    TableEstimator,
    check_choice,
    check_count,
    check_positive,
    check_square_fits,
)
from classif._numerics import centre_and_scale
from classif.arrays import Floats, Ints, Seed, in_blocks
from classif.probabilities.em import Components, climb, e_step, spread_start

#: The number of free parameters in the covariances of m components in d dimensions.
COVARIANCE_SIZES: dict[str, Callable[[int, int], int]] = {
    "full": lambda m, d: m * d * (d + 1) // 2,
    "tied": lambda m, d: d * (d + 1) // 2,
    "diag": lambda m, d: m * d,
    "spherical": lambda m, d: m,
}


class GaussianMixture(DensityMixin, TableEstimator):
    """A mixture of Gaussians, fitted by EM to points without labels.

    No component is narrower than a thousandth of the data's standard deviation,
    which keeps the likelihood bounded.

    Parameters
    ----------
    n_components : int
    covariance_type : "full", "tied", "diag" or "spherical"
        Any matrix for each component, one matrix for all, a diagonal matrix for
        each, or a multiple of the identity for each.
    n_init : int
        The number of random starts; the likeliest result is kept.
    max_iter, tol : int, float
        EM stops when the log-likelihood per point gains less than `tol`, and warns
        if the run that is kept has not after `max_iter` iterations.
    random_state : int, optional

    Attributes
    ----------
    weights_, means_, covariances_ : arrays of shapes (m,), (m, d) and (m, d, d)
        The covariances are whole matrices, whatever their type.
    log_likelihoods_ : array
        The sample's log-likelihood at the start and after each iteration.
    """

    def __init__(
        self,
        n_components: int = 1,
        covariance_type: str = "full",
        n_init: int = 1,
        max_iter: int = 1000,
        tol: float = 1e-5,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Run EM from each start, and keep the highest likelihood."""
        inputs = self._table(X)
        return self._fit(inputs, centre_and_scale(inputs)[1], "X")

    def _fit(self, X: Floats, spreads: Floats, name: str) -> Self:
        """`spreads` are the columns' standard deviations; messages call X `name`."""
        self._check_settings(X, name)
        scale = _scale(spreads, common=self.covariance_type == "spherical")
        rng = np.random.default_rng(self.random_state)
        runs = (self._run(X, scale, rng) for _ in range(self.n_init))
        mixture, trace, converged = max(runs, key=lambda run: run[1][-1])
        if not converged:
            warnings.warn(
                f"EM was still climbing on {name} after {self.max_iter} iterations; "
                "raise max_iter or tol.",
                ConvergenceWarning,
                stacklevel=3,
            )
        self.weights_, self.means_, self.covariances_ = mixture
        self.log_likelihoods_, self.n_iter_ = np.array(trace), len(trace) - 1
        self.n_features_in_ = X.shape[1]
        return self

    def _run(
        self, X: Floats, scale: Floats, rng: np.random.Generator
    ) -> tuple[Components, list[float], bool]:
        start = spread_start(X, self.n_components, scale, rng)
        iterates = climb(X, start, self.covariance_type, scale)
        mixture, log_likelihood = next(iterates)
        trace = [log_likelihood]
        for _ in range(self.max_iter):
            mixture, log_likelihood = next(iterates)
            trace.append(log_likelihood)
            if abs(trace[-1] - trace[-2]) < self.tol * len(X):
                return mixture, trace, True
        return mixture, trace, False

    def _check_settings(self, X: Floats, name: str) -> None:
        check_count(self.n_components, "n_components")
        check_count(self.n_init, "n_init")
        check_count(self.max_iter, "max_iter", minimum=0)
        check_positive(self.tol, "tol", allow_zero=True)
        check_choice(self.covariance_type, "covariance_type", COVARIANCE_SIZES)
        check_square_fits(X.shape[1], "covariance matrix", count=self.n_components)
        if len(X) < self.n_components:
            raise ValueError(
                f"n_components is {self.n_components}, but {name} has only "
                f"{len(X)} sample(s)."
            )

    def _evaluate(self, X: ArrayLike, part: int) -> Floats:
        """One of the E step's two results, with a row for each row of X."""
        check_is_fitted(self, "means_")
        inputs = self._table(X, reset=False)
        mixture = Components(self.weights_, self.means_, self.covariances_)
        return in_blocks(
            lambda rows: e_step(rows, mixture)[part].T, inputs, self.means_.size
        )

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The components' responsibilities for each row, shape (n, m)."""
        return self._evaluate(X, 0)

    def predict(self, X: ArrayLike) -> Ints:
        """The likeliest component of each row."""
        return self.predict_proba(X).argmax(axis=1)

    def score_samples(self, X: ArrayLike) -> Floats:
        """The log density at each row."""
        return self._evaluate(X, 1)

    def score(self, X: ArrayLike, y: None = None) -> float:
        """The mean log density of the rows."""
        return float(self.score_samples(X).mean())

    def bic(self, X: ArrayLike) -> float:
        """−2·log-likelihood + (free parameters)·log n: the lower, the better."""
        log_densities = self.score_samples(X)
        m, d = self.means_.shape
        size = (m - 1) + m * d + COVARIANCE_SIZES[self.covariance_type](m, d)
        return float(-2 * log_densities.sum() + size * np.log(len(log_densities)))


def _scale(spreads: Floats, common: bool) -> Floats:
    """Each column's size. Constant columns, or all if `common`, get the typical one."""
    varying = np.isfinite(spreads)
    typical = np.sqrt(np.mean(spreads[varying] ** 2)) if varying.any() else 1.0
    return np.where(varying & (not common), spreads, typical)
