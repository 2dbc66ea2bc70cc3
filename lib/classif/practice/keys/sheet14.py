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
    return [conformal_threshold(proba[y == c, c], coverage) for c in range(3)]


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
            "Weight each score by its rows.": [1 / 4, 1 / 2, 7 / 12, 7 / 12, 1],
        },
        hint="Give five numbers. A block's value is its positives over its rows.",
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
    "reported": Value(
        0.97,
        mistakes={
            "That is the truth. Where is a held-out positive's nearest row?": 0.5,
            "The positives are all found, but are the negatives?": 1,
        },
        hint="Work out each class apart. A negative has no copy; what is nearest?",
        atol=0.01,
    ),
    "true_value": Value(
        0.5,
        mistakes={"Balanced accuracy gives the two classes equal weight.": 0.905},
        hint="On new rows the prediction is independent of the label.",
        atol=0.01,
    ),
    "class_thresholds": Function(
        class_thresholds,
        cases=[(PROBA, LABELS, coverage) for coverage in (0.6, 0.8, 0.9)],
        mistakes={
            "Count the new row too: the rank is ⌈coverage·(m + 1)⌉, from the top.": (
                lambda proba, y, coverage: [
                    np.quantile(proba[y == c, c], 1 - coverage) for c in range(3)
                ]
            ),
            "Use only the rows whose label is c.": lambda proba, y, coverage: [
                conformal_threshold(column, coverage) for column in proba.T
            ],
        },
        hint="Sort `proba[y == c, c]` from the largest down; rank r has index r − 1.",
    ),
    "corrected_share": Function(
        lambda q, tpr, fpr: np.clip((q - fpr) / (tpr - fpr), 0, 1),
        cases=[(0.3, 0.8, 0.1), (0.5, 0.9, 0.4), (0.05, 0.8, 0.1), (0.9, 0.7, 0.2)],
        mistakes={
            "Keep the result between 0 and 1, with `np.clip`.": lambda q, tpr, fpr: (
                (q - fpr) / (tpr - fpr)
            ),
        },
        hint="The alarms are the positives that are found, plus the false alarms.",
    ),
}
