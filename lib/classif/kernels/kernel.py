"""The linear, polynomial and Gaussian kernels, under scikit-learn's names."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np

from classif._checks import (
    check_choice,
    check_count,
    check_positive,
    check_square_fits,
    pair_matrix,
)
from classif.arrays import Floats, PairFunction, in_blocks
from classif.kernels._fast_gram import squared_distances


def linear(X: Floats, Z: Floats, settings: object = None) -> Floats:
    """κ(x, z) = ⟨x, z⟩, for each row x of X and each row z of Z."""
    return X @ Z.T


def polynomial(X: Floats, Z: Floats, gamma: float, degree: int, coef0: float) -> Floats:
    """κ(x, z) = (γ⟨x, z⟩ + coef0)^degree."""
    return (gamma * (X @ Z.T) + coef0) ** degree


def gaussian(X: Floats, Z: Floats, gamma: float) -> Floats:
    """κ(x, z) = exp(−γ‖x − z‖²)."""
    return np.exp(-gamma * squared_distances(X, Z))


#: What an estimator's `kernel` may name; `k` holds the settings.
KERNELS: dict[str, Callable[[Floats, Floats, "Kernel"], Floats]] = {
    "linear": linear,
    "poly": lambda X, Z, k: polynomial(X, Z, k.gamma, k.degree, k.coef0),
    "rbf": lambda X, Z, k: gaussian(X, Z, k.gamma),
}


@dataclass(frozen=True)
class Kernel:
    """A positive semi-definite kernel: `kernel(X, Z)` is the matrix of κ(xᵢ, zⱼ).

    Parameters
    ----------
    name : {"linear", "poly", "rbf"} or function
        ⟨x, z⟩, (gamma ⟨x, z⟩ + coef0)^degree, or exp(−gamma ‖x − z‖²). A function
        `f(X, Z)` gives the matrix itself, and the other settings play no part.
    gamma : float
        Above 0. `Kernel.for_data` also accepts "scale".
    degree : int
        At least 1.
    coef0 : float
        At least 0; below, the polynomial kernel is not positive semi-definite.
    """

    name: str | PairFunction = "rbf"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def __post_init__(self) -> None:
        if not callable(self.name):
            check_choice(self.name, "kernel, unless a function,", KERNELS)
        check_positive(self.gamma, "gamma")
        check_count(self.degree, "degree")
        check_positive(self.coef0, "coef0", allow_zero=True)

    @classmethod
    def for_data(
        cls,
        X: Floats,
        name: str | PairFunction = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        *,
        weights: Floats | None = None,
    ) -> "Kernel":
        """The kernel that an estimator's parameters describe, on training inputs X.

        "scale" is 1 / (number of columns × variance of all the entries of X), as in
        scikit-learn, except that each row counts with its weight.
        """
        _check_size(X)
        if not isinstance(gamma, Real):
            check_choice(gamma, "gamma, unless a number,", ["scale"])
            entries = X - X[0, 0]  # equal entries then have a variance of exactly 0
            entries -= np.average(entries.mean(axis=1), weights=weights)
            spread = np.average(
                np.einsum("ij,ij->i", entries, entries), weights=weights
            )
            gamma = float(1 / spread) if spread > 0 else 1.0
        kernel = cls(name, float(gamma), degree, coef0)
        if callable(name):
            _check_positive_definite(kernel.gram(X[:: 1 + len(X) // 300]))
        return kernel

    @property
    def is_linear(self) -> bool:
        """Whether the name stands for ⟨x, z⟩, whose features are the inputs."""
        return not callable(self.name) and KERNELS[self.name] is linear

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        """κ(xᵢ, zⱼ), shape (len(X), len(Z)). Pass the training points as Z."""
        return in_blocks(lambda rows: self._block(rows, Z), X, len(Z))

    def expansion(self, X: Floats, Z: Floats, a: Floats) -> Floats:
        """Σⱼ aⱼ·κ(x, zⱼ) for each row x of X, without holding the whole matrix."""
        return in_blocks(lambda rows: self._block(rows, Z) @ a, X, len(Z))

    def gram(self, X: Floats) -> Floats:
        """The n × n matrix of κ(xᵢ, xⱼ); too large a one is refused at once."""
        check_square_fits(len(X), "kernel matrix")
        return self(X, X)

    def origin(self, X: Floats) -> Floats:
        """A point to subtract from all inputs, for accuracy, if the method allows.

        A free intercept absorbs a shift of the linear kernel's inputs. Other kernels
        are given their inputs as they are.
        """
        return X.mean(axis=0) if self.is_linear else np.zeros(X.shape[1])

    def _block(self, X: Floats, Z: Floats) -> Floats:
        if callable(self.name):
            values = pair_matrix(self.name, X, Z, "kernel")
        else:
            with np.errstate(over="ignore", invalid="ignore"):
                values = KERNELS[self.name](X, Z, self)
        if not np.isfinite(values).all():
            raise ValueError(
                "The kernel overflows: standardise the inputs, or lower gamma or "
                "degree."
            )
        return values


def _check_positive_definite(gram: Floats) -> None:
    """Refuse a function whose matrix, on a few hundred rows, is no Gram matrix."""
    rounding = 1e-6 * np.linalg.norm(gram)
    if np.abs(gram - gram.T).max() > rounding:
        raise ValueError("The kernel is not symmetric: κ(x, z) must equal κ(z, x).")
    if (least := np.linalg.eigvalsh(gram)[0]) < -rounding:
        raise ValueError(
            f"The kernel is not positive semi-definite: its matrix on {len(gram)} "
            f"training rows has the eigenvalue {least:.3g} (chapter 9)."
        )


def _check_size(X: Floats) -> None:
    """Past 10¹⁵⁰, the squares of the inputs could not be added up."""
    if max(X.max(), -X.min()) > 1e150:
        raise ValueError("The kernel overflows: standardise the inputs.")
