"""The answer of `foundations.knn.nearest`, without sorting every distance.

The points are ranked by a quick method, and the definition decides wherever two
distances are too close for that method to tell apart.
"""

from collections.abc import Callable
from math import isqrt

import numpy as np
from scipy.spatial import KDTree

from classif.arrays import Floats, Ints, in_blocks

Nearest = Callable[[Floats, Floats, int], Ints]

# Past this dimension, a k-d tree visits most of the points anyway.
MAX_TREE_DIMENSION = 8


def smallest(values: Floats, count: int) -> Ints:
    """The columns of each row's `count` smallest values, smallest first.

    Deal the columns into groups: those values lie in the `count` groups with the
    smallest minima, or among the few columns left over. Only these are sorted.
    """
    n_rows, n = values.shape
    size = isqrt(n // count)
    n_groups = n // size
    dealt = size * n_groups
    minima = values[:, :dealt].reshape(n_rows, size, n_groups).min(axis=1)
    groups = minima.argpartition(count - 1, axis=1)[:, :count]
    members = [groups + first for first in range(0, dealt, n_groups)]
    columns = np.hstack([*members, np.tile(np.arange(dealt, n), (n_rows, 1))])
    order = np.take_along_axis(values, columns, axis=1).argsort(axis=1)
    return np.take_along_axis(columns, order[:, :count], axis=1)


class Neighbours:
    """Training points, searched for the k nearest by calling `nearest`."""

    def __init__(self, nearest: Nearest, points: Floats, k: int) -> None:
        self.nearest, self.points, self.k = nearest, points.copy(), k

    def search(self, queries: Floats) -> Ints:
        """For each query, the row numbers of its k nearest points, nearest first."""
        return self._by_definition(queries, self.k)

    def _by_definition(self, queries: Floats, k: int) -> Ints:
        return in_blocks(
            lambda block: self.nearest(self.points, block, k), queries, len(self.points)
        )


class EuclideanNeighbours(Neighbours):
    """The same in Euclidean distance, by a k-d tree or a matrix product."""

    def __init__(self, nearest: Nearest, points: Floats, k: int) -> None:
        super().__init__(nearest, points, k)
        n, d = points.shape
        self.sort_all = 4 * k >= n
        self.tree = None
        if d <= MAX_TREE_DIMENSION and not self.sort_all:
            self.tree = KDTree(self.points)
        else:
            self.centre = points.mean(axis=0)
            self.centred = points - self.centre
            self.norms = np.einsum("ij,ij->i", self.centred, self.centred)

    def search(self, queries: Floats) -> Ints:
        if self.sort_all:
            return super().search(queries)
        if self.tree:
            return self._by_tree(self.tree, queries)
        return in_blocks(self._by_products, queries, len(self.points))

    def _by_tree(self, tree: KDTree, queries: Floats) -> Ints:
        distances, rows = tree.query(queries, self.k + 1)
        tied = (distances[:, 1:] <= (1 + 1e-12) * distances[:, :-1]).any(axis=1)
        if tied.any():
            rows[tied] = self._by_definition(queries[tied], self.k + 1)
        return rows[:, :-1]

    def _by_products(self, queries: Floats) -> Ints:
        # ‖x − z‖² = ‖x‖² − 2x·z + ‖z‖², and ‖x‖² plays no part in the ranking.
        centred = queries - self.centre
        rough = (-2 * centred) @ self.centred.T
        rough += self.norms
        sizes = np.einsum("ij,ij->i", centred, centred) + self.norms.max()
        rounding = 8 * (queries.shape[1] + 4) * np.finfo(float).eps * sizes

        rows = smallest(rough, self.k + 1)
        least, rows = np.take_along_axis(rough, rows, axis=1), rows[:, :-1]
        for i in np.flatnonzero(np.diff(least, axis=1).min(axis=1) <= rounding):
            close = np.flatnonzero(rough[i] <= least[i, -2] + rounding[i])
            rows[i] = close[self.nearest(self.points[close], queries[[i]], self.k)[0]]
        return rows
