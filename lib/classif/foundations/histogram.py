"""The histogram rule: empirical risk minimisation on a finite space (chapter 3)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from classif._checks import check_count
from classif.arrays import Floats, Ints
from classif.base import PlugInClassifier


def cell_frequencies(cells: Ints, codes: Ints, n_classes: int) -> Floats:
    """Each class's share of each cell, where row i lies in cell `cells[i]`."""
    counts = np.zeros((cells.max() + 1, n_classes))
    np.add.at(counts, (cells, codes), 1)
    return counts / counts.sum(axis=1, keepdims=True)


class HistogramRule(PlugInClassifier):
    """Cut each input into equal bins, and take a majority vote in each cell.

    A point on an edge belongs to the bin above it, and the outer bins reach to
    infinity. A tied vote or an empty cell goes to the first class.

    Parameters
    ----------
    n_bins : int
        The number of bins along each input.
    bounds : (low, high), optional
        The box that is cut: two numbers, or two lists with a number per input. By
        default it is the sample's range, so the cells then depend on the sample.
    """

    def __init__(
        self, n_bins: int = 8, bounds: tuple[ArrayLike, ArrayLike] | None = None
    ) -> None:
        self.n_bins = n_bins
        self.bounds = bounds

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Count the classes in each occupied cell."""
        check_count(self.n_bins, "n_bins")
        X, codes = self._validate(X, y)
        self._low, high = self._box(X)
        self._extent = np.where(high > self._low, high - self._low, np.inf)
        # Only occupied cells are stored: there are at most n of the n_bins ** d.
        self._occupied, cells = np.unique(self._addresses(X), return_inverse=True)
        self._frequencies = cell_frequencies(cells, codes, len(self.classes_))
        return self

    def _box(self, X: Floats) -> tuple[Floats, Floats]:
        if self.bounds is None:
            return X.min(axis=0), X.max(axis=0)
        given = self.bounds if np.iterable(self.bounds) else ()
        sides = [np.asarray(side, dtype=float) for side in given]
        if not (
            len(sides) == 2
            and all(side.shape in [(), X.shape[1:]] for side in sides)
            and np.all(np.isfinite(sides[1] - sides[0]) & (sides[0] < sides[1]))
        ):
            raise ValueError(
                "bounds must be (low, high), each a finite number or one for each of "
                f"the {X.shape[1]} inputs, with low < high; not {self.bounds!r}."
            )
        return sides[0], sides[1]

    def _addresses(self, X: Floats) -> NDArray[Any]:
        """Each row's bin numbers, packed into one value that can be sorted."""
        # The allowance keeps a point on an edge in the same bin in any units.
        position = self.n_bins * (X - self._low) / self._extent + 1e-9
        bins = np.ascontiguousarray(position.clip(0, self.n_bins - 1), dtype=np.int64)
        return bins.view(f"S{8 * X.shape[1]}")[:, 0]

    def _posterior(self, X: Floats) -> Floats:
        addresses = self._addresses(X)
        cells = self._occupied.searchsorted(addresses).clip(max=len(self._occupied) - 1)
        occupied = self._occupied[cells] == addresses
        return np.where(
            occupied[:, None], self._frequencies[cells], 1 / len(self.classes_)
        )
