"""Sheet 1: supervised learning."""

import numpy as np
from numpy.typing import ArrayLike

from classif import LeastSquares
from classif.arrays import Floats, Ints
from classif.practice import Function, Property, Value

rng = np.random.default_rng(1)
SAMPLES = [
    (rng.normal(1, 2, (n, d)), np.arange(n) % 3 // 2) for n, d in [(9, 2), (20, 3)]
]


def centroid_line(X: Floats, y: Ints) -> tuple[float, Floats]:
    blue, red = X[y == 0].mean(axis=0), X[y == 1].mean(axis=0)
    return (blue @ blue - red @ red) / 2, red - blue


def fault_in_red_points(answer: ArrayLike) -> str | None:
    red = np.asarray(answer, dtype=float)
    if red.ndim != 1 or red.size == 0:
        return "Give a list of numbers, one for each red point."
    if not (red > 0).all():
        return "Every red point must be positive, so that 0 separates the classes."
    X = np.append([-3, -2, -1], red)[:, None]
    y = X[:, 0] > 0
    if (LeastSquares().fit(X, y).predict(X) == y).all():
        return "Least squares makes no error here. Which points have most leverage?"
    return None


CHECKS = {
    "standardise": Function(
        lambda X: (X - X.mean(axis=0)) / X.std(axis=0, ddof=1),
        cases=[(X,) for X, _ in SAMPLES],
        mistakes={
            "Each column has its own mean and deviation: use `axis=0`.": lambda X: (
                (X - X.mean()) / X.std(ddof=1)
            ),
        },
        hint="Each column has its own mean and deviation: give both `axis=0`. R's "
        "`sd` divides by n − 1: give `std` `ddof=1`.",
        loops=False,
    ),
    "nearest_row": Function(
        lambda X, x: ((X - x) ** 2).sum(axis=1).argmin(),
        cases=[(X, rng.normal(size=X.shape[1])) for X, _ in 4 * SAMPLES]
        + [(np.array([[3.0, 0], [2, 2], [5, 1]]), np.zeros(2))],
        mistakes={
            "That is the least distance. `argmin` gives its index.": lambda X, x: (
                np.linalg.norm(X - x, axis=1).min()
            ),
            "Square the differences: their absolute values give another distance.": (
                lambda X, x: np.abs(X - x).sum(axis=1).argmin()
            ),
        },
        hint="Square the differences, then sum along each row, with `axis=1`.",
        loops=False,
    ),
    "compared_shape": Value(
        (200, 200),
        mistakes={
            "That is the shape of `fitted` alone.": (200, 1),
            "That is the shape of `y_train` alone, and `fitted` is a column.": (200,),
        },
        hint="Try it on a column of three numbers and a vector of three.",
    ),
    "line_error": Function(
        lambda theta, X, y: np.mean((theta[0] + X @ theta[1:] > 0.5) != y),
        cases=[(rng.normal(0, 0.3, X.shape[1] + 1), X, y) for X, y in 4 * SAMPLES],
        mistakes={
            "A column is still compared with a vector.": lambda theta, X, y: np.mean(
                (theta[0] + X @ theta[1:, None] > 0.5) != y
            ),
            "With labels 0 and 1, the threshold is ½.": lambda theta, X, y: np.mean(
                (theta[0] + X @ theta[1:] > 0) != y
            ),
        },
        hint="The intercept is `theta[0]`, and the slopes are `theta[1:]`.",
    ),
    "centroid_line": Function(
        centroid_line,
        cases=SAMPLES,
        mistakes={
            "The score must be positive on the side of class 1.": lambda X, y: (
                centroid_line(X, 1 - y)
            ),
            "The line is right. Halve both parts to scale it as asked.": lambda X, y: (
                centroid_line(X, y)[0] * 2,
                centroid_line(X, y)[1] * 2,
            ),
        },
        hint="The score vanishes midway between the two means.",
    ),
    "red_points": Property(fault_in_red_points, mistakes=[[1, 2, 3], [-2.5, 1, 2]]),
    "with_square": Function(
        lambda X: np.hstack([X, X**2]),
        cases=[(X[:, :1],) for X, _ in SAMPLES],
        mistakes={"Keep x as the first column.": lambda X: X**2},
        hint="`np.column_stack` puts columns side by side.",
    ),
}
