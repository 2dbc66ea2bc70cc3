"""Sheet 3: consistency and empirical risk minimisation."""

import numpy as np
from scipy.stats import binom

from classif.arrays import Floats, Ints
from classif.practice import Function, Property

rng = np.random.default_rng(3)
INPUTS = rng.normal(size=(4, 15))
SAMPLES = [(x, (x + rng.normal(size=15) > 0).astype(int)) for x in INPUTS]
SAMPLES += [(np.array([0.3, 0.1, 0.2]), np.full(3, label)) for label in (0, 1)]
SAMPLES += [(np.arange(5.0), np.array([1, 1, 0, 0, 0]))]


def threshold_errors(x: Floats, y: Ints) -> Floats:
    """The empirical risk below all the inputs, then at each input in turn."""
    return np.mean((x > np.append(-np.inf, np.sort(x))[:, None]) != y, axis=1)


def vote_excess(eta: float, n: int, ties_to_one: bool = False) -> float:
    says_one = binom.sf((n - ties_to_one) // 2, n, eta)
    return abs(2 * eta - 1) * (1 - says_one if eta > 1 / 2 else says_one)


def fault_in_setback(answer: tuple[float, int]) -> str | None:
    if np.shape(answer) != (2,):
        return "Give a pair: eta, n."
    eta, n = answer
    if not (0 <= eta <= 1 and n >= 1 and n == int(n)):
        return "eta must be a probability, and n a whole number from 1."
    if vote_excess(eta, n + 1) <= vote_excess(eta, n) * (1 + 1e-9):
        return "One more point does no harm there. Which class gains from a tie?"
    return None


CHECKS = {
    "points_needed": Function(
        lambda N, t, delta: int(np.ceil(np.log(2 * N / delta) / (2 * t**2))),
        cases=[(1, 0.02, 0.05), (30, 0.1, 0.01), (1000, 0.05, 0.1)],
        mistakes={
            "A deviation has two sides.": lambda N, t, delta: np.ceil(
                np.log(N / delta) / (2 * t**2)
            ),
            "Round up, with `np.ceil`.": lambda N, t, delta: (
                np.log(2 * N / delta) / (2 * t**2)
            ),
        },
        hint="Multiply Hoeffding's two-sided bound by N, set it to δ, and solve for n.",
    ),
    "chance_of_luck": Function(
        lambda errors, n, N: 1 - binom.sf(errors, n, 1 / 2) ** N,
        cases=[(3, 10, 1), (3, 10, 5), (12, 40, 200)],
        mistakes={
            "That is the union bound. Independence gives the exact value.": (
                lambda errors, n, N: N * binom.cdf(errors, n, 1 / 2)
            ),
        },
        hint="Find first the chance that every gene makes more errors than that.",
    ),
    "least_error": Function(
        lambda x, y: threshold_errors(x, y).min(),
        cases=SAMPLES,
        mistakes={
            "The threshold may also lie below every input.": lambda x, y: (
                threshold_errors(x, y)[1:].min()
            ),
            "Predict 1 above the threshold, and never below it.": lambda x, y: min(
                threshold_errors(x, y).min(), threshold_errors(x, 1 - y).min()
            ),
            "Divide the number of errors by n.": lambda x, y: (
                len(y) * threshold_errors(x, y).min()
            ),
        },
        hint="The inputs are not sorted. R's `order` is `np.argsort`.",
    ),
    "vote_excess": Function(
        vote_excess,
        cases=[(0.3, 5), (0.3, 6), (0.8, 4), (0.8, 7)],
        mistakes={"A tied vote goes to 0.": lambda eta, n: vote_excess(eta, n, True)},
        hint="Multiply the chance of disagreeing with g* by |2η − 1|.",
    ),
    "setback": Property(fault_in_setback, mistakes=[(0.3, 1), (0.5, 2), (0.3, 0), 3]),
}
