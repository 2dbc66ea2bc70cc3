"""Sheet 14: probabilities, sets and shift."""

import numpy as np
from scipy.special import expit, logit, softmax

from classif.arrays import Floats, Ints
from classif.calibration.conformal import conformal_threshold
from classif.practice import Function, Value

rng = np.random.default_rng(14)
PROBA = rng.dirichlet([1, 1, 1], size=40)
LABELS = rng.permutation(np.repeat([0, 1, 2], [22, 16, 2]))


def class_thresholds(proba: Floats, y: Ints, coverage: float) -> list[float]:
    return [conformal_threshold(proba[y == c, c], coverage) for c in np.unique(y)]


def shift_weights(q: Floats, n_new: int) -> tuple[Floats, float]:
    w = np.exp(logit(q)) * len(q) / n_new
    return w, len(w) / np.mean((w / w.mean()) ** 2)


CHECKS = {
    "best_forecast": Function(
        lambda eta, a: expit(logit(eta) / (a - 1)),
        cases=[(np.array([0.1, 0.5, 0.7]), a) for a in (1.5, 2, 4)],
        mistakes={
            "The truth is best for one power only.": lambda eta, a: eta,
            "Differentiating lowers the power to a − 1.": lambda eta, a: expit(
                logit(eta) / a
            ),
        },
        hint="Set the derivative of η(1 − p)ᵃ + (1 − η)pᵃ to 0; solve for the odds.",
    ),
    "pooled": Value(
        [1 / 4, 2 / 5, 2 / 5, 2 / 5, 1],
        mistakes={
            "After a merger, look back again.": [1 / 4, 1 / 2, 3 / 8, 3 / 8, 1],
            "Weight each score by its count.": [1 / 4, 1 / 2, 7 / 12, 7 / 12, 1],
        },
        hint="Give five numbers. A block's value is its proportion of positives.",
        atol=1e-3,
    ),
    "tempered": Function(
        lambda proba, T: softmax(np.log(proba) / T, axis=1),
        cases=[(PROBA[:n], T) for n, T in [(3, 2), (5, 0.5)]],
        mistakes={
            "Each row must sum to 1.": lambda proba, T: proba ** (1 / T),
            "The power is 1/T.": lambda proba, T: softmax(np.log(proba) * T, axis=1),
        },
        hint="Divide by the rows' sums, with `axis=1, keepdims=True`.",
    ),
    "restored": Function(
        lambda p, s: expit(logit(p) + np.log(s)),
        cases=[(np.array([0.1, 0.5, 0.9]), s) for s in (0.01, 0.4)],
        mistakes={
            "It is the odds that are multiplied by s.": lambda p, s: s * p,
            "The log has too many clicks, so the truth is below p.": lambda p, s: expit(
                logit(p) - np.log(s)
            ),
        },
        hint="Write the odds of a click among the visits that are logged.",
    ),
    "class_thresholds": Function(
        class_thresholds,
        cases=[(PROBA, LABELS, coverage) for coverage in (0.6, 0.8, 0.9)]
        + [(np.c_[PROBA[:, 0], 1 - PROBA[:, 0]], LABELS % 2, 0.7)],
        mistakes={
            "Count the new pair too: the rank is ⌈coverage·(m + 1)⌉, from the top.": (
                lambda proba, y, coverage: [
                    np.quantile(proba[y == c, c], 1 - coverage) for c in np.unique(y)
                ]
            ),
            "Use only the observations of class c.": lambda proba, y, coverage: [
                conformal_threshold(column, coverage) for column in proba.T
            ],
        },
        hint="Sort `proba[y == c, c]` from the largest down; rank r has index r − 1.",
    ),
    "shift_weights": Function(
        shift_weights,
        cases=[(PROBA[:, 0], 10), (PROBA[:7, 1], 30)],
        mistakes={
            "The odds also hold the ratio of the two samples' sizes.": (
                lambda q, n_new: shift_weights(q, len(q))
            ),
        },
        hint="Return a vector and a number. Neither needs the labels Y.",
    ),
}
