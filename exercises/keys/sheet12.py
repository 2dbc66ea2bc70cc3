"""Sheet 12: case studies."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binom, norm

from classif.arrays import Floats, Ints
from classif.practice import Function, Property

rng = np.random.default_rng(12)
Z_975, Z_80 = norm.ppf([0.975, 0.8])
# The sum of the two quantiles, as it is read from tables.
TABULATED = [a + b for a in (Z_975, 1.96) for b in (Z_80, 0.84, 0.842, 0.8416)]


def p_range(a: int, b: int, sides: int = 2) -> tuple[float, float]:
    both = np.arange(min(a, b) + 1)
    p = np.minimum(1, sides * binom.cdf(min(a, b) - both, a + b - 2 * both, 0.5))
    return p.min(), p.max()


def messages_needed(gap: float, q: float, z: float = Z_975 + Z_80) -> float:
    return np.ceil(z**2 * (q - gap**2) / gap**2)


def fault_in_splits(mended: Callable[[Ints, list], list]) -> str | None:
    y = np.array([0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0])
    halves = np.arange(6), np.arange(6, 12)
    splits = [halves, halves[::-1]]
    answer = list(mended(y.copy(), [(a.copy(), b.copy()) for a, b in splits]))
    if len(answer) != len(splits):
        return "Return one pair (fit, held) for each pair that you are given."
    for (fit, held), (new_fit, new_held) in zip(splits, answer, strict=True):
        if sorted(new_held) != sorted(held):
            return "Leave the held-out rows as they are: they stand for new mail."
        if set(new_fit) != set(fit):
            return "Fit on all the rows of the split's own training part, and no other."
        if np.mean(y[new_fit]) != 0.5:
            return "The training part must hold as many spams as ordinary messages."
    return None


def safe_cut(scores: Floats, level: float, delta: float, shift: int = 0) -> float:
    m = len(scores)
    rank = np.sum(binom.cdf(np.arange(m), m, level) <= delta)
    return np.sort(scores)[m - rank - shift] if rank else np.inf


def spam_share(flagged: ArrayLike, fpr: float, tpr: float) -> Floats:
    return (np.asarray(flagged) - fpr) / (tpr - fpr)


def corrected_error(gaps: Floats, ratio: float, ddof: int = 1) -> float:
    return np.sqrt((1 / len(gaps) + ratio) * gaps.var(ddof=ddof))


CHECKS = {
    "p_range": Function(
        p_range,
        cases=[(60, 45), (10, 22), (30, 27)],
        mistakes={"The test is two-sided.": lambda a, b: p_range(a, b, sides=1)},
        hint="If both fail on c messages, the disagreements are a − c and b − c.",
    ),
    "messages_needed": Function(
        messages_needed,
        cases=[(0.01, 0.04), (0.05, 0.1), (0.03, 0.3)],
        mistakes={
            "A two-sided test at 5% leaves 2.5% in each tail.": lambda gap, q: (
                messages_needed(gap, q, norm.ppf(0.95) + Z_80)
            ),
            "The variance of one difference is q − Δ².": lambda gap, q: messages_needed(
                gap, q + gap**2
            ),
            "Round up, with `np.ceil`.": lambda gap, q: (
                (Z_975 + Z_80) ** 2 * (q - gap**2) / gap**2
            ),
        },
        hint="Take the bound of question 1, with `norm.ppf` for z, and round it up.",
        also=[partial(messages_needed, z=z) for z in TABULATED],
    ),
    "spam_share": Function(
        lambda *rates: np.clip(spam_share(*rates), 0, 1),
        cases=[(0.3, 0.02, 0.8), (0.1, 0.05, 0.6), (0.01, 0.02, 0.8), (0.9, 0.1, 0.8)],
        mistakes={"A share must lie between 0 and 1.": spam_share},
        hint="Flagged messages are false positives or detected spams.",
    ),
    "mended": Property(
        fault_in_splits,
        mistakes=[
            lambda y, splits: splits,
            lambda y, splits: [(np.r_[a, 2, 7, 2, 7], b) for a, b in splits],
            lambda y, splits: [(a, np.r_[b, b]) for a, b in splits],
        ],
    ),
    "corrected_error": Function(
        corrected_error,
        cases=[(rng.normal(size=5), 0.25), (rng.normal(size=12), 0.5)],
        mistakes={
            "Divide the sum of squares by S − 1, as R's `var` does.": (
                lambda gaps, ratio: corrected_error(gaps, ratio, ddof=0)
            ),
            "That is the standard error for independent splits.": (
                lambda gaps, ratio: corrected_error(gaps, 0)
            ),
        },
        hint="Multiply the variance of the gaps by 1/S + m/n before you take the root.",
    ),
    "safe_cut": Function(
        safe_cut,
        cases=[(rng.normal(size=m), 0.1, 0.05) for m in (29, 100, 400, 28)],
        mistakes={
            "One rank too low: a score equal to the threshold is kept.": (
                lambda scores, level, delta: safe_cut(scores, level, delta, shift=1)
            ),
            "The plain quantile fails about half the time.": (
                lambda scores, level, delta: float(np.quantile(scores, 1 - level))
            ),
        },
        hint="Take the largest r with binom.cdf(r − 1, m, level) ≤ delta.",
    ),
}
