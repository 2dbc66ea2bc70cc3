"""Sheet 10: surrogate losses."""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from scipy.special import expit

from classif.arrays import Floats, with_intercept
from classif.erm import Linear
from classif.losses import Exponential, Hinge, Logistic, Loss
from classif.practice import Function, Property, Value

rng = np.random.default_rng(10)
MARGINS = np.array([-2.0, -0.5, 0.0, 0.3, 1.0, 1.5, 4.0])
LABELS = np.arange(12) % 3 // 2
INPUTS = rng.normal(1, 2, (12, 3))


def fault_in_squared_hinge(answer: Any) -> str | None:
    shortfall = np.maximum(0, 1 - MARGINS)
    for name, expected, hint in [
        ("value", shortfall**2, "It is 0 for a margin above 1: use `np.maximum`."),
        ("derivative", -2 * shortfall, "Mind the chain rule, and margins above 1."),
    ]:
        result = getattr(answer(), name)(MARGINS.copy())
        if np.shape(result) != MARGINS.shape:
            return f"`{name}` must return one number for each margin."
        if not np.allclose(result, expected):
            return f"`{name}` is wrong. {hint}"
    return None


def fault_in_quadratic(answer: Any) -> str | None:
    for d in 1, 2, 4:
        X = np.random.default_rng(d).normal(size=(40, d))
        pairs = combinations_with_replacement(with_intercept(X).T, 2)
        monomials = np.column_stack([a * b for a, b in pairs])
        features, count = np.asarray(answer().features(X)), monomials.shape[1] - 1
        if features.shape != (40, count):
            return (
                f"For 40 rows and d = {d}, the shape should be (40, {count}), "
                f"not {features.shape}. Count the inputs, their squares and products."
            )
        own = with_intercept(features)
        if not np.allclose(own @ np.linalg.lstsq(own, monomials)[0], monomials):
            return f"For d = {d}, your columns miss some polynomial of degree 2."
    return None


class OnlySquares(Linear):
    """The inputs and their squares, without the products."""

    def features(self, X: Floats) -> Floats:
        """Two columns for each input."""
        return np.hstack([X, X**2])


def probability(loss: Loss, scores: Floats) -> Floats:
    return 1 / (1 + loss.derivative(scores) / loss.derivative(-scores))


CHECKS = {
    "consistent": Value(
        [1, 3, 5],
        mistakes={
            "A negative slope on each side of 0 is not enough.": [1, 3, 4, 5],
            "The slope at 0 must be strictly negative.": [1, 2, 3, 5],
            "A consistent loss may rise again, away from 0.": [3, 5],
        },
        hint="Compute the slope of each loss on the two sides of 0.",
    ),
    "SquaredHinge": Property(fault_in_squared_hinge, mistakes=[Hinge]),
    "probability": Function(
        probability,
        cases=[(Exponential(), MARGINS), (Logistic(), MARGINS)],
        mistakes={
            "That is the probability of the label −1.": lambda loss, scores: (
                probability(loss, -scores)
            ),
            "That suits the logistic loss only: use `loss.derivative`.": (
                lambda loss, scores: expit(scores)
            ),
        },
        hint="Set the derivative of the conditional risk to zero, and solve for η.",
    ),
    "Quadratic": Property(fault_in_quadratic, mistakes=[Linear, OnlySquares]),
    "turning_point": Value(
        100,
        mistakes={"That is where E[XY] vanishes; the covariance also needs E[X].": 99},
        hint="Find the z at which the covariance is zero.",
    ),
    "first_lambda": Function(
        lambda X, y: np.abs((y - y.mean()) @ X).max() / len(y),
        cases=[(INPUTS, LABELS), (-INPUTS, LABELS)],
        mistakes={
            "The loss is a mean, not a sum.": lambda X, y: np.abs(
                (y - y.mean()) @ X
            ).max(),
            "The intercept is fitted, so the probability is not ½.": lambda X, y: (
                np.abs((y - 0.5) @ X).max() / len(y)
            ),
        },
        hint="Take the largest derivative in absolute value.",
    ),
}
