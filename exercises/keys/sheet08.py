"""Sheet 8: the perceptron and support vector machines."""

import numpy as np
from numpy.typing import ArrayLike

from classif import SVM
from classif.arrays import Floats, Ints, with_intercept
from classif.practice import Function, Property, Value

rng = np.random.default_rng(8)
SAMPLES = [
    (rng.normal(size=(n, d)) + y[:, None] / 2, y)
    for n, d in [(14, 2), (20, 3)]
    for y in [rng.permutation(np.arange(n) % 2 * 2 - 1)]
]


def fault_in_hard_points(answer: ArrayLike) -> str | None:
    points = np.asarray(answer, dtype=float)
    if points.shape != (4, 3) or (np.abs(points) != 1).any():
        return "Give four rows of three coordinates, each of them 1 or -1."
    if (points @ points.T)[np.triu_indices(4, 1)].tolist() != 6 * [-1]:
        return "The zᵢ are not orthogonal. Remember their constant coordinate."
    return None


def visited(X: Floats, y: Ints, n_passes: int) -> Floats:
    """The perceptron's θ after each visit to an observation."""
    path = [np.zeros(X.shape[1] + 1)]
    for z in np.tile(y[:, None] * with_intercept(X), (n_passes, 1)):
        path.append(path[-1] + z * (z @ path[-1] <= 0))
    return np.array(path[1:])


def leave_one_out(X: Floats, y: Ints, C: float) -> int:
    wrong = 0
    for i in range(len(y)):
        fit = SVM(C, "linear").fit(np.delete(X, i, axis=0), np.delete(y, i))
        wrong += fit.predict(X[[i]])[0] != y[i]
    return wrong


CHECKS = {
    "theta": Value(
        np.array([-1, 1, 1]),
        mistakes={
            "The line is right. Scale it so that the least margin is 1.": np.array(
                [-2, 2, 2]
            ),
            "The score must be positive on the class +1.": np.array([1, -1, -1]),
        },
        hint="Give (β₀, β₁, β₂). Three of the points have a margin of exactly 1.",
    ),
    "alpha": Value(
        np.array([1, 0.5, 0.5, 0]),
        mistakes={
            "Those are the yᵢαᵢ. No αᵢ is negative.": np.array([-1, 0.5, 0.5, 0])
        },
        hint="Solve β = Σ αᵢyᵢxᵢ and Σ αᵢyᵢ = 0, with α = 0 for a margin above 1.",
    ),
    "signed_distance": Function(
        lambda theta, X, y: y * (theta[0] + X @ theta[1:]) / np.linalg.norm(theta[1:]),
        cases=[(rng.normal(size=X.shape[1] + 1), X, y) for X, y in SAMPLES],
        mistakes={
            "The intercept is not part of the norm.": lambda theta, X, y: (
                y * (theta[0] + X @ theta[1:]) / np.linalg.norm(theta)
            ),
            "That is the functional margin. Divide it by ‖β‖.": lambda theta, X, y: (
                y * (theta[0] + X @ theta[1:])
            ),
        },
        hint="It is negative for a misclassified point.",
    ),
    "our_price": Function(
        lambda cost, m, n: cost * m / (2 * n),
        cases=[(3.0, 50, 200), (0.5, 90, 30)],
        mistakes={
            "Her objective has no ½ before ‖β‖².": lambda cost, m, n: cost * m / n,
            "C multiplies a sum, which grows with n.": lambda cost, m, n: cost / 2,
        },
        hint="Write both objectives as a mean loss plus λ‖β‖².",
    ),
    "hard_points": Property(
        fault_in_hard_points,
        mistakes=[np.eye(4, 3), [[1, 1, 1], [-1, -1, -1], [1, -1, 1], [-1, 1, -1]]],
    ),
    "averaged_perceptron": Function(
        lambda X, y, n_passes: visited(X, y, n_passes).mean(axis=0),
        cases=[(X, y, n_passes) for X, y in SAMPLES for n_passes in (1, 4)],
        mistakes={
            "That is the last θ, not the mean.": lambda *args: visited(*args)[-1],
            "Divide the sum by the number of visits.": lambda *args: visited(*args).sum(
                axis=0
            ),
        },
        hint="Count θ after every visit, with or without an update. A margin of 0 "
        "is a mistake.",
    ),
    "loo_errors": Function(
        leave_one_out,
        cases=[(X, y, C) for X, y in SAMPLES for C in (0.5, 5)],
        mistakes={
            "That is the bound. Refit without each of them.": lambda X, y, C: len(
                SVM(C, "linear").fit(X, y).support_
            ),
            "Those are the training errors. Refit without the point.": lambda X, y, C: (
                np.sum(SVM(C, "linear").fit(X, y).predict(X) != y)
            ),
        },
        hint="Return a count. Point i must be absent from the fit that predicts it.",
    ),
}
