"""Two ways to turn a score into a probability, learnt from scores and 0–1 labels."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from classif.arrays import Floats
from classif.probabilities import LogisticRegression


@dataclass(frozen=True)
class Sigmoid:
    """The map s ↦ σ(intercept + slope·s/unit)."""

    intercept: float
    slope: float
    unit: float = 1.0

    def __call__(self, scores: Floats) -> Floats:
        with np.errstate(over="ignore"):
            scaled = np.nan_to_num(scores / self.unit)
            return expit(self.intercept + self.slope * scaled)


@dataclass(frozen=True, eq=False)
class Staircase:
    """The map that joins the points (knot, level) by segments, and is flat outside."""

    knots: Floats
    levels: Floats

    def __call__(self, scores: Floats) -> Floats:
        # A segment's slope can overflow, so hold each value between its two levels.
        after = self.knots.searchsorted(scores)
        low, high = (self.levels.take(i, mode="clip") for i in (after - 1, after))
        return np.fmin(np.fmax(np.interp(scores, self.knots, self.levels), low), high)


def platt(scores: Floats, y: Floats, weights: Floats | float = 1.0) -> Sigmoid:
    """Logistic regression on the score, with labels pulled in from 0 and 1.

    The slope is at least 0, so that the map never reverses the ranking.
    """
    n_1, n_0 = np.sum(weights * y), np.sum(weights * (1 - y))
    target = np.where(y == 1, (n_1 + 1) / (n_1 + 2), 1 / (n_0 + 2))
    unit = np.abs(scores).max() or 1.0
    # A row counts as a positive with weight `target`, and a negative with the rest.
    inputs, labels = np.tile(scores / unit, 2)[:, None], np.repeat([1, 0], len(y))
    counts = np.append(weights * target, weights * (1 - target))
    fit = LogisticRegression().fit(inputs, labels, counts)
    if fit.coef_.item() < 0:  # The loss is convex, so the best slope left is 0.
        return Sigmoid(logit(np.average(labels, weights=counts)), 0.0)
    return Sigmoid(fit.intercept_.item(), fit.coef_.item(), unit)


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


def isotonic(scores: Floats, y: Floats, weights: Floats | float = 1.0) -> Staircase:
    """The non-decreasing function of the score that is nearest to the labels."""
    knots, group = np.unique(scores, return_inverse=True)
    totals = np.bincount(group, np.broadcast_to(weights, len(y))).astype(float)
    shares = np.bincount(group, weights * y) / totals
    return Staircase(knots, pool_adjacent_violators(shares, totals))
