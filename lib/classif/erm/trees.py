"""Sums of small trees as a function class, grown by the code of chapter 7."""

from typing import Self

import numpy as np

from classif._checks import check_count, check_square_fits
from classif.arrays import Floats
from classif.erm.features import Linear
from classif.erm.objective import Objective
from classif.erm.solver import MAX_FEATURES, WIDTHS, proximal_newton
from classif.trees.boosting import tree_fitter
from classif.trees.growing import variance
from classif.trees.tree import Tree


def leaf_indicators(tree: Tree, X: Floats) -> Floats:
    """A column for each leaf: 1 for the rows of X that fall in it, else 0."""
    return (tree.apply(X)[:, None] == np.flatnonzero(tree.is_leaf)).astype(float)


def boost(objective: Objective, X: Floats, n_trees: int, depth: int) -> list[Tree]:
    """Fit each tree to minus the gradient, then refit the leaves of all the trees."""
    fit_tree = tree_fitter(X, variance, depth)
    weights, width = objective.weights, WIDTHS[0]
    trees, Z, theta = [], np.ones((len(X), 1)), np.zeros(1)
    for _ in range(n_trees):
        tree = fit_tree(-objective.slopes(Z @ theta, width) / weights, weights)
        trees.append(tree)
        leaves = leaf_indicators(tree, X)
        Z, start = np.hstack([Z, leaves]), np.append(theta, np.zeros(leaves.shape[1]))
        theta, converged = proximal_newton(objective, Z, start, width)
        # If the new leaves all stay at zero, the next tree would be this one again.
        if not (converged and theta[-leaves.shape[1] :].any()):
            break
    return trees


class Trees(Linear):
    """f(x) = β₀ + a sum of small trees. The penalty acts on the values of the leaves.

    Trees are added greedily, as in gradient boosting, so they are not the best that
    exist. Given the trees, the leaves' values are an exact minimiser. The penalty
    takes the place of a learning rate, and the lasso may stop boosting early. With
    the hinge and the lasso many values can be equally good, and rounding picks one.

    Parameters
    ----------
    n_estimators : int
        The most trees. They may have 2,000 leaves in all.
    max_depth : int
        The depth of each tree.

    Attributes
    ----------
    trees_ : list of Tree
        The trees, whose leaves hold the entries of `beta_`, in order.
    """

    def __init__(self, n_estimators: int = 30, max_depth: int = 2) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth

    def features(self, X: Floats) -> Floats:
        """The indicator of every leaf of every tree."""
        return np.hstack([leaf_indicators(tree, X) for tree in self.trees_])

    def fit(self, X: Floats, objective: Objective) -> Self:
        """Choose the trees, then fit a linear function of their leaves."""
        check_count(self.n_estimators, "n_estimators")
        check_count(self.max_depth, "max_depth")
        most_leaves = self.n_estimators * min(2**self.max_depth, len(X))
        check_square_fits(most_leaves, "Hessian of the leaves", MAX_FEATURES)
        self.trees_ = boost(objective, X, self.n_estimators, self.max_depth)
        super().fit(X, objective)
        ends = np.cumsum([tree.is_leaf.sum() for tree in self.trees_])
        for tree, values in zip(
            self.trees_, np.split(self.beta_, ends[:-1]), strict=True
        ):
            tree.value[tree.is_leaf] = values
        return self

    def scores(self, X: Floats) -> Floats:
        """β₀ plus the value of the row's leaf in each tree."""
        X = np.ascontiguousarray(X)
        return sum((t.predict(X) for t in self.trees_), np.array(self.intercept_))
