"""Mixture discriminant analysis: each class is a mixture of Gaussians."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from classif._numerics import centre_and_scale
from classif.arrays import Floats, Seed
from classif.probabilities.generative import GenerativeClassifier
from classif.probabilities.mixture import GaussianMixture


class MixtureDiscriminant(GenerativeClassifier):
    """Fits a `GaussianMixture` to each class, and applies Bayes' formula.

    Parameters
    ----------
    n_components : int
        The number of Gaussians in each class.
    covariance_type : "tied", "full", "diag" or "spherical"
        By default the components of a class share a covariance. Classes never do,
        unlike those of R's `mda`.
    n_init, max_iter, tol, random_state
        As in `GaussianMixture`.

    Attributes
    ----------
    priors_ : array of shape (K,)
    mixtures_ : list of K fitted `GaussianMixture`, each with its `log_likelihoods_`
    n_iter_ : array of shape (K,)
    """

    def __init__(
        self,
        n_components: int = 2,
        covariance_type: str = "tied",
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

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Run EM on each class."""
        groups = self._split(X, y)
        # The classes share a floor on variances: a column may be constant in one.
        spreads = centre_and_scale(np.vstack(groups))[1]
        settings = self.get_params()
        self.mixtures_ = [
            GaussianMixture(**settings)._fit(rows, spreads, f"class {label!r}")
            for label, rows in zip(self.classes_.tolist(), groups, strict=True)
        ]
        self.n_iter_ = np.array([mixture.n_iter_ for mixture in self.mixtures_])
        return self

    def _log_densities(self, X: Floats) -> Floats:
        return np.column_stack([mixture.score_samples(X) for mixture in self.mixtures_])
