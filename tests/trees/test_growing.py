"""The estimators give the trees of the plain definitions."""

from functools import partial
from itertools import islice

import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

from classif import AdaBoost, Bagging, DecisionTree, GradientBoosting, RandomForest
from classif.arrays import one_hot
from classif.trees._fast_columns import rank_columns
from classif.trees._fast_grower import Grower
from classif.trees.adaboost import adaboost_rounds
from classif.trees.bagging import bootstrap_counts, random_forest
from classif.trees.gradient_boosting import newton_tree
from classif.trees.growing import IMPURITIES, gini, grow, split_costs, variance


def tied(seed, n_classes=3, n=60):
    """Constant, tied, repeated and continuous columns, and uneven weights."""
    rng = np.random.default_rng(seed)
    levels = rng.integers(4, size=n)
    X = np.column_stack([np.ones(n), levels, levels, rng.normal(size=(n, 2)).round(1)])
    return X, rng.integers(n_classes, size=n), rng.integers(1, 4, size=n) / 7


def assert_same_tree(one, other):
    for name, values in vars(one).items():
        if name != "margin":  # Only drawings need it, and `grow` leaves it at 0.
            assert_allclose(getattr(other, name), values, atol=1e-12, err_msg=name)


def test_the_costs_of_three_reds_and_a_blue():
    Y = one_hot(np.array([1, 1, 0, 1]), 2)
    thresholds, costs = split_costs(np.arange(4.0), Y, np.ones(4), gini)
    assert_array_equal(thresholds, [0.5, 1.5, 2.5])
    assert_allclose(costs, [1 / 3, 1 / 4, 1 / 3])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("depth", [2, None])
@pytest.mark.parametrize("criterion", IMPURITIES)
def test_a_tree_is_the_recursion(criterion, depth, seed):
    X, y, weights = tied(seed)
    plain = grow(X, one_hot(y, 3), weights, IMPURITIES[criterion], depth or np.inf)
    assert_same_tree(plain, DecisionTree(criterion, depth).fit(X, y, weights).tree_)


class Backwards:
    """Draws that do not depend on the order in which the nodes ask for them."""

    def permutation(self, d):
        return np.roll(np.arange(d)[::-1], 1)

    def permuted(self, features, axis):
        return features[:, self.permutation(features.shape[1])]


@pytest.mark.parametrize("max_features", [1, 2, 4])
def test_the_same_draws_of_columns_give_the_same_tree(max_features):
    X, y, weights = tied(0)
    rules = {"max_features": max_features, "rng": Backwards()}
    fast = Grower(rank_columns(X), **rules).grow(one_hot(y, 3), weights)
    assert_same_tree(grow(X, one_hot(y, 3), weights, **rules), fast)


def test_bagging_is_the_forest_that_searches_every_column():
    X, y, _ = tied(0)
    plain = random_forest(X, one_hot(y, 3), 3, None, np.random.default_rng(1))
    members = Bagging(None, 3, random_state=1).fit(X, y).estimators_
    for tree, member in zip(plain, members, strict=True):
        assert_same_tree(tree, member.tree_)


def test_adaboost_is_its_rounds_on_plain_stumps():
    X, y, weights = tied(0)
    rounds = adaboost_rounds(partial(grow, X, max_depth=1), X, y, weights)
    _, errors, votes = zip(*islice(rounds, 6), strict=True)
    model = AdaBoost(6).fit(X, y, weights)
    assert_allclose(model.estimator_errors_, errors)
    assert_allclose(model.estimator_weights_, votes)


def test_gradient_boosting_is_its_steps_on_plain_trees():
    X, y, weights = tied(0, n_classes=2)
    model = GradientBoosting(4).fit(X, y, weights)
    fit_tree = partial(grow, X, impurity=variance, max_depth=3)
    f = np.full(len(y), model.init_[0])
    for _ in range(4):
        f += newton_tree(fit_tree, X, y, expit(f), weights, 0.1).predict(X)
    assert_allclose(model.decision_function(X), f)


def test_a_forests_class_weight_is_repeated_rows():
    X, y, new = contract.blobs()
    weighted = RandomForest(5, random_state=0, class_weight={1: 3}).fit(X, y)
    rows = np.arange(len(y)).repeat(1 + 2 * y)
    repeated = RandomForest(5, random_state=0).fit(X[rows], y[rows])
    assert_allclose(weighted.predict_proba(new), repeated.predict_proba(new))


def test_a_balanced_forest_draws_the_classes_equally():
    X, y, _ = contract.blobs()
    counts = (
        RandomForest(100, random_state=0, class_weight="balanced").fit(X, y).counts_
    )
    assert np.average(y, weights=counts.sum(axis=0)) == pytest.approx(0.5, abs=0.02)


def test_a_huge_weight_needs_no_huge_table():
    counts = bootstrap_counts(np.array([1e9, 1]), 2, np.random.default_rng(0))
    assert_array_equal(counts.sum(axis=1), 1e9 + 1)


def test_bagged_trees_keep_their_class_weight():
    model = Bagging(DecisionTree(class_weight={1: 3}), 1, random_state=0)
    model.fit(np.zeros((20, 1)), np.arange(20) % 2)
    totals = model.counts_.reshape(-1, 2).sum(axis=0) * [1, 3]
    assert_allclose(model.predict_proba([[0]])[0], totals / totals.sum())
