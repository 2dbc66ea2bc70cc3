"""The answer of `imbalance.pairs.all_pairs` for three losses, without every pair."""

from functools import partial

import numpy as np
from numpy.polynomial import Chebyshev
from scipy.special import logsumexp, softmax

from classif.arrays import Floats
from classif.imbalance.pairs import Curve, PairRisk, Pairwise, all_pairs, mean_against
from classif.losses import Exponential, Hinge, Logistic, Loss


def stages(loss: Loss) -> list[Pairwise]:
    """The smooth problems to solve in turn, each from the last one's solution."""
    shortcuts: dict[type, list[Pairwise]] = {
        Logistic: [logistic_pairs],
        Exponential: [exponential_pairs],
        Hinge: [partial(hinge_pairs, width) for width in (1, 0.1, 0.01, 0.001)],
    }
    # By exact type: a subclass may have another formula.
    return shortcuts.get(type(loss), [partial(all_pairs, loss)])


def logistic_pairs(positives: Floats, negatives: Floats) -> PairRisk:
    """The means are smooth in the point, so a polynomial through a few gives all."""

    def interpolated(function: Curve, points: Floats, others: Floats) -> Floats:
        ends = [points.min() - 1, points.max() + 1]
        # The loss has its singularities at ±iπ, so the error falls by about
        # exp(−2π / length) with each degree: this degree brings it down to rounding.
        degree = int(15 + 5 * (ends[1] - ends[0]))
        if degree > min(len(points), len(others), 3000):
            return mean_against(function, points, others)
        return Chebyshev.interpolate(
            lambda nodes: mean_against(function, nodes, others), degree, ends
        )(points)

    return all_pairs(Logistic(), positives, negatives, interpolated)


def exponential_pairs(positives: Floats, negatives: Floats) -> PairRisk:
    """exp(negative − positive) is a product, so its mean is a product of two means."""
    n_pairs = len(positives) * len(negatives)
    risk = np.exp(logsumexp(-positives) + logsumexp(negatives) - np.log(n_pairs))
    return risk, -risk * softmax(-positives), risk * softmax(negatives)


def hinge_pairs(width: float, positives: Floats, negatives: Floats) -> PairRisk:
    """The hinge, with a parabola in place of its corner on an interval of that width.

    This adds at most width / 8 to the loss. It is the difference of two squared
    hinges, divided by twice the width.
    """
    outer = _squared_hinge(positives - 1 - width / 2, negatives)
    inner = _squared_hinge(positives - 1 + width / 2, negatives)
    scale = 2 * width * len(positives) * len(negatives)
    risk, up, down = outer[0] - inner[0], outer[1] - inner[1], outer[2] - inner[2]
    return risk / scale, up / scale, down / scale


def _squared_hinge(low: Floats, high: Floats) -> PairRisk:
    """The sum of max(0, high − low)² over pairs, and its derivatives."""
    up, down = -2 * _overshoot(low, high), 2 * _overshoot(-high, -low)
    # Euler's identity, for a function that is homogeneous of degree two.
    return float(up @ low + down @ high) / 2, up, down


def _overshoot(points: Floats, others: Floats) -> Floats:
    """For each point, the sum of max(0, other − point), by sorting the others."""
    ordered = np.sort(others)
    n_above = len(others) - ordered.searchsorted(points)
    return np.r_[0, ordered[::-1].cumsum()][n_above] - n_above * points
