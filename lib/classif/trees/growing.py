"""Growing a tree: the impurities, the best split, and the recursion (chapter 7).

`Y` holds the class indicators, of shape (n, K), or a real target, of shape (n,). Each
row has a weight above 0.

The estimators grow the same trees as `grow` by a faster route, which calls the
impurity and none of the other functions.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import entr

from classif.arrays import Floats
from classif.trees.tree import Tree

Impurity = Callable[[Floats], Floats]
#: From `Y` and the weights, a tree on inputs that are fixed: `partial(grow, X)`, say.
FitTree = Callable[[Floats, Floats], Tree]

#: Costs this close are tied. The first of them wins, so rounding decides nothing.
TIE = 1e-10


def gini(shares: Floats) -> Floats:
    """1 − Σ s², for each column of class shares s."""
    return 1 - (shares**2).sum(axis=0)


def entropy(shares: Floats) -> Floats:
    """−Σ s·log₂ s, for each column of class shares s."""
    return entr(shares).sum(axis=0) / np.log(2)


def variance(means: Floats) -> Floats:
    """A real target's variance, less its mean square, whose total no split changes."""
    return -(means**2).sum(axis=0)


#: What `DecisionTree`'s `criterion` may name.
IMPURITIES: dict[str, Impurity] = {"gini": gini, "entropy": entropy}


def split_costs(
    x: Floats, Y: Floats, weights: Floats, impurity: Impurity
) -> tuple[Floats, Floats]:
    """Each threshold between two values of the column x, and the impurity it leaves."""
    order = x.argsort()
    x, shares = x[order], weights[order] / weights.sum()
    cuts = np.flatnonzero(x[:-1] < x[1:])
    # Running sums give each side's weight (row 0), and the weight of each class in it.
    terms = np.vstack([shares, shares * Y[order].T])
    left = terms.cumsum(axis=1)[:, cuts]
    right = terms[:, ::-1].cumsum(axis=1)[:, ::-1][:, cuts + 1]
    costs = [side[0] * impurity(side[1:] / side[0]) for side in (left, right)]
    return (x[cuts] + x[cuts + 1]) / 2, costs[0] + costs[1]


def best_split(
    X: Floats,
    Y: Floats,
    weights: Floats,
    impurity: Impurity,
    max_features: int | None = None,
    rng: np.random.Generator | None = None,
) -> tuple[int, float] | None:
    """The column and the threshold of least cost; None if the rows are all alike.

    A forest searches `max_features` random columns, and more only if none can split.
    """
    d = X.shape[1]
    columns = rng.permutation(d) if rng and (max_features or d) < d else range(d)
    best, least = None, np.inf
    for n_searched, j in enumerate(columns, start=1):
        thresholds, costs = split_costs(X[:, j], Y, weights, impurity)
        if len(costs) and costs.min() < least - TIE:
            least = costs.min()
            best = int(j), float(thresholds[costs <= least + TIE][0])
        if best and n_searched >= (max_features or d):
            break
    return best


def grow(
    X: Floats,
    Y: Floats,
    weights: Floats,
    impurity: Impurity = gini,
    max_depth: float = np.inf,
    max_features: int | None = None,
    rng: np.random.Generator | None = None,
) -> Tree:
    """Split the rows in the best way, then grow a tree on each side."""
    node = Tree.leaf(np.average(Y, axis=0, weights=weights), weights.sum())
    if max_depth == 0 or (Y[0] == Y).all():
        return node
    split = best_split(X, Y, weights, impurity, max_features, rng)
    if split is None:
        return node
    j, threshold = split
    rules = impurity, max_depth - 1, max_features, rng
    left, right = (
        grow(X[side], Y[side], weights[side], *rules)
        for side in (X[:, j] <= threshold, X[:, j] > threshold)
    )
    return node.split(j, threshold, left, right)
