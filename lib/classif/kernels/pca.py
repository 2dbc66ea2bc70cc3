"""Principal components in the feature space of a kernel."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted

from classif._checks import TableEstimator, check_count
from classif.arrays import Floats, PairFunction, in_blocks
from classif.kernels._fast_eigen import leading_eigenpairs
from classif.kernels.kernel import Kernel


def centre(similarities: Floats, means: Floats) -> Floats:
    """Turn ⟨h(x), h(xⱼ)⟩ into ⟨h(x) − h̄, h(xⱼ) − h̄⟩; `means` are the ⟨h̄, h(xⱼ)⟩."""
    centred = similarities - means
    centred -= centred.mean(axis=1, keepdims=True)
    return centred


def principal_axes(
    centred: Floats, count: int, noise: float = 0
) -> tuple[Floats, Floats]:
    """The largest eigenvalues, and each unit axis as a combination of the h(xⱼ) − h̄."""
    values, vectors = leading_eigenpairs(centred, count, noise)
    # An eigenvector's sign is arbitrary: make its largest entry positive.
    vectors *= np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(count)])
    real = values > noise
    return np.where(real, values, 0), vectors / np.sqrt(np.where(real, values, np.inf))


class KernelPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, TableEstimator):
    """Coordinates along the directions of greatest variance in feature space.

    Fitting needs the whole kernel matrix, and more than 6,000 rows are refused.

    Parameters
    ----------
    n_components : int
        At most the number of rows. Components past the rank of the centred kernel
        matrix are zero.
    kernel : {"rbf", "linear", "poly"} or function
        exp(−gamma ‖x − z‖²), ⟨x, z⟩ (ordinary PCA), or (gamma ⟨x, z⟩)³. A function
        is as for `SVM`.
    gamma : float or "scale"
        "scale" is 1 / (number of columns × variance of the entries of X).

    Attributes
    ----------
    eigenvalues_ : ndarray of shape (n_components,)
        Of the centred kernel matrix, largest first: n times each component's variance.
    dual_coef_ : ndarray of shape (n, n_components)
        Each axis, as a combination of the centred features of the training points.
    kernel_ : Kernel
        The kernel, with gamma as a number.
    """

    def __init__(
        self,
        n_components: int = 2,
        kernel: str | PairFunction = "rbf",
        gamma: float | str = "scale",
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.gamma = gamma

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Centre the kernel matrix and diagonalise it. Labels are ignored."""
        check_count(self.n_components, "n_components")
        inputs = self._table(X)
        if self.n_components > len(inputs):
            raise ValueError(
                f"n_components={self.n_components} is above n_samples={len(inputs)}."
            )
        self.kernel_ = Kernel.for_data(inputs, self.kernel, self.gamma)
        self._origin = self.kernel_.origin(inputs)
        self._points = inputs - self._origin
        gram = self.kernel_.gram(self._points)
        self._means = gram.mean(axis=0)
        noise = 100 * np.finfo(float).eps * gram.trace()
        gram = centre(gram, self._means)
        self.eigenvalues_, self.dual_coef_ = principal_axes(
            gram, self.n_components, noise
        )
        self._n_features_out = self.n_components
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The coordinates of each row, shape (len(X), n_components)."""
        check_is_fitted(self, "dual_coef_")
        inputs = self._table(X, reset=False)
        return in_blocks(self._coordinates, inputs, sum(self._points.shape))

    def _coordinates(self, X: Floats) -> Floats:
        similarities = self.kernel_(X - self._origin, self._points)
        return centre(similarities, self._means) @ self.dual_coef_
