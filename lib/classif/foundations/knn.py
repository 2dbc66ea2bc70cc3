"""The k-nearest-neighbour rule (chapters 1 and 4)."""

from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.multiclass import unique_labels

from classif._checks import check_choice, check_count, pair_matrix
from classif.arrays import BLOCK_SIZE, Floats, Ints, PairFunction, in_blocks
from classif.base import PlugInClassifier
from classif.foundations._fast_search import EuclideanNeighbours, Neighbours


def nearest(points: Floats, queries: Floats, k: int) -> Ints:
    """For each query, the row numbers of its k nearest points, nearest first."""
    distances = cdist(queries, points, "sqeuclidean")
    # A stable sort leaves equally distant points in the order of their rows.
    return distances.argsort(axis=1, kind="stable")[:, :k]


def nearest_by(metric: PairFunction, points: Floats, queries: Floats, k: int) -> Ints:
    """`nearest`, in any other distance."""
    distances = pair_matrix(metric, queries, points, "metric")
    return distances.argsort(axis=1, kind="stable")[:, :k]


def vote(labels: Ints, n_classes: int) -> Floats:
    """Each class's share of the neighbours' labels, given one row per query."""
    return np.column_stack([(labels == c).mean(axis=1) for c in range(n_classes)])


def winners_by_k(labels: Ints, n_classes: int) -> Ints:
    """Column k − 1 holds the class that wins among the first k labels of each row."""
    winners = np.zeros_like(labels)
    best = (labels == 0).cumsum(axis=1)
    for c in range(1, n_classes):
        votes = (labels == c).cumsum(axis=1)
        winners = np.where(votes > best, c, winners)
        best = np.maximum(best, votes)
    return winners


class KNN(PlugInClassifier):
    """Predict by a vote of the nearest training points.

    A tied vote goes to the first class, and equal distances to the earlier row.

    Parameters
    ----------
    n_neighbors : int
        The number of voters, the book's k; at most the number of training rows.
    metric : "euclidean" or function
        `metric(X, Z)` gives the distance from each row of X, a new point, to each
        row of Z, a training point, as SciPy's `cdist` does.
    """

    def __init__(
        self, n_neighbors: int = 5, metric: str | PairFunction = "euclidean"
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Remember the sample: there is nothing to estimate."""
        check_count(self.n_neighbors, "n_neighbors")
        X, self._codes = self._validate(X, y)
        if self.n_neighbors > len(X):
            raise ValueError(
                f"n_neighbors is {self.n_neighbors}, but there are only {len(X)} "
                "training rows."
            )
        if callable(self.metric):
            search = partial(nearest_by, self.metric)
            self._neighbours = Neighbours(search, X, self.n_neighbors)
        else:
            check_choice(self.metric, "metric, unless a function,", ["euclidean"])
            self._neighbours = EuclideanNeighbours(nearest, X, self.n_neighbors)
        return self

    def _voters(self, X: Floats) -> Ints:
        return self._codes[self._neighbours.search(X)]

    def _posterior(self, X: Floats) -> Floats:
        K, k = len(self.classes_), self._neighbours.k
        return in_blocks(lambda rows: vote(self._voters(rows), K), X, 4 * k)


def knn_error_path(
    X_train: ArrayLike,
    y_train: ArrayLike,
    X_eval: ArrayLike,
    y_eval: ArrayLike,
    ks: ArrayLike,
    metric: str | PairFunction = "euclidean",
) -> Floats:
    """The error rate of `KNN(k, metric)` on the evaluation set, for every k of `ks`.

    The neighbours are searched once, for the largest k.
    """
    ks = np.asarray(ks)
    if ks.ndim != 1 or ks.size == 0 or ks.dtype.kind not in "iu" or ks.min() < 1:
        raise ValueError("ks must be a non-empty list of whole numbers, from 1.")
    rule = KNN(int(ks.max()), metric).fit(X_train, y_train)
    X, y = rule._validate_new(X_eval), column_or_1d(y_eval)
    check_consistent_length(X, y)
    unique_labels(rule.classes_, y)  # Refuses NaN, and text against numbers.
    wrong = y[:, None] != rule.classes_

    errors = np.zeros(ks.max())
    step = max(1, BLOCK_SIZE // (8 * int(ks.max()) + X.shape[1]))
    for i in range(0, len(X), step):
        winners = winners_by_k(rule._voters(X[i : i + step]), len(rule.classes_))
        errors += np.take_along_axis(wrong[i : i + step], winners, axis=1).sum(axis=0)
    return errors[ks - 1] / len(X)
