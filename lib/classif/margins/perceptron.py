"""Rosenblatt's perceptron."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import ddot as dot  # Twice as quick as NumPy's on one row.
from sklearn.exceptions import ConvergenceWarning

from classif._checks import check_count
from classif.arrays import Floats, with_intercept
from classif.base import LinearClassifier


def perceptron(Z: Floats, max_iter: int) -> tuple[Floats, list[int], int]:
    """Seek θ with θᵀz > 0 for each row z = y·(1, x): θ, the rows added, the passes."""
    theta, rows = np.zeros(Z.shape[1]), list(enumerate(Z))
    updates: list[int] = []
    for n_passes in range(1, max_iter + 1):
        before = len(updates)
        for i, z in rows:
            if dot(z, theta) <= 0:
                theta += z
                updates.append(i)
        if len(updates) == before:
            return theta, updates, n_passes
    return theta, updates, max_iter


class Perceptron(LinearClassifier):
    """Rosenblatt's rule: add each misclassified point to the weights.

    The rows are visited in the order given. If a hyperplane separates the two
    classes, there are at most (radius / margin)² updates (chapter 8).

    Parameters
    ----------
    max_iter : int
        The number of passes over the sample after which `fit` gives up, with a
        warning if a point is still misclassified.

    Attributes
    ----------
    coef_ : ndarray of shape (1, d)
        The last slopes.
    intercept_ : ndarray of shape (1,)
        The last intercept.
    updates_ : ndarray of shape (n_updates,)
        The row behind each update. The weights after t updates are the sum of
        yᵢ·(1, xᵢ) over the first t of these rows, with y = ±1.
    n_iter_ : int
        The number of passes made.
    """

    _binary_only = True

    def __init__(self, max_iter: int = 1000) -> None:
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Pass over the sample until no point is misclassified."""
        check_count(self.max_iter, "max_iter")
        X, codes = self._validate(X, y)
        Z = np.ascontiguousarray((2 * codes - 1)[:, None] * with_intercept(X))
        theta, updates, self.n_iter_ = perceptron(Z, self.max_iter)
        self.intercept_, self.coef_ = theta[:1], theta[None, 1:]
        self.updates_ = np.array(updates)
        if n_wrong := np.count_nonzero(~(Z @ theta > 0)):
            warnings.warn(
                f"The perceptron still misclassifies {n_wrong:,} of {len(Z):,} points "
                f"after max_iter={self.max_iter} passes. The classes may not be "
                "linearly separable; SVM does not need them to be.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self
