"""Averages of classifiers fitted to bootstrap samples (chapter 7)."""

from collections.abc import Iterator
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.dummy import DummyClassifier

from classif._checks import check_count
from classif.arrays import Floats, Ints, Seed, one_hot
from classif.base import ClassWeight, PlugInClassifier
from classif.trees._fast_columns import check_rows
from classif.trees.cart import DecisionTree
from classif.trees.growing import Impurity, grow
from classif.trees.tree import Tree
from classif.wrapper import refittable

# Trees are grown together until their copies of X hold about this many entries.
BATCH_SIZE = 2**23
#: The most rows times members: `counts_` then takes 0.8 GB.
MAX_COUNTS = 100_000_000


def bootstrap_counts(copies: Floats, n_samples: int, rng: np.random.Generator) -> Ints:
    """How often each sample draws each row, from a table with these copies of them."""
    n, size = len(copies), round(copies.sum())
    if (copies % 1).any() or size > 100 * n:  # The same law, without the table.
        return rng.multinomial(size, copies / copies.sum(), n_samples)
    table = np.arange(n).repeat(copies.astype(int))
    counts = np.empty((n_samples, n), dtype=int)
    for sample in counts:
        sample[:] = np.bincount(table[rng.integers(size, size=size)], minlength=n)
    return counts


def random_forest(
    X: Floats,
    Y: Floats,
    n_trees: int,
    max_features: int | None,
    rng: np.random.Generator,
) -> list[Tree]:
    """Each tree draws its rows, and each of its nodes draws its columns."""
    n, trees = len(X), []
    for _ in range(n_trees):
        rows = rng.integers(n, size=n)
        tree = grow(X[rows], Y[rows], np.ones(n), max_features=max_features, rng=rng)
        trees.append(tree)
    return trees


def out_of_bag_error(members: list[Any], counts: Ints, X: Floats, y: Ints) -> float:
    """The error rate when each row is predicted by the members that never saw it."""
    votes = np.zeros((len(X), y.max() + 1))
    for member, unseen in zip(members, counts == 0, strict=True):
        if unseen.any():
            votes[unseen] += _member_proba(member, X[unseen], votes.shape[1])
    wrong = (votes.argmax(axis=1) != y)[votes.any(axis=1)]
    return float(wrong.mean()) if len(wrong) else np.nan


class Bagging(PlugInClassifier):
    """Fit a classifier to each of many bootstrap samples, and average them.

    Members are averaged by their probabilities, or by their votes if they have none.

    Parameters
    ----------
    estimator : classifier or None
        What to fit to each sample; None for a full `DecisionTree`. A tree counts a
        row once towards `min_samples_leaf`, however often it was drawn.
    n_estimators : int
        The number of bootstrap samples.
    random_state : int, generator or None
        Seeds the samples, and the members if they are random.

    Attributes
    ----------
    estimators_ : list
        The fitted members. They predict positions in `classes_`.
    counts_ : array of shape (n_estimators, n)
        How many times each member saw each training row.
    oob_error_ : float
        The out-of-bag error, over the rows that some member never saw; NaN if none.
    """

    def __init__(
        self, estimator: Any = None, n_estimators: int = 100, random_state: Seed = None
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Draw the samples, fit a member to each, and test it on the rows left out."""
        check_count(self.n_estimators, "n_estimators")
        member = self._member()
        X, y = self._validate(X, y)
        trees = type(member) is DecisionTree
        if trees:
            check_rows(len(X))
        if len(X) * self.n_estimators > MAX_COUNTS:
            raise ValueError(
                f"X has {len(X):,} rows and n_estimators is {self.n_estimators:,}; the "
                f"limit on their product is {MAX_COUNTS:,}. Lower either."
            )
        rng = np.random.default_rng(self.random_state)
        self.counts_ = bootstrap_counts(self._copies(y), self.n_estimators, rng)
        fit_all = self._grow_trees if trees else _fit_clones
        self.estimators_ = list(fit_all(member, X, y, self.counts_, rng))
        self.oob_error_ = out_of_bag_error(self.estimators_, self.counts_, X, y)
        return self

    def staged_predict(self, X: ArrayLike) -> Iterator[NDArray[Any]]:
        """The predictions of the first member, of the first two, and so on."""
        stages = self._running_votes(self._validate_new(X))
        return (self.classes_[votes.argmax(axis=1)] for votes in stages)

    def _member(self) -> Any:
        if self.estimator is None:
            return DecisionTree()
        given = self.estimator
        if not (isinstance(given, BaseEstimator) and is_classifier(given)):
            raise ValueError(
                f"estimator must be a classifier such as DecisionTree(), not {given!r}."
            )
        return clone(refittable(given))

    def _copies(self, y: Ints) -> Floats:
        return np.ones(len(y))

    def _grow_trees(
        self,
        member: DecisionTree,
        X: Floats,
        y: Ints,
        counts: Ints,
        rng: np.random.Generator,
    ) -> Iterator[DecisionTree]:
        """Trees on columns that are ranked once; a row drawn twice has weight 2."""
        grower, K = member._grower(X, rng), len(self.classes_)
        weights = self._row_weights(y, None, member.class_weight)
        step = max(1, BATCH_SIZE // (len(X) * max(X.shape[1], 64)))
        for b in range(0, len(counts), step):
            batch = counts[b : b + step] * weights
            # A sample of weightless rows only is taken as it is.
            batch = np.where(
                batch.any(axis=1, keepdims=True), batch, counts[b : b + step]
            )
            for tree in grower.grow_many(one_hot(y, K), batch):
                yield copy(member)._set_tree(tree, np.arange(K), X.shape[1])

    def _running_votes(self, X: Floats) -> Iterator[Floats]:
        X, votes = np.ascontiguousarray(X), np.zeros((len(X), len(self.classes_)))
        for member in self.estimators_:
            votes += _member_proba(member, X, len(self.classes_))
            yield votes

    def _posterior(self, X: Floats) -> Floats:
        *_, votes = self._running_votes(X)
        return votes / len(self.estimators_)


class RandomForest(Bagging):
    """Bagging of full trees, in which each node searches a random few of the features.

    The trees have the law of those of `random_forest`, which is not called: they are
    grown together. The attributes are those of `Bagging`.

    Parameters
    ----------
    n_estimators, random_state
        As in `Bagging`.
    max_features : int, "sqrt" or None
        How many features a node searches: "sqrt" for ⌊√d⌋, or None for all d.
    class_weight : dict, "balanced" or None
        A weight for each label. The samples are drawn from a table that holds each
        row that many times, the lightest class's once. A heavy row is seldom out of
        the bag, so judge such a forest on held-out rows, and not by `oob_error_`.
    criterion : str or function
        The impurity, as in `DecisionTree`.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        max_features: int | str | None = "sqrt",
        random_state: Seed = None,
        class_weight: ClassWeight = None,
        criterion: str | Impurity = "gini",
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.random_state = random_state
        self.class_weight = class_weight
        self.criterion = criterion

    def _copies(self, y: Ints) -> Floats:
        weights = self._row_weights(y, None, self.class_weight)
        return np.round(weights / weights[weights > 0].min(), 9)

    def _member(self) -> DecisionTree:
        return DecisionTree(self.criterion, max_features=self.max_features)


def _fit_clones(
    member: Any, X: Floats, y: Ints, counts: Ints, rng: np.random.Generator
) -> Iterator[Any]:
    """Any other classifier, fitted to each sample with a seed of its own."""
    seeds = [name for name in member.get_params() if name.endswith("random_state")]
    for times in counts:
        rows = np.arange(len(X)).repeat(times)
        fresh = clone(member).set_params(**{s: int(rng.integers(2**31)) for s in seeds})
        # Most classifiers refuse a sample with one class, whose answer is plain.
        yield (fresh if np.ptp(y[rows]) else DummyClassifier()).fit(X[rows], y[rows])


def _member_proba(member: Any, X: Floats, n_classes: int) -> Floats:
    """A member's probability of each class, even of one that its sample lacked."""
    if type(member) is DecisionTree:
        return member.tree_.predict(X)
    if not hasattr(member, "predict_proba"):
        return one_hot(member.predict(X), n_classes)
    return member.predict_proba(X) @ one_hot(member.classes_, n_classes)
