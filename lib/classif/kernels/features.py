"""A finite feature map that turns a kernel method into a linear one."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf

from classif.arrays import Floats
from classif.kernels.kernel import Kernel


@dataclass(frozen=True)
class KernelFeatures:
    """Coordinates h(x) in an orthonormal basis of the span of the κ(xᵢ, ·).

    The representer theorem puts the minimiser of a ridge problem in that span. There
    f(x) = βᵀh(x) has the norm ‖β‖, so a solver for linear scores finds it.
    """

    kernel: Kernel
    origin: Floats
    points: Floats
    factor: Floats

    @classmethod
    def spanning(cls, kernel: Kernel, X: Floats) -> "KernelFeatures":
        """The map for the training inputs X, from Cholesky's factorisation G = LLᵀ.

        Pivoting leaves out the points whose κ(xᵢ, ·) the others span to within
        rounding, so a smooth kernel in few dimensions needs few features.
        """
        origin = kernel.origin(X)
        if kernel.name == "linear":
            return cls(kernel, origin, X[:0], np.empty((0, 0)))
        gram = kernel.gram(X - origin)
        factor, order, rank, _ = dpstrf(gram.T, lower=True, overwrite_a=True)
        points = X[order[:rank] - 1] - origin
        return cls(kernel, origin, points, np.tril(factor[:rank, :rank]))

    @classmethod
    def of_points(cls, kernel: Kernel, X: Floats) -> "KernelFeatures":
        """Another basis of the span, and not an orthonormal one: the κ(xᵢ, ·)."""
        origin = kernel.origin(X)
        return cls(kernel, origin, X - origin, np.eye(len(X)))

    @property
    def size(self) -> int:
        """The number of features."""
        return len(self.origin if self.kernel.name == "linear" else self.points)

    def __call__(self, X: Floats) -> Floats:
        """h(x) for each row."""
        X = X - self.origin
        if self.kernel.name == "linear":
            return X
        return solve_triangular(
            self.factor, self.kernel(X, self.points).T, lower=True
        ).T

    def scores(self, X: Floats, slopes: Floats) -> Floats:
        """h(x)ᵀ·slopes for each row, without the cost of computing h(x)."""
        if self.kernel.name == "linear":
            return self(X) @ slopes
        a = solve_triangular(self.factor, slopes, "T", lower=True, check_finite=False)
        return self.kernel.expansion(X - self.origin, self.points, a)
