"""Inputs replaced by their ranks, and the sums that the search for a split needs.

A tree sees only the order of each column, so the columns are ranked once, however
many trees are grown on them.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classif.arrays import Floats, Ints

# `tally` packs a group, a signed rank and a row into the 63 bits of an integer.
MAX_ROWS = 2_000_000
ROW_BITS, RANK_BITS = 21, 22
ZERO_RANK = 2**ROW_BITS


@dataclass(frozen=True)
class RankedColumns:
    """`X[i, j]` is `values[origin[j] + ranks[j, i]]`.

    Equal values share a rank. Ranks are counted from the commonest value of the
    column, so that a column made mostly of one value has mostly ranks of zero.
    Column j has `n_values[j]` distinct values.
    """

    ranks: NDArray[np.int32]
    values: Floats
    origin: Ints
    n_values: Ints

    @cached_property
    def indicators(self) -> csr_array:
        """A 1 at (v, i) if row i of X holds `values[v]`, unless its rank is zero."""
        features, rows = np.nonzero(self.ranks)
        held = self.origin[features] + self.ranks[features, rows]
        shape = len(self.values), self.ranks.shape[1]
        return csr_array((np.ones(len(rows)), (held, rows)), shape)

    def midpoints(
        self, features: Ints, below: Ints, above: Ints
    ) -> tuple[Floats, Floats]:
        """Thresholds half-way between two ranks of each feature, and half the gaps."""
        low, high = (self.values[self.origin[features] + r] for r in (below, above))
        middle = low / 2 + high / 2
        # Between two adjacent floats, the middle may round up to the higher.
        return np.where(middle < high, middle, low), high / 2 - low / 2


def check_rows(n: int) -> None:
    """Refuse more rows than a key can number."""
    if n > MAX_ROWS:
        raise ValueError(
            f"X has {n:,} rows; a tree takes at most {MAX_ROWS:,}. Fit on a subsample."
        )


def rank_columns(X: Floats) -> RankedColumns:
    """Rank the distinct values of each column of X."""
    check_rows(len(X))
    ranks = np.empty(X.T.shape, dtype=np.int32)
    values, origin, start = [], [], 0
    for j, column in enumerate(X.T.copy()):
        distinct, counts = np.unique(column, return_counts=True)
        ranks[j] = np.searchsorted(distinct, column) - counts.argmax()
        values.append(distinct)
        origin.append(start + counts.argmax())
        start += len(distinct)
    n_values = np.array([len(distinct) for distinct in values])
    return RankedColumns(ranks, np.concatenate(values), np.array(origin), n_values)


class Level(NamedTuple):
    """The nodes at one depth: row `rows[i]` is in `nodes[i]`, with `weights[i]`.

    A row appears once for each tree that is being grown on it.
    """

    rows: Ints
    nodes: Ints
    weights: Floats

    def only(self, chosen: NDArray[np.bool_]) -> "Level":
        """The chosen nodes, numbered afresh from zero, with their rows."""
        if chosen.all():
            return self
        kept = np.flatnonzero(chosen[self.nodes])
        numbers = np.cumsum(chosen) - 1
        return Level(self.rows[kept], numbers[self.nodes[kept]], self.weights[kept])


def tally(
    columns: RankedColumns, table: Floats, level: Level, totals: Floats, features: Ints
) -> tuple[Ints, Ints, Floats]:
    """Add up the rows that share a node and the value of a feature.

    `features` has a row for each node, and each of its entries is a *group*. Returns
    `(groups, ranks, sums)`, sorted, with an entry for each distinct value in a group.
    A column of `sums` holds the number of rows, then their weighted sum of `table`;
    a column of `totals` holds the same for a whole group.
    """
    n, width = len(table), features.shape[1]
    places = (n * features.T).take(level.nodes, axis=1)
    places += level.rows
    ranks = columns.ranks.take(places).ravel()

    # Rank zero is skipped, and one stand-in for each group holds its place.
    entries = np.flatnonzero(ranks != 0)
    slots = entries // len(level.rows)
    members = entries - slots * len(level.rows)
    groups = (width * level.nodes)[members] + slots
    keys = np.concatenate([groups, np.arange(features.size)], dtype=np.int64)

    # Sort by group, then rank. Packed in one integer, that is faster than `argsort`.
    keys <<= RANK_BITS
    keys += ZERO_RANK
    keys[: len(entries)] += ranks[entries]
    keys <<= ROW_BITS
    keys[: len(entries)] += members
    keys.sort()
    cells = keys >> ROW_BITS
    members = (keys & (2**ROW_BITS - 1)).astype(np.intp, copy=False)
    edges = np.append(starts_of(cells), len(cells))
    cells = cells[edges[:-1]]
    groups = (cells >> RANK_BITS).astype(np.intp, copy=False)
    ranks = (cells & (2**RANK_BITS - 1)) - ZERO_RANK

    shape = len(cells), len(table)
    cell_rows = csr_array((level.weights[members], level.rows[members], edges), shape)
    sums = np.empty((len(totals), len(cells)))
    sums[0], sums[1:] = np.diff(edges), (cell_rows @ table).T
    return _fill_rank_zero(groups, ranks, sums, totals)


def tally_by_product(
    columns: RankedColumns, table: Floats, level: Level, totals: Floats, features: Ints
) -> tuple[Ints, Ints, Floats]:
    """`tally` without a sort, if every node searches all the features, in order.

    One product adds up every value in every node, so it pays only for a few nodes.
    """
    n_nodes = len(features)
    terms = np.zeros((len(table), len(totals), n_nodes))
    terms[level.rows, 0, level.nodes] = 1
    terms[level.rows, 1:, level.nodes] = level.weights[:, None] * table[level.rows]
    sums = (columns.indicators @ terms.reshape(len(table), -1)).T.reshape(
        len(totals), -1
    )
    groups = np.arange(features.size).repeat(np.tile(columns.n_values, n_nodes))
    ranks = np.arange(len(columns.values)) - columns.origin.repeat(columns.n_values)
    return _fill_rank_zero(groups, np.tile(ranks, n_nodes), sums, totals)


def _fill_rank_zero(
    groups: Ints, ranks: Ints, sums: Floats, totals: Floats
) -> tuple[Ints, Ints, Floats]:
    """Give rank zero what the other ranks leave, and drop the values without rows."""
    zeros = np.flatnonzero(ranks == 0)
    sums[:, zeros] = 0
    sums[:, zeros] = totals - np.add.reduceat(sums, starts_of(groups), axis=1)
    filled = np.flatnonzero(sums[0] > 0)
    return groups[filled], ranks[filled], sums.take(filled, axis=1)


def starts_of(groups: Ints) -> Ints:
    """Where each run of equal numbers begins."""
    return np.flatnonzero(np.concatenate([[True], groups[1:] != groups[:-1]]))
