"""Array types, and three small operations that many methods need."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Seed = int | np.random.Generator | np.random.RandomState | None
#: A distance or a kernel: `f(X, Z)` has an entry for each row of X and each row of Z.
PairFunction = Callable[[Floats, Floats], Floats]

BLOCK_SIZE = 2**20


def in_blocks(
    function: Callable[[Floats], NDArray[Any]], X: Floats, width: int
) -> NDArray[Any]:
    """Apply `function`, which needs `width` numbers per row, a few rows at a time."""
    step = max(1, BLOCK_SIZE // max(1, width))
    first = function(X[:step])
    if len(X) <= step:
        return first
    result = np.empty((len(X), *first.shape[1:]), first.dtype)
    result[:step] = first
    for i in range(step, len(X), step):
        result[i : i + step] = function(X[i : i + step])
    return result


def with_intercept(X: Floats) -> Floats:
    """Put a column of ones before the columns of X."""
    return np.column_stack([np.ones(len(X)), X])


def one_hot(codes: Ints, n_classes: int) -> Floats:
    """The n × K matrix of class indicators."""
    return (codes[:, None] == np.arange(n_classes)).astype(float)
