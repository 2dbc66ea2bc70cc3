"""The leading eigenvalues and eigenvectors of `eigh`, without finding the others."""

from contextlib import suppress

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.linalg import ArpackError, eigsh

from classif.arrays import Floats

# With this many rows for each eigenvector sought, Lanczos's iteration beats `eigh`.
LANCZOS_ROWS = 200


def leading_eigenpairs(
    matrix: Floats, count: int, noise: float
) -> tuple[Floats, Floats]:
    """The `count` largest eigenvalues of a symmetric matrix, and their eigenvectors."""
    n = len(matrix)
    if LANCZOS_ROWS * (count + 1) <= n:
        start = np.random.default_rng(0).normal(size=n)
        with suppress(ArpackError):
            values, vectors = eigsh(matrix, count + 1, which="LA", v0=start, maxiter=20)
            # The iteration cannot be trusted among tied eigenvalues.
            if np.diff(values).min() > noise + 1e-6 * values[-1]:
                return values[:0:-1], vectors[:, :0:-1]
    values, vectors = eigh(matrix, subset_by_index=(n - count, n - 1))
    if len(values) < count:  # LAPACK can fail to pick among equal eigenvalues
        values, vectors = eigh(matrix)
    return values[::-1][:count], vectors[:, ::-1][:, :count]
