"""A finite feature map that turns a kernel method into a linear one."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf

from classif.arrays import Floats
from classif.kernels.kernel import Kernel


@dataclass(frozen=True)
class CentredInputs:
    """The features of the linear kernel: the inputs, measured from `origin`."""

    origin: Floats

    def __len__(self) -> int:
        return len(self.origin)

    def __call__(self, X: Floats) -> Floats:
        return X - self.origin

    def scores(self, X: Floats, slopes: Floats) -> Floats:
        """h(x)ᵀ·slopes for each row."""
        return self(X) @ slopes


@dataclass(frozen=True)
class KernelFeatures:
    """h(x) = L⁻¹·(κ(zⱼ, x))ⱼ, for `points` zⱼ and a triangular `factor` L."""

    kernel: Kernel
    points: Floats
    factor: Floats

    def __len__(self) -> int:
        return len(self.points)

    def __call__(self, X: Floats) -> Floats:
        similarities = self.kernel(X, self.points)
        return solve_triangular(self.factor, similarities.T, lower=True).T

    def scores(self, X: Floats, slopes: Floats) -> Floats:
        """h(x)ᵀ·slopes for each row, without the cost of computing h(x)."""
        a = solve_triangular(self.factor, slopes, "T", lower=True, check_finite=False)
        return self.kernel.expansion(X, self.points, a)


def feature_map(
    kernel: Kernel, X: Floats, orthonormal: bool = True
) -> CentredInputs | KernelFeatures:
    """Coordinates h(x) in a basis of the span of the κ(xᵢ, ·), for training inputs X.

    The representer theorem puts the minimiser of a ridge problem in that span. In an
    orthonormal basis f(x) = βᵀh(x) has the norm ‖β‖, so a solver for linear scores
    finds it. Cholesky's factorisation G = LLᵀ gives one; otherwise the basis is the
    κ(xᵢ, ·) themselves.
    """
    if kernel.is_linear:
        return CentredInputs(kernel.origin(X))
    if not orthonormal:
        return KernelFeatures(kernel, X.copy(), np.eye(len(X)))
    # Pivoting leaves out the points whose κ(xᵢ, ·) the others span to within rounding,
    # so a smooth kernel in few dimensions needs few features.
    factor, order, rank, _ = dpstrf(kernel.gram(X).T, lower=True, overwrite_a=True)
    return KernelFeatures(kernel, X[order[:rank] - 1], np.tril(factor[:rank, :rank]))
