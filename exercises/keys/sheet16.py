"""Sheet 16: how fast can a rule learn?"""

from numbers import Real

import numpy as np
from scipy.stats import binom

from classif.arrays import Floats
from classif.practice import Function, Property, Value


def two_laws(n: int, p: float, q: float) -> Floats:
    """The law of the number of ones, in a row for each coin."""
    return binom.pmf(np.arange(n + 1), n, [[p], [q]])


def bernstein_size(p: float, t: float, delta: float) -> float:
    return 2 * (p + t / 3) * np.log(1 / delta) / t**2


def fault_in_share(answer: float) -> str | None:
    if not (isinstance(answer, Real) and 0 <= float(answer) <= 1):
        return "Give one probability, between 0 and 1."
    n, lead = 10_001, abs(2 * float(answer) - 1)
    if lead * binom.cdf(n // 2, n, (1 + lead) / 2) > 10 * (1 + np.log(2)) / (3 * n):
        return None
    if lead < 1 / np.sqrt(n):
        return "His claim holds there: the two risks are so close that a slip is cheap."
    return "His claim holds there: he almost always picks the better classifier."


CHECKS = {
    "failures": Value(
        ("small", "local", "none", "small"),
        mistakes={
            "In method 1, what weight does the nearest neighbour keep as n grows?": (
                ("none", "local", "none", "small")
            ),
            "In method 3, k grows slowly, but it does tend to infinity.": (
                ("small", "local", "small", "small")
            ),
            "In method 4, look at the largest weight, not at how many are positive.": (
                ("small", "local", "none", "none")
            ),
        },
        hint="Give four words. Does the largest weight vanish? Do the voters close in?",
    ),
    "overlap": Function(
        lambda n, p, q: two_laws(n, p, q).min(axis=0).sum(),
        cases=[(2, 0.2, 0.8), (5, 0.4, 0.5), (40, 0.7, 0.6)],
        mistakes={
            "That is the affinity. The overlap sums the smaller probabilities.": (
                lambda n, p, q: np.sqrt(two_laws(n, p, q).prod(axis=0)).sum()
            ),
            "The number of ones goes up to n itself: `np.arange(n + 1)`.": (
                lambda n, p, q: two_laws(n, p, q).min(axis=0)[:-1].sum()
            ),
        },
        hint="For each number of ones take the smaller probability: `np.minimum`.",
    ),
    "exponents": Value(
        (1 / 3, 2),
        mistakes={
            "A flat crossing makes the doubtful region large, and alpha small.": (3, 2),
            "The second region has length t, but what is its probability?": (1 / 3, 1),
            "Give the two values of alpha, and not the rates.": (4 / 7, 3 / 4),
        },
        hint="Solve |2η(x) − 1| ≤ t for x, and integrate the density over that set.",
        atol=5e-3,
    ),
    "points_needed": Function(
        lambda p, t, delta: np.ceil(bernstein_size(p, t, delta)),
        cases=[(0.01, 0.005, 0.05), (0.2, 0.1, 0.01)],
        mistakes={
            "Only one side is asked for.": lambda p, t, delta: np.ceil(
                bernstein_size(p, t, delta / 2)
            ),
            "Round up, with `np.ceil`.": bernstein_size,
        },
        hint="Solve m·t² / (2(p + t/3)) ≥ log(1/delta) for m.",
    ),
    "share_of_ones": Property(fault_in_share, mistakes=[0.5, 0.6, 2, (0.5, 0.5)]),
}
