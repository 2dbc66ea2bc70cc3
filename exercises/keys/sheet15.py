"""Sheet 15: why a fitted classifier generalises."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from classif.arrays import Floats, Ints
from classif.kernels import Kernel
from classif.practice import Function, Property, Value

rng = np.random.default_rng(15)
CLASSES = [(rng.choice([-1, 1], size=shape),) for shape in [(3, 4), (7, 5), (2, 6)]]
SCORES = [
    (rng.normal(size=n), Kernel().gram(rng.normal(size=(n, 2))), rho)
    for n, rho in [(4, 0.5), (7, 2.0)]
]


def all_signs(n: int) -> Ints:
    return np.array(list(itertools.product([-1, 1], repeat=n)))


def agreements(labellings: Ints) -> Floats:
    """A row for each vector of signs, and a column for each labelling."""
    n = labellings.shape[1]
    return all_signs(n) @ labellings.T / n


def rows_needed(V: int, epsilon: float, factor: float = np.e) -> int:
    sizes = np.arange(3 * V, 20_000)
    return int(sizes[2 * V * np.log(factor * sizes / V) / sizes <= epsilon**2][0])


def fault_in_frequency(answer: Callable[[Ints], Any]) -> str | None:
    if not callable(answer):
        return "Give `check` the function itself, without calling it."
    for signs in [*all_signs(1), *all_signs(3), *all_signs(8)[::37]]:
        theta = answer(signs.copy())
        if theta is None or np.ndim(theta) != 0:
            return "Return one number, theta."
        margins = signs * np.sin(theta * 2.0 ** np.arange(len(signs)))
        if not (margins > -1e-9).all():
            return (
                f"For the signs {signs.tolist()}, a sine has the wrong sign. Which "
                "first binary digit of u makes sin(2πu) negative?"
            )
        if not (margins > 1e-9).all():
            return (
                f"For the signs {signs.tolist()}, a sine is 0 up to rounding. One "
                "more binary digit would move it away."
            )
    return None


def binary_angle(digits: Ints) -> float:
    return float(2 * np.pi * digits @ 0.5 ** np.arange(1, len(digits) + 1))


CHECKS = {
    "on_three_points": Value(
        11 / 12,
        mistakes={
            "The missing labelling still agrees in part with some interval.": 7 / 8,
            "An agreement counts −1 for a wrong sign, and not 0.": 23 / 24,
            "That is the value for thresholds. Intervals make more labellings.": 2 / 3,
        },
        hint="List the eight vectors of signs, and the best agreement for each.",
        atol=1e-3,
    ),
    "rademacher": Function(
        lambda labellings: agreements(labellings).max(axis=1).mean(),
        cases=CLASSES,
        mistakes={
            "The definition has no absolute value.": lambda labellings: (
                np.abs(agreements(labellings)).max(axis=1).mean()
            ),
            "Take the best labelling for each vector of signs, then the mean.": (
                lambda labellings: agreements(labellings).mean(axis=0).max()
            ),
            "Divide by n, the number of columns.": lambda labellings: (
                agreements(labellings).max(axis=1).mean() * labellings.shape[1]
            ),
        },
        hint="With a vector of signs in each row of S, look at `S @ labellings.T`.",
    ),
    "left_out": Function(
        lambda n, delta: ((1 - 1 / n) ** n, np.sqrt(np.log(2 / delta) / (2 * n))),
        cases=[(5, 0.1), (200, 0.05)],
        mistakes={
            "The deviation has two sides.": lambda n, delta: (
                (1 - 1 / n) ** n,
                np.sqrt(np.log(1 / delta) / (2 * n)),
            ),
            "1/e is the limit of the mean. Give its value at n.": lambda n, delta: (
                1 / np.e,
                np.sqrt(np.log(2 / delta) / (2 * n)),
            ),
        },
        hint="Return the pair (mean, t). By how much can one draw change the share?",
    ),
    "rectangles": Value(
        (4, 386),
        mistakes={
            "The corners of a square are not shattered, but try a diamond.": (3, 176),
            "Sauer's sum starts at j = 0.": (4, 385),
            "Add the binomial coefficients from 0 up to the dimension.": (4, 210),
        },
        hint="Give a pair. How many points does it take to pin a rectangle's sides?",
    ),
    "rows_needed": Function(
        rows_needed,
        cases=[(1, 0.5), (3, 0.3), (10, 0.2)],
        mistakes={
            "The logarithm is that of e·n/V.": lambda V, epsilon: rows_needed(
                V, epsilon, factor=1
            ),
        },
        hint="Start at n = V, and add 1 while √(2V·log(en/V)/n) exceeds epsilon.",
    ),
    "frequency": Property(
        fault_in_frequency,
        mistakes=[
            lambda signs: binary_angle(signs < 0),
            lambda signs: binary_angle(np.append(signs > 0, 1)),
            lambda signs: signs,
            1.0,
        ],
    ),
    "middle_term": Function(
        lambda a, G, rho: 2 * np.sqrt(a @ G @ a / len(a)) / rho,
        cases=SCORES,
        mistakes={
            "aᵀGa is the square of the norm.": lambda a, G, rho: (
                2 * (a @ G @ a) / (rho * np.sqrt(len(a)))
            ),
            "The norm of f is not that of its coefficients: it involves G.": (
                lambda a, G, rho: 2 * np.sqrt(a @ a / len(a)) / rho
            ),
        },
        hint="B is the norm of f in the RKHS, and a Gaussian kernel has D = 1.",
    ),
}
