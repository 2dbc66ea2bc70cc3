"""Squared distances by one matrix product, and a Gram matrix a row at a time."""

from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np
from scipy.spatial.distance import cdist

from classif.arrays import Floats, in_blocks

CACHE_BYTES = 200_000_000
#: Up to this many rows, a whole Gram matrix costs less than the rows that SMO reads.
WHOLE_ROWS = 1_000


class Points(np.ndarray):
    """A matrix that remembers what the distances to its rows need."""

    @cached_property
    def centred(self) -> tuple[Floats, Floats, Floats]:
        """The mean row, the rows minus it, and their squared norms."""
        # Far from the origin, ‖x‖² + ‖z‖² − 2⟨x, z⟩ would cancel to noise.
        centre = np.asarray(self).mean(axis=0)
        rows = np.asarray(self) - centre
        return centre, rows, np.einsum("ij,ij->i", rows, rows)


def squared_distances(X: Floats, Z: Floats) -> Floats:
    """The matrix of ‖xᵢ − zⱼ‖², as `cdist(X, Z, "sqeuclidean")` gives it."""
    if min(Z.shape) <= 4:
        return cdist(X, Z, "sqeuclidean")
    centre, rows, norms = (
        Z if isinstance(Z, Points) else np.asarray(Z).view(Points)
    ).centred
    X = X - centre
    squares = (-2 * X) @ rows.T
    squares += np.einsum("ij,ij->i", X, X)[:, None]
    squares += norms
    return np.maximum(squares, 0, out=squares)


class GramRows:
    """What SMO reads of the matrix `formula(X, X)`: few rows, and those often."""

    def __init__(self, formula: Callable[[Floats, Floats], Floats], X: Floats) -> None:
        points = X.view(Points)
        self._row = lru_cache(CACHE_BYTES // (8 * len(X)))(
            lambda i: np.asarray(formula(X[i : i + 1], points))[0]
        )
        self._diagonal = in_blocks(lambda A: formula(A, A).diagonal(), X, 2**15)

    def __getitem__(self, i: int) -> Floats:
        return self._row(i)

    def diagonal(self) -> Floats:
        return self._diagonal

    def __matmul__(self, a: Floats) -> Floats:
        return sum((a[i] * self[int(i)] for i in np.flatnonzero(a)), np.zeros(len(a)))
