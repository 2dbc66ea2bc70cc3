"""Logistic regression in the space of a kernel (chapter 9)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax

from classif._checks import check_hessian_fits, check_positive
from classif.arrays import Floats, PairFunction, one_hot, with_intercept
from classif.base import LogOddsClassifier
from classif.kernels.features import feature_map
from classif.kernels.kernel import Kernel
from classif.probabilities.logistic_objective import fit_logistic


class KernelLogisticRegression(LogOddsClassifier):
    """Log-odds β₀ + w(x) that minimise the mean logistic loss plus alpha·‖w‖².

    The norm is that of the kernel's Hilbert space, and K classes get K scores that
    sum to zero. A Newton step takes O(n³) time at worst. The Gram matrix may have
    6,000 rows, and its rank plus 1, times K − 1, may be 4,000; more is refused.

    Parameters
    ----------
    alpha : float
        The weight of the penalty, above 0.
    kernel : {"rbf", "linear", "poly"} or function
        As for `SVM`; "poly" is (gamma ⟨x, z⟩)³.
    gamma : float or "scale"

    Attributes
    ----------
    dual_coef_ : array of shape (1, n), or (K, n)
        The aᵢ of w = Σᵢ aᵢ κ(xᵢ, ·). Each is its row's residual over 2·n·alpha, so,
        unlike an SVM's, none is zero. Rows of weight zero are left out.
    intercept_ : array of shape (1,), or (K,)
    """

    def __init__(
        self,
        alpha: float = 1e-3,
        kernel: str | PairFunction = "rbf",
        gamma: float | str = "scale",
    ) -> None:
        self.alpha = alpha
        self.kernel = kernel
        self.gamma = gamma

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Ridge logistic regression, on features that reproduce the Gram matrix."""
        check_positive(self.alpha, "alpha")
        X, y, weights = self._validate_weighted(X, y, sample_weight)
        weights /= weights.sum()
        kernel = Kernel.for_data(X, self.kernel, self.gamma, weights=weights)
        self._features = feature_map(kernel, X)
        check_hessian_fits(len(self._features), len(self.classes_))

        Z = with_intercept(self._features(X))
        ridge = np.r_[0, np.full(len(self._features), self.alpha)]
        self._theta = fit_logistic(Z, y, weights, ridge).coefficients().T

        scores, indicators = Z @ self._theta, one_hot(y, len(self.classes_))
        eta = expit(scores) if scores.shape[1] == 1 else softmax(scores, axis=1)
        residuals = indicators[:, -scores.shape[1] :] - eta
        self.dual_coef_ = weights * residuals.T / (2 * self.alpha)
        self.intercept_ = self._theta[0]
        if kernel.is_linear:  # its features are the centred inputs
            self.intercept_ = self._theta[0] - kernel.origin(X) @ self._theta[1:]
        return self

    def _scores(self, X: Floats) -> Floats:
        scores = self._theta[0] + self._features.scores(X, self._theta[1:])
        return scores[:, 0] if scores.shape[1] == 1 else scores
