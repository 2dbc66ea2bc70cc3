"""A binary tree as a table with one row for each node."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classif.arrays import Floats, Ints


@dataclass
class Tree:
    """Nodes in order of depth, the root first.

    A point goes to node `left` if `x[feature] <= threshold`, and otherwise to node
    `left + 1`. A leaf is its own left child and has an infinite threshold, so that
    a point which reaches it stays there. `weight` is the total weight of a node's
    training rows, and `value` is what it predicts: a number, or one for each class.
    None of those rows is nearer to the threshold than `margin`.
    """

    feature: Ints
    threshold: Floats
    left: Ints
    depth: Ints
    weight: Floats
    value: Floats
    margin: Floats

    @classmethod
    def leaf(cls, value: Floats, weight: float) -> "Tree":
        """A tree of one node."""
        fields = 0, np.inf, 0, 0, weight, value, 0.0
        return cls(*(np.array([field]) for field in fields))

    def split(
        self, feature: int, threshold: float, left: "Tree", right: "Tree"
    ) -> "Tree":
        """This leaf, with a question and a tree for each answer."""
        parts = zip(*(vars(tree).values() for tree in (self, left, right)), strict=True)
        nodes = Tree(*map(np.concatenate, parts))
        nodes.feature[0], nodes.threshold[0] = feature, threshold
        nodes.depth[1:] += 1
        order = nodes.depth.argsort(kind="stable")
        tree = Tree(*(field[order] for field in vars(nodes).values()))
        # In order of depth, the k-th node that is split has the children 2k − 1 and 2k.
        children = 2 * np.cumsum(~tree.is_leaf) - 1
        tree.left = np.where(tree.is_leaf, np.arange(len(order)), children)
        return tree

    @property
    def is_leaf(self) -> NDArray[np.bool_]:
        """Whether each node is a leaf."""
        return self.threshold == np.inf

    def apply(self, X: Floats) -> Ints:
        """The leaf of each row of X. All the rows go down together."""
        nodes = leaves = self.left[0] + (X[:, self.feature[0]] > self.threshold[0])
        if self.depth[-1] <= 1:
            return leaves
        rows = np.arange(len(X))
        entries, starts, inner = X.ravel(), rows * X.shape[1], ~self.is_leaf
        for depth in range(1, self.depth[-1]):
            # Setting aside the rows that have arrived costs as much as a step.
            if depth % 3 == 0:
                leaves[rows] = nodes
                going = np.flatnonzero(inner[nodes])
                rows, nodes, starts = rows[going], nodes[going], starts[going]
            inputs = entries[starts + self.feature[nodes]]
            nodes = self.left[nodes] + (inputs > self.threshold[nodes])
        leaves[rows] = nodes
        return leaves

    def predict(self, X: Floats) -> Floats:
        """The value of each row's leaf."""
        return self.value.take(self.apply(X), axis=0)

    def levels(self) -> list[Ints]:
        """The nodes that are split, as one array for each depth from the root down."""
        inner = np.flatnonzero(~self.is_leaf)
        return np.split(inner, np.flatnonzero(np.diff(self.depth[inner])) + 1)

    def subtree(self, nodes: Ints) -> "Tree":
        """The tree made of these nodes: a root and pairs of children, in order."""
        left = np.searchsorted(nodes, self.left[nodes])
        split = nodes.take(left, mode="clip") == self.left[nodes]
        split &= self.left[nodes] != nodes
        return Tree(
            feature=np.where(split, self.feature[nodes], 0),
            threshold=np.where(split, self.threshold[nodes], np.inf),
            left=np.where(split, left, np.arange(len(nodes))),
            depth=self.depth[nodes],
            weight=self.weight[nodes],
            value=self.value[nodes],
            margin=self.margin[nodes],
        )
