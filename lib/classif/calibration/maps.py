"""Two ways to turn a score into a probability, learnt from scores and 0–1 labels."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from classif.arrays import Floats
from classif.probabilities import LogisticRegression


@dataclass(frozen=True)
class Sigmoid:
    """The map s ↦ σ(intercept + slope·s)."""

    intercept: float
    slope: float

    def __call__(self, scores: Floats) -> Floats:
        return expit(self.intercept + self.slope * scores)


@dataclass(frozen=True, eq=False)
class Staircase:
    """The map that joins the points (knot, level) by segments, and is flat outside."""

    knots: Floats
    levels: Floats

    def __call__(self, scores: Floats) -> Floats:
        return np.interp(scores, self.knots, self.levels)


def platt(scores: Floats, y: Floats) -> Sigmoid:
    """Logistic regression on the score, with labels pulled in from 0 and 1."""
    n_1, n_0 = y.sum(), len(y) - y.sum()
    target = np.where(y == 1, (n_1 + 1) / (n_1 + 2), 1 / (n_0 + 2))
    # A row counts as a positive with weight `target`, and a negative with the rest.
    inputs, labels = np.tile(scores, 2)[:, None], np.repeat([1, 0], len(y))
    fit = LogisticRegression().fit(inputs, labels, np.append(target, 1 - target))
    return Sigmoid(fit.intercept_.item(), fit.coef_.item())


def pool_adjacent_violators(values: Floats, weights: Floats) -> Floats:
    """The non-decreasing sequence nearest to `values`, in weighted least squares."""
    means: list[float] = []  # One entry for each block, as in the next two.
    totals: list[float] = []
    sizes: list[int] = []
    for mean, total in zip(values, weights, strict=True):
        size = 1
        while means and means[-1] > mean:
            before = totals.pop()
            mean = (before * means.pop() + total * mean) / (before + total)
            total, size = total + before, size + sizes.pop()
        means.append(mean)
        totals.append(total)
        sizes.append(size)
    return np.repeat(means, sizes)


def isotonic(scores: Floats, y: Floats) -> Staircase:
    """The non-decreasing function of the score that is nearest to the labels."""
    knots, group, counts = np.unique(scores, return_inverse=True, return_counts=True)
    shares = np.bincount(group, weights=y) / counts
    return Staircase(knots, pool_adjacent_violators(shares, counts.astype(float)))
