import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import entropy
from sklearn.tree import DecisionTreeRegressor

from classif.arrays import one_hot
from classif.trees import _fast_grower as grower
from classif.trees._fast_columns import rank_columns
from classif.trees._fast_grower import Grower
from classif.trees.growing import IMPURITIES

BY_DEFINITION = {"gini": lambda p: p @ (1 - p), "entropy": lambda p: entropy(p, base=2)}


def awkward(seed, n=60):
    """Continuous, tied, sparse and constant columns; three classes; uneven weights."""
    rng = np.random.default_rng(seed)
    sparse = rng.normal(size=n) * (rng.random(n) < 0.3)
    X = np.column_stack([np.ones(n), rng.integers(4, size=n), sparse, rng.random(n)])
    return X, rng.integers(3, size=n), rng.exponential(size=n) * (rng.random(n) < 0.9)


def every_split(X, y, weights, criterion, min_leaf):
    """(cost, feature, threshold) of each split that is allowed, one at a time."""
    for j, column in enumerate(X.T):
        values = np.unique(column)
        for threshold in (values[1:] + values[:-1]) / 2:
            sides = [column <= threshold, column > threshold]
            if min(side.sum() for side in sides) >= min_leaf:
                sums = [np.bincount(y[side], weights[side]) for side in sides]
                cost = sum(
                    s.sum() * BY_DEFINITION[criterion](s / s.sum()) for s in sums
                )
                yield cost / weights.sum(), j, threshold


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("min_leaf", [1, 4])
@pytest.mark.parametrize("criterion", IMPURITIES)
def test_every_node_agrees_with_an_exhaustive_search(criterion, min_leaf, seed):
    X, y, weights = awkward(seed)
    rules = Grower(rank_columns(X), IMPURITIES[criterion], min_samples_leaf=min_leaf)
    tree = rules.grow(one_hot(y, 3), weights)
    inside = {0: weights > 0}
    for node, left in enumerate(tree.left):
        rows = inside[node]
        sums = np.bincount(y[rows], weights[rows], 3)
        assert_allclose(tree.weight[node] * tree.value[node], sums)
        splits = list(every_split(X[rows], y[rows], weights[rows], criterion, min_leaf))
        assert tree.is_leaf[node] == (np.ptp(y[rows]) == 0 or not splits)
        if tree.is_leaf[node]:
            assert (tree.apply(X[rows]) == node).all()
            continue
        _, j, threshold = next(s for s in splits if s[0] <= min(splits)[0] + 1e-10)
        assert (tree.feature[node], tree.threshold[node]) == (j, threshold)
        inside[left] = rows & (X[:, j] <= threshold)
        inside[left + 1] = rows & (X[:, j] > threshold)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-12, 0), (1, 1e6)])
def test_regression_tree_is_that_of_scikit_learn(scale, shift):
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(300, 4)), rng.random(300)
    target = X[:, 0] * X[:, 1] + rng.normal(size=300)
    rules = Grower(rank_columns(X), max_depth=4)
    ours = rules.grow(scale * target + shift, weights).predict(X)
    theirs = DecisionTreeRegressor(max_depth=4).fit(X, target, weights).predict(X)
    assert_allclose((ours - shift) / scale, theirs, atol=1e-8)


def test_a_constant_target_gives_one_leaf():
    X, _, weights = awkward(0)
    tree = Grower(rank_columns(X)).grow(np.full(len(X), 0.3), weights)
    assert_array_equal(tree.value, [0.3])


def test_growing_together_or_in_blocks_changes_no_tree(monkeypatch):
    X, y, _ = awkward(0)
    weights = np.array([awkward(seed)[2] for seed in range(4)])
    rules, targets = Grower(rank_columns(X)), one_hot(y, 3)
    together = rules.grow_many(targets, weights)
    monkeypatch.setattr(grower, "SEARCH_SIZE", 1)
    for tree, row in zip(together, weights, strict=True):
        for name, values in vars(rules.grow(targets, row)).items():
            assert_allclose(getattr(tree, name), values)


@pytest.mark.parametrize("seed", range(3))
def test_a_product_and_a_sort_give_the_same_trees(monkeypatch, seed):
    X, y, weights = awkward(seed)
    rules, both = Grower(rank_columns(X)), np.array([weights, weights[::-1]])
    monkeypatch.setattr(grower, "MAX_PRODUCT_WIDTH", 0)
    by_sort = rules.grow_many(one_hot(y, 3), both)
    monkeypatch.setattr(grower, "MAX_PRODUCT_WIDTH", 10**6)
    for tree, other in zip(by_sort, rules.grow_many(one_hot(y, 3), both), strict=True):
        for name, values in vars(other).items():
            assert_allclose(getattr(tree, name), values)


def test_a_very_light_node_is_split_as_well_as_a_heavy_one():
    X, y, _ = awkward(1)
    rules = Grower(rank_columns(X))
    alone = rules.grow(one_hot(y, 3), np.ones(len(y)))
    weights = np.outer([1, 1e-30], np.ones(len(y)))
    assert_array_equal(rules.grow_many(one_hot(y, 3), weights)[1].left, alone.left)
