"""Sheet 2: risk and the Bayes classifier."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import norm

from classif.arrays import Floats, Ints
from classif.practice import Function, Property, Value


def gaussian_risk(delta: float, prior: float, threshold: float | None = None) -> float:
    t = np.log((1 - prior) / prior) / delta if threshold is None else threshold
    return (1 - prior) * norm.sf(t + delta / 2) + prior * norm.cdf(t - delta / 2)


def fault_in_table(answer: ArrayLike) -> str | None:
    eta = np.asarray(answer, dtype=float)
    if eta.shape != (2, 2) or not ((eta >= 0) & (eta <= 1)).all():
        return "Give two rows of two probabilities, as in [[0.1, 0.2], [0.3, 0.4]]."
    if not np.isin(eta, [0, 1]).all():
        return "For a Bayes risk of 0, the two inputs must determine the label."
    if not np.allclose([eta.mean(axis=0), eta.mean(axis=1)], 1 / 2):
        return "One input alone still helps: average along each row, and each column."
    return None


def decide(eta: Floats, cost: float) -> Ints:
    return np.where(np.minimum(eta, 1 - eta) > cost, -1, eta > 1 / 2)


CHECKS = {
    "eta_by_result": Value(
        [0.04, 0.2, 0.6],
        mistakes={
            "Weight each row by its class's probability.": [1 / 7, 1 / 2, 6 / 7],
            "Divide by the probability of each result.": [0.02, 0.06, 0.12],
        },
        hint="By Bayes' formula, η is P(ill and this result) over P(this result).",
    ),
    "least_risk": Value(
        0.16,
        mistakes={"The three results are not equally likely.": 0.64 / 3},
        hint="Each result adds the smaller joint probability to the risk.",
    ),
    "patients_needed": Value(
        299,
        mistakes={
            "Round up: one fewer is not quite enough.": 298,
            "That is the approximation 3/m. The exact bound needs fewer.": 300,
        },
        hint="Write the chance of seeing no error in m patients, and take logarithms.",
    ),
    "gaussian_bayes_risk": Function(
        gaussian_risk,
        cases=[(2.0, 0.5), (2.0, 0.1), (0.5, 0.7)],
        mistakes={
            "The threshold moves with the prior.": lambda d, p: gaussian_risk(d, p, 0),
            "The threshold moves towards the rarer class.": lambda d, p: gaussian_risk(
                d, p, np.log(p / (1 - p)) / d
            ),
        },
        hint="Find where η = ½, then add the two errors, each weighted by its "
        "class's probability.",
    ),
    "eta_table": Property(
        fault_in_table, mistakes=[[[0, 0], [1, 1]], [[0.5, 0.5], [0.5, 0.5]], [0, 1]]
    ),
    "decide": Function(
        decide,
        cases=[(np.array([0.02, 0.15, 0.4, 0.55, 0.75, 0.97]), p) for p in (0.1, 0.3)]
        + [(np.linspace(0.005, 0.995, 100), p) for p in (0.02, 0.25, 0.49)],
        mistakes={
            "Compare the cost with the chance of an error.": lambda eta, p: decide(
                eta, 1 / 2 - p
            ),
            "The two errors cost the same, so the labels change at ½.": lambda eta, p: (
                np.where(decide(eta, p) < 0, -1, eta > 1 / 3)
            ),
        },
        hint="The better of the two labels is wrong with probability min(η, 1 − η).",
    ),
}
