"""Sheet 6: logistic regression."""

from typing import Any

import numpy as np
from scipy.special import expit, logit

from classif import LogisticRegression
from classif.arrays import Floats, Ints, with_intercept
from classif.practice import Function, Property

rng = np.random.default_rng(6)
TABLES = [(rng.integers(3, 60, (2, 2)).astype(float),) for _ in range(3)]
SAMPLES = [
    (rng.normal(size=(n, d)), np.arange(n) % 3 // 2) for n, d in [(30, 2), (45, 3)]
]


def log_odds_ratio(counts: Floats) -> tuple[float, float]:
    return float(np.log(counts).ravel() @ [1, -1, -1, 1]), np.sqrt((1 / counts).sum())


def fault_in_start(answer: Any) -> str | None:
    start = np.asarray(answer, dtype=float)
    if start.ndim != 0 or not np.isfinite(start):
        return "Give one finite number."
    if np.sinh(abs(start)) <= 2 * abs(start):
        return "From there a full step comes nearer to 0. Start farther away."
    return None


def deviance(X: Floats, y: Ints) -> float:
    return LogisticRegression().fit(X, y).summary().deviance


def likelihood_ratio(X: Floats, y: Ints, j: int) -> float:
    return deviance(np.delete(X, j, axis=1), y) - deviance(X, y)


def sandwich_errors(X: Floats, y: Ints, eta: Floats) -> Floats:
    Z = with_intercept(X)
    influences = np.linalg.solve(Z.T * (eta * (1 - eta)) @ Z, Z.T * (y - eta))
    return np.linalg.norm(influences, axis=1)


CHECKS = {
    "log_odds_ratio": Function(
        log_odds_ratio,
        cases=TABLES,
        mistakes={
            "The second number is a variance. Take its root.": lambda counts: (
                log_odds_ratio(counts)[0],
                (1 / counts).sum(),
            ),
            "The slope compares x = 1 with x = 0, in that order.": lambda counts: (
                log_odds_ratio(counts[::-1])
            ),
        },
        hint="The slope is a difference of two log-odds; its variance has one term "
        "for each of the four counts.",
    ),
    "mean_loss": Function(
        lambda scores, y: np.logaddexp(0, (1 - 2 * y) * scores).mean(),
        cases=[(size * X[:, 0], y) for X, y in SAMPLES for size in (1, 900)],
        mistakes={
            "The loss must fall as the margin grows: a minus sign is missing.": (
                lambda scores, y: np.logaddexp(0, (2 * y - 1) * scores).mean()
            ),
            "A margin needs the labels −1 and 1; these are 0 and 1.": (
                lambda scores, y: np.logaddexp(0, -y * scores).mean()
            ),
        },
        hint="`np.logaddexp(0, t)` is log(1 + exp(t)), and never overflows.",
    ),
    "bad_start": Property(fault_in_start, mistakes=[0, 2, -1.5, [3, 4]]),
    "likelihood_ratio": Function(
        likelihood_ratio,
        cases=[(X, y, j) for X, y in SAMPLES for j in (0, 1)],
        mistakes={
            "The smaller model has the larger deviance.": lambda X, y, j: (
                -likelihood_ratio(X, y, j)
            ),
            "A deviance already includes the factor 2.": lambda X, y, j: (
                2 * likelihood_ratio(X, y, j)
            ),
        },
        hint="Refit without column j; setting its coefficient to 0 is not enough.",
        atol=1e-6,
    ),
    "population_eta": Function(
        lambda eta, share, prior: expit(logit(eta) - logit(share) + logit(prior)),
        cases=[(rng.uniform(size=5), *pair) for pair in [(0.5, 0.02), (0.3, 0.1)]],
        mistakes={
            "The shift goes the other way: a rarer class must become less likely.": (
                lambda eta, share, prior: expit(
                    logit(eta) + logit(share) - logit(prior)
                )
            ),
            "It is the odds that are multiplied, not the probability.": (
                lambda eta, share, prior: eta * prior / share
            ),
        },
        hint="Work on the log-odds: only the intercept differs between the study and"
        " the population.",
    ),
    "sandwich_errors": Function(
        sandwich_errors,
        cases=[(X, y, expit(X[:, 0] / 2)) for X, y in SAMPLES],
        mistakes={
            "These are variances. Take their roots.": lambda X, y, eta: (
                sandwich_errors(X, y, eta) ** 2
            ),
        },
        hint="X has no column of ones: put one first, with `with_intercept`.",
    ),
}
