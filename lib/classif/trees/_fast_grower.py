"""The trees of `trees.growing.grow`, a whole level at a time, and many together."""

from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from classif.arrays import BLOCK_SIZE, Floats, Ints
from classif.trees._fast_columns import (
    Level,
    RankedColumns,
    starts_of,
    tally,
    tally_by_product,
)
from classif.trees.growing import TIE, Impurity, gini
from classif.trees.tree import Tree

# Entries of X searched in one array operation: few enough to stay in the cache.
SEARCH_SIZE = 2**17
# Past this many sums for each value (a node has 3 or more), a sort beats a product.
MAX_PRODUCT_WIDTH = 12


@dataclass(frozen=True)
class Grower:
    """The ranked inputs, and the rules for growing a tree on them.

    A node is split unless it is pure, is at `max_depth`, or has no threshold with
    `min_samples_leaf` rows on each side. Among equally good splits, the first feature
    and the lowest threshold win. With `max_features`, each node searches only that
    many features, drawn by `rng`.
    """

    columns: RankedColumns
    impurity: Impurity = gini
    max_depth: int | None = None
    min_samples_leaf: int = 1
    max_features: int | None = None
    rng: np.random.Generator | None = None

    def grow(self, targets: Floats, weights: Floats) -> Tree:
        """One tree, whose nodes hold the weighted mean of their rows' targets."""
        return self.grow_many(targets, weights[None])[0]

    def grow_many(self, targets: Floats, weights: Floats) -> list[Tree]:
        """A tree for each row of `weights`. A weight of zero leaves a row out."""
        # On a scale of 0 to 1, a tie means the same whatever the targets' units.
        low, span = targets.min(), np.ptp(targets) or 1.0
        table = np.column_stack([np.ones(len(targets)), (targets - low) / span])
        # One number for each row, the same for two rows if their targets are the same.
        labels = table[:, 1:] @ np.arange(1, table.shape[1])

        nodes, rows = np.nonzero(weights)
        level = Level(rows, nodes, weights[nodes, rows])
        # The trees share one table of nodes, and `tree_of` says which each is in.
        tree_of, n_nodes, records = np.arange(len(weights)), 0, []
        for depth in count():
            totals = _totals(table, level)
            feature, rank = np.zeros((2, len(tree_of)), dtype=np.intp)
            threshold, margin = np.full(len(tree_of), np.inf), np.zeros(len(tree_of))
            mixed = _mixed(labels, level) & (depth != self.max_depth)
            if mixed.any():
                found = self._splits(table, level.only(mixed), totals[:, mixed])
                feature[mixed], rank[mixed], threshold[mixed], margin[mixed] = found

            split = threshold < np.inf
            numbers, n_nodes = n_nodes + np.arange(len(tree_of)), n_nodes + len(tree_of)
            left = np.where(split, n_nodes + 2 * np.cumsum(split) - 2, numbers)
            means = (totals[2:] / totals[1]).T.reshape(-1, *targets.shape[1:])
            depths, value = np.full(len(tree_of), depth), low + span * means
            records.append(
                (tree_of, feature, threshold, left, depths, totals[1], value, margin)
            )
            if not split.any():
                break
            level = self._children(level.only(split), feature[split], rank[split])
            tree_of = tree_of[split].repeat(2)

        tree_of, *fields = map(np.concatenate, zip(*records, strict=True))
        forest = Tree(*fields)
        return [
            forest.subtree(np.flatnonzero(tree_of == b)) for b in range(len(weights))
        ]

    def _splits(
        self, table: Floats, level: Level, totals: Floats
    ) -> tuple[Ints, Ints, Floats, Floats]:
        """Each node's feature, last rank on the left, threshold (or ∞) and margin."""
        n_nodes, d = totals.shape[1], len(self.columns.ranks)
        features, tried = np.broadcast_to(np.arange(d), (n_nodes, d)), d
        if self.rng and self.max_features and self.max_features < d:
            features, tried = self.rng.permuted(features, axis=1), self.max_features

        # Weights as shares of their node, so that a light node loses no precision.
        level = level._replace(weights=level.weights / totals[1, level.nodes])
        totals = np.vstack([totals[0], totals[1:] / totals[1]])
        found = self._search(table, level, totals, features[:, :tried])
        best = (found[0] <= found[0].min(axis=1, keepdims=True) + TIE).argmax(axis=1)
        chosen = found[:, np.arange(n_nodes), best]

        # If no drawn feature can split a node, it takes the next one that can.
        stuck = chosen[0] == np.inf
        if tried < d and stuck.any():
            others = features[stuck, tried:]
            found = self._search(table, level.only(stuck), totals[:, stuck], others)
            first = (found[0] < np.inf).argmax(axis=1)
            chosen[:, stuck] = found[:, np.arange(len(first)), first]
            best[stuck] = tried + first

        feature = features[np.arange(n_nodes), best]
        below, above = chosen[1:].astype(np.intp)
        threshold, margin = np.full(n_nodes, np.inf), np.zeros(n_nodes)
        can = chosen[0] < np.inf
        threshold[can], margin[can] = self.columns.midpoints(
            feature[can], below[can], above[can]
        )
        return feature, below, threshold, margin

    def _search(
        self, table: Floats, level: Level, totals: Floats, features: Ints
    ) -> Floats:
        """For each node and feature, the least cost and the ranks on either side."""
        add_up, step, found = tally, max(1, SEARCH_SIZE // len(level.rows)), []
        widest = min(MAX_PRODUCT_WIDTH, BLOCK_SIZE // len(self.columns.values))
        if totals.size <= widest and not self.max_features:
            add_up, step = tally_by_product, features.shape[1]
        for j in range(0, features.shape[1], step):
            block = features[:, j : j + step]
            whole = totals.repeat(block.shape[1], axis=1)
            groups, ranks, sums = add_up(self.columns, table, level, whole, block)
            left, right = _both_sides(groups, sums, whole)
            costs = _costs(left, right, self.impurity, self.min_samples_leaf)
            best = _first_minima(groups, costs)
            triples = costs[best], ranks[best], ranks.take(best + 1, mode="clip")
            found.append(np.reshape(triples, (3, *block.shape)))
        return np.concatenate(found, axis=2)

    def _children(self, level: Level, feature: Ints, rank: Ints) -> Level:
        """The next level: the rows of node i go to node 2i or 2i + 1."""
        ranks, nodes = self.columns.ranks, level.nodes
        right = ranks.take((ranks.shape[1] * feature)[nodes] + level.rows) > rank[nodes]
        return level._replace(nodes=2 * nodes + right)


def _costs(
    left: Floats, right: Floats, impurity: Impurity, min_samples_leaf: int
) -> Floats:
    """The impurity that each candidate split leaves, weighted over its two sides.

    A column of `left` or `right` describes a side: its number of rows, its share of
    the node's weight, and the share that each class holds there.
    """
    costs = np.zeros(left.shape[1])
    for side in (left, right):
        weight = np.maximum(side[1], TIE / 100)
        costs += weight * impurity((side[2:] / weight).clip(0, 1))
    costs[np.minimum(left[0], right[0]) < min_samples_leaf] = np.inf
    return costs


def _both_sides(groups: Ints, sums: Floats, totals: Floats) -> tuple[Floats, Floats]:
    """The sums left and right of every threshold. The first overwrites `sums`."""
    # Taking off the previous group's total restarts the running sum from zero.
    sums[:, starts_of(groups)[1:]] -= totals[:, :-1]
    left = np.cumsum(sums, axis=1, out=sums)
    return left, totals.take(groups, axis=1) - left


def _first_minima(groups: Ints, costs: Floats) -> Ints:
    """The position of the least cost in each group; the first, if several are tied."""
    starts = starts_of(groups)
    least = np.minimum.reduceat(costs, starts)
    winners = np.flatnonzero(costs <= least[groups] + TIE)
    return winners[np.searchsorted(winners, starts)]


def _totals(table: Floats, level: Level) -> Floats:
    """A column for each node: its number of rows, then its weighted sums of `table`."""
    sums = (np.bincount(level.nodes, level.weights * t[level.rows]) for t in table.T)
    return np.array([np.bincount(level.nodes), *sums])


def _mixed(labels: Floats, level: Level) -> NDArray[np.bool_]:
    """Whether each node holds two different labels."""
    held, one_of = labels[level.rows], np.empty(level.nodes.max() + 1)
    one_of[level.nodes] = held
    return np.bincount(level.nodes, held != one_of[level.nodes]) > 0
