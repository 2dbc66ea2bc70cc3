"""Sheet 4: nearest neighbours."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from classif.arrays import Floats, Ints
from classif.practice import Function, Property, Value

rng = np.random.default_rng(4)
SAMPLES = [(rng.normal(size=(n, 2)), rng.integers(2, size=n)) for n in (8, 25, 40)]


def weighted_vote(X: Floats, y: Ints, x: Floats, k: int, power: int = 1) -> float:
    distances = np.linalg.norm(X - x, axis=1)
    rows = distances.argsort()[:k]
    return float(np.average(y[rows], weights=distances[rows] ** -power))


def fault_in_folds(folds_by_patient: Callable[[Ints, int], ArrayLike]) -> str | None:
    patients = np.array([7, 3, 3, 12, 7, 7, 30, 18, 12, 3, 30, 6, 18, 6, 6])
    for n_folds in 2, 3:
        folds = np.asarray(folds_by_patient(patients.copy(), n_folds))
        if folds.shape != patients.shape:
            return "Return a vector, with one fold number for each row."
        if len(set(zip(patients, folds, strict=True))) > len(set(patients)):
            return "A patient is still split between two folds."
        if set(folds) != set(range(n_folds)):
            return (
                "Use every fold from 0 to n_folds − 1, and no other. The patients' "
                "numbers need not be consecutive."
            )
    return None


def condense(X: Floats, y: Ints, one_pass: bool = False) -> list[int]:
    kept = [0]
    while True:
        wrong = np.flatnonzero(y[kept][cdist(X, X[kept]).argmin(axis=1)] != y)
        if one_pass:
            wrong = wrong[wrong > kept[-1]]
        if not wrong.size:
            return kept
        kept.append(int(wrong[0]))


def fault_in_admirers(answer: ArrayLike) -> str | None:
    points = np.asarray(answer, dtype=float)
    if points.shape != (5, 2) or not np.isfinite(points).all():
        return "Give five rows of two coordinates."
    between = cdist(points, points) + np.diag(np.full(5, np.inf))
    failing = between.min(axis=1) <= np.linalg.norm(points, axis=1) * (1 + 1e-9)
    if failing.any():
        return f"Row {failing.argmax()} is as near to another row as to the origin."
    return None


CHECKS = {
    "weighted_vote": Function(
        weighted_vote,
        cases=[(X, y, rng.normal(size=2), k) for X, y in SAMPLES for k in (3, 6)],
        mistakes={
            "Take the root of the squared distances.": lambda X, y, x, k: weighted_vote(
                X, y, x, k, power=2
            ),
            "Every neighbour has the same weight.": lambda X, y, x, k: weighted_vote(
                X, y, x, k, power=0
            ),
        },
        hint="The first k entries are `[:k]`. Divide by the sum of the weights.",
    ),
    "bayes_floor": Function(
        lambda r: (1 - np.sqrt(1 - 2 * r)) / 2,
        cases=[(0.1,), (0.32,), (0.5,)],
        mistakes={
            "That is a lower bound, but not the best one.": lambda r: r / 2,
            "Take the root that lies below ½.": lambda r: (1 + np.sqrt(1 - 2 * r)) / 2,
        },
        hint="Solve r = 2R(1 − R) for R.",
    ),
    "left_out_error": Value(
        1.0,
        mistakes={"That is the risk. Count the voters once a point is left out.": 0.5},
        hint="Leave out a red point. Who wins the vote?",
    ),
    "folds_by_patient": Property(
        fault_in_folds,
        mistakes=[
            lambda patients, V: np.arange(len(patients)) % V,
            lambda patients, V: np.unique(patients, return_inverse=True)[1] % V + 1,
        ],
    ),
    "condense": Function(
        lambda X, y: np.array(condense(X, y)),
        cases=SAMPLES,
        mistakes={
            "A new prototype can spoil an earlier row: start again from row 0.": (
                lambda X, y: condense(X, y, one_pass=True)
            ),
            "Keep the rows in the order in which they were added.": lambda X, y: sorted(
                condense(X, y)
            ),
        },
        hint="At each pass, classify every row by its nearest prototype, and add "
        "only the first row that is wrong.",
    ),
    "admirers": Property(
        fault_in_admirers,
        mistakes=[[[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1]], np.zeros((5, 2))],
    ),
}
