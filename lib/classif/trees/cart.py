"""Classification trees, grown and pruned as in CART (chapter 7)."""

from functools import partial
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from classif._checks import check_choice, check_count, check_positive
from classif.arrays import Floats, Ints, Seed, one_hot
from classif.base import ClassWeight, PlugInClassifier
from classif.trees._fast_columns import rank_columns
from classif.trees._fast_grower import Grower
from classif.trees.growing import IMPURITIES, TIE, Impurity, entropy, gini
from classif.trees.tree import Tree


def prune(tree: Tree, impurity: Impurity, alpha: float) -> Tree:
    """The smallest subtree that minimises mean impurity + alpha × number of leaves."""
    cost = tree.weight / tree.weight[0] * impurity(tree.value.T) + alpha
    worth_it = np.zeros(len(cost), dtype=bool)
    for nodes in reversed(tree.levels()):
        if_split = cost[tree.left[nodes]] + cost[tree.left[nodes] + 1]
        worth_it[nodes] = if_split < cost[nodes] * (1 - TIE)
        cost[nodes] = np.minimum(cost[nodes], if_split)

    kept = tree.depth == 0
    for nodes in tree.levels():
        left = tree.left[nodes]
        kept[left] = kept[left + 1] = kept[nodes] & worth_it[nodes]
    return tree.subtree(np.flatnonzero(kept))


class DecisionTree(PlugInClassifier):
    """Split the inputs greedily, and predict by the class shares in each leaf.

    Every threshold of every feature is tried. Ties go to the first feature and the
    lowest threshold, so the tree is random only if `max_features` is set.

    Parameters
    ----------
    criterion : "gini", "entropy" or function
        The impurity that a split minimises. Entropy is in bits. A function gets class
        shares, a row for each class and a column for each node, and returns a number
        for each column.
    max_depth : int or None
        The most splits between the root and a leaf.
    min_samples_leaf : int
        The fewest rows in a leaf, whatever their weights.
    max_features : int, "sqrt" or None
        How many features, drawn at random, each node may choose from; None for all.
    ccp_alpha : float
        The price of a leaf in cost-complexity pruning, in units of mean impurity.
        With 0 the tree is not pruned.
    random_state : int, generator or None
        Seeds the draws of features.
    class_weight : dict, "balanced" or None
        A weight for each label, which counts as that many copies of each of its rows.

    Attributes
    ----------
    tree_ : Tree
        The nodes; `tree_.value` holds their class shares.
    """

    def __init__(
        self,
        criterion: str | Impurity = "gini",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        max_features: int | str | None = None,
        ccp_alpha: float = 0.0,
        random_state: Seed = None,
        class_weight: ClassWeight = None,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.ccp_alpha = ccp_alpha
        self.random_state = random_state
        self.class_weight = class_weight

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Grow the tree that `growing.grow` defines, and prune it."""
        X, y, weights = self._validate_weighted(X, y, sample_weight, self.class_weight)
        grower = self._grower(X, np.random.default_rng(self.random_state))
        grown = grower.grow(one_hot(y, len(self.classes_)), weights)
        return self._set_tree(grown, self.classes_, X.shape[1])

    def apply(self, X: ArrayLike) -> Ints:
        """The leaf of each row, as the number of a node of `tree_`."""
        return self._evaluate(lambda rows: self.tree_.apply(rows), X)

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        check_is_fitted(self)
        return int(self.tree_.is_leaf.sum())

    def get_depth(self) -> int:
        """The number of splits between the root and the deepest leaf."""
        check_is_fitted(self)
        return int(self.tree_.depth[-1])

    def _grower(self, X: Floats, rng: np.random.Generator) -> Grower:
        """Check the parameters, and rank the columns of X."""
        if self.max_depth is not None:
            check_count(self.max_depth, "max_depth")
        check_count(self.min_samples_leaf, "min_samples_leaf")
        check_positive(self.ccp_alpha, "ccp_alpha", allow_zero=True)
        tried = _features_tried(self.max_features, X.shape[1])
        impurity, columns = _as_impurity(self.criterion), rank_columns(X)
        return Grower(
            columns, impurity, self.max_depth, self.min_samples_leaf, tried, rng
        )

    def _set_tree(self, grown: Tree, classes: np.ndarray, n_features: int) -> Self:
        """Become the fitted form of a grown tree, which an ensemble may supply."""
        if self.ccp_alpha > 0:
            grown = prune(grown, _as_impurity(self.criterion), self.ccp_alpha)
        self.tree_, self.classes_, self.n_features_in_ = grown, classes, n_features
        return self

    def _posterior(self, X: Floats) -> Floats:
        return self.tree_.predict(X)


def _as_impurity(criterion: str | Impurity) -> Impurity:
    if not callable(criterion):
        check_choice(criterion, "criterion, unless a function,", IMPURITIES)
        criterion = IMPURITIES[criterion]
    return criterion if criterion in (gini, entropy) else partial(_checked, criterion)


def _checked(impurity: Impurity, shares: Floats) -> Floats:
    """The caller's impurity, of shares that sum to 1 and are 0 for an absent class."""
    # Running sums leave 10⁻¹⁶ in place of 0, which a square root would make 10⁻⁸.
    shares = np.where(shares < TIE, 0, shares)
    shares[:, ~shares.any(axis=0)] = 1  # An empty side, which no split will take.
    values = np.asarray(impurity(shares / shares.sum(axis=0)), dtype=float)
    if values.shape != shares.shape[1:]:
        raise ValueError(
            f"criterion must return a number for each column of shares, of shape "
            f"{shares.shape}, and not the shape {values.shape}: sum with axis=0."
        )
    if not np.isfinite(values).all():
        raise ValueError(
            "criterion returned NaN or infinity. It must be finite even where a share "
            "is 0; for −s·log s, use scipy.special.entr."
        )
    return values


def _features_tried(max_features: int | str | None, d: int) -> int:
    if max_features is None:
        return d
    if max_features == "sqrt":
        return int(np.sqrt(d))
    if isinstance(max_features, Integral) and 1 <= int(max_features) <= d:
        return int(max_features)
    raise ValueError(
        f"max_features must be 'sqrt', None or a whole number from 1 to {d}, the "
        f"number of columns of X, not {max_features!r}."
    )
