"""Sheet 7: trees and ensembles."""

import numpy as np

from classif.arrays import Floats, Ints
from classif.practice import Function, Value

rng = np.random.default_rng(7)
WEIGHTED = [
    (rng.integers(5, size=n) / 2, rng.choice([-1, 1], n), rng.dirichlet(np.ones(n)))
    for n in (6, 9, 12, 15, 20, 30)
]
BEST_UNSPLIT = np.arange(3.0), np.array([1, -1, 1]), np.array([0.4, 0.2, 0.4])


def gini(counts: Ints) -> float:
    return 1 - ((counts / counts.sum()) ** 2).sum()


def gini_gain(left: Ints, right: Ints) -> float:
    share = left.sum() / (left + right).sum()
    return gini(left + right) - share * gini(left) - (1 - share) * gini(right)


def stump_errors(x: Floats, signs: Ints, weights: Floats) -> Floats:
    """The error of "+1 if x > a, else −1" at each value a, one at a time."""
    return np.array([weights[np.where(x > a, 1, -1) != signs].sum() for a in x])


def least_error(x: Floats, signs: Ints, weights: Floats) -> float:
    errors = stump_errors(x, signs, weights)
    return min(errors.min(), 1 - errors.max())


def least_error_between_ties(x: Floats, signs: Ints, weights: Floats) -> float:
    return least_error(x.argsort(kind="stable").argsort() / 1, signs, weights)


def least_error_of_splits(x: Floats, signs: Ints, weights: Floats) -> float:
    errors = stump_errors(x, signs, weights)[x < x.max()]
    return min(errors.min(), 1 - errors.max())


def neighbour_weights(n: int) -> Floats:
    return -np.diff((1 - np.arange(n + 1) / n) ** n)


CHECKS = {
    "gini_gain": Function(
        gini_gain,
        cases=[
            (np.array([3, 1]), np.array([2, 7])),
            (np.array([4, 0, 1]), np.array([2, 5, 6])),
        ],
        mistakes={
            "Weight each side by its share of the observations.": lambda left, right: (
                gini(left + right) - (gini(left) + gini(right)) / 2
            ),
            "That is the cost. Take it from the node's impurity.": lambda left, right: (
                gini(left + right) - gini_gain(left, right)
            ),
        },
        hint="Turn counts into shares first. There may be more than two classes.",
    ),
    "least_error": Function(
        least_error,
        cases=[*WEIGHTED, BEST_UNSPLIT],
        mistakes={
            "A stump may also predict +1 on the left.": lambda *sample: stump_errors(
                *sample
            ).min(),
            "No threshold can separate equal values of x.": least_error_between_ties,
            "A stump may put every observation on one side.": least_error_of_splits,
        },
        hint="Keep the running sum only at the last of each run of equal values.",
        loops=False,
    ),
    "neighbour_weights": Function(
        neighbour_weights,
        cases=[(2,), (5,), (40,)],
        mistakes={
            "That is the chance that all the nearer observations are missed. "
            "The i-th must also be drawn.": lambda n: (1 - np.arange(n) / n) ** n,
        },
        hint="The n probabilities sum to 1, and the first is 1 − (1 − 1/n)ⁿ.",
    ),
    "leak": Value(
        1 - (1 - 2 / 599) ** 600,
        mistakes={
            "That is the chance for one copy. There are two others.": 1 - np.exp(-1),
            "That is the chance that both other copies are missed.": np.exp(-2),
        },
        hint="Each of the 600 draws falls on one of the 599 other observations.",
        atol=5e-3,
    ),
    "reweight": Function(
        lambda w, wrong: w / np.where(wrong, 2 * w[wrong].sum(), 2 * w[~wrong].sum()),
        cases=[(weights, np.arange(len(x)) % 3 == 0) for x, _, weights in WEIGHTED],
        mistakes={
            "The weights must sum to 1, not to 2.": lambda w, wrong: (
                w / np.where(wrong, w[wrong].sum(), w[~wrong].sum())
            ),
        },
        hint="The error is the total weight of the mistakes, not their frequency.",
    ),
}
