"""Squared distances by one matrix product, and a Gram matrix a row at a time."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy.spatial.distance import cdist

from classif.arrays import Floats, in_blocks

CACHE_BYTES = 200_000_000
#: Up to this many rows, a whole Gram matrix costs less than the rows that SMO reads.
WHOLE_ROWS = 1_000


def squared_distances(X: Floats, Z: Floats) -> Floats:
    """The matrix of ‖xᵢ − zⱼ‖²."""
    if min(*X.shape, len(Z)) <= 4:
        return cdist(X, Z, "sqeuclidean")
    # Far from the origin, ‖x‖² + ‖z‖² − 2⟨x, z⟩ would cancel to noise.
    centre = Z.mean(axis=0)
    X, Z = X - centre, Z - centre
    squares = (-2 * X) @ Z.T
    squares += np.einsum("ij,ij->i", X, X)[:, None]
    squares += np.einsum("ij,ij->i", Z, Z)
    return np.maximum(squares, 0, out=squares)


class GramRows:
    """What SMO reads of the matrix `formula(X, X)`: few rows, and those often."""

    def __init__(self, formula: Callable[[Floats, Floats], Floats], X: Floats) -> None:
        self._row = lru_cache(CACHE_BYTES // (8 * len(X)))(
            lambda i: formula(X[i : i + 1], X)[0]
        )
        self._diagonal = in_blocks(lambda A: formula(A, A).diagonal(), X, 2**14)

    def __getitem__(self, i: int) -> Floats:
        return self._row(i)

    def diagonal(self) -> Floats:
        return self._diagonal

    def __matmul__(self, a: Floats) -> Floats:
        return sum((a[i] * self[int(i)] for i in np.flatnonzero(a)), np.zeros(len(a)))
