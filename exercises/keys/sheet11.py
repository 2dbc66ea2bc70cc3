"""Sheet 11: imbalanced and multiclass problems."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from classif.arrays import Floats, Ints
from classif.metrics import auc, roc_curve
from classif.practice import Function, Property, Value

rng = np.random.default_rng(11)
PATIENTS = np.repeat([0, 1], 4)
PROBABILITIES = [rng.dirichlet(np.ones(n_classes), size=12) for n_classes in (3, 4)]
SCORES = [6 * (rng.dirichlet(np.ones(k), size=12) - 1 / k) for k in (3, 4)]


def threshold(w: Floats) -> float:
    return (w[0, 1] - w[0, 0]) / (w[0, 1] + w[1, 0] - np.trace(w))


def fault_in_two_scores(answer: ArrayLike) -> str | None:
    scores = np.asarray(answer, dtype=float)
    if scores.shape != (2, 8):
        return "Give a list of two lists, each with a score for the eight patients."
    if auc(PATIENTS, scores[0]) <= auc(PATIENTS, scores[1]):
        return "The first score must have the larger AUC."
    curves = (roc_curve(PATIENTS, score) for score in scores)
    first, second = (tpr[fpr == 0].max() for fpr, tpr, _ in curves)
    if first >= second:
        return "The second must put more positives above every negative than the first."
    return None


def auc_error(plus: Floats, minus: Floats, tie: float = 0.5, ddof: int = 1) -> float:
    table = np.heaviside(plus[:, None] - minus, tie)
    means = table.mean(axis=0), table.mean(axis=1)
    return np.sqrt(sum(m.var(ddof=ddof) / len(m) for m in means))


def answer_or_pass(eta: Floats, r: float) -> Ints:
    return np.where(eta.max(axis=1) >= 1 - r, eta.argmax(axis=1), -1)


def lee_risk(eta: Floats, f: Floats) -> Floats:
    return ((1 - eta) * (1 + f).clip(min=0)).sum(axis=1)


CHECKS = {
    "threshold": Function(
        threshold,
        cases=[(np.array(w),) for w in ([[0.0, 1], [9, 0]], [[1.0, 4], [20, 6]])],
        mistakes={
            "Right answers have a cost too.": lambda w: w[0, 1] / (w[0, 1] + w[1, 0]),
            "That is 1 − τ. A costly miss must lower the threshold.": lambda w: (
                1 - threshold(w)
            ),
        },
        hint="The row of `w` is the label, and the column is the answer.",
    ),
    "corrected": Function(
        lambda q, s: expit(logit(q) + np.log(s)),
        cases=[(rng.uniform(0.05, 0.95, 6), s) for s in (0.05, 0.5)],
        mistakes={
            "That is the map from η to q. Invert it.": lambda q, s: (
                q / (q + s * (1 - q))
            ),
            "It is the odds that are multiplied by s.": lambda q, s: s * q,
        },
        hint="Write the odds among the kept rows in terms of η and s, then solve for"
        " η.",
    ),
    "her_threshold": Value(
        1 / 172,
        mistakes={
            "Those are the odds. Turn them into a probability.": 1 / 171,
            "It is the odds that are multiplied by s.": 1 / 190,
        },
        hint="Which η corresponds to q = 0.1?",
        atol=1e-5,
    ),
    "two_scores": Property(
        fault_in_two_scores,
        mistakes=[[list(range(8)), list(range(8))], [list(range(8)), [0] * 8]],
    ),
    "auc_error": Function(
        auc_error,
        cases=[(1.0 * rng.poisson(4, n), 1.0 * rng.poisson(3, 15)) for n in (6, 20)],
        mistakes={
            "A tie counts ½.": lambda plus, minus: auc_error(plus, minus, tie=0),
            "R's `var` divides by n − 1: use `ddof=1`.": lambda plus, minus: auc_error(
                plus, minus, ddof=0
            ),
            "That is the variance. Take its root.": lambda plus, minus: (
                auc_error(plus, minus) ** 2
            ),
        },
        hint="`plus[:, None] > minus` has a row for each positive.",
    ),
    "answer_or_pass": Function(
        answer_or_pass,
        cases=[
            *zip(PROBABILITIES, (0.4, 0.55), strict=True),
            (np.array([[0.25, 0.75], [0.5, 0.5]]), 0.25),
        ],
        mistakes={
            "Compare r with the probability of an error.": lambda eta, r: (
                answer_or_pass(eta, 1 - r)
            ),
            "When the two costs are equal, answer.": lambda eta, r: answer_or_pass(
                eta, r - 1e-12
            ),
        },
        hint="Answering costs 1 − max η in each row, and passing costs r.",
    ),
    "lee_excess": Function(
        lambda eta, f: lee_risk(eta, f) - eta.shape[1] * (1 - eta.max(axis=1)),
        cases=list(zip(PROBABILITIES, SCORES, strict=True)),
        mistakes={"That is L(f). Subtract its least value.": lee_risk},
        hint="The positive part is `np.maximum(0, z)`, and K is `eta.shape[1]`.",
    ),
}
