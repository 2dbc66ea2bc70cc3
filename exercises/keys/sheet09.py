"""Sheet 9: kernels and neural networks."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from classif.arrays import Floats, Ints
from classif.kernels import Kernel
from classif.practice import Function, Property

rng = np.random.default_rng(9)
GRAMS = [Kernel().gram(rng.normal(size=(n, 2))) for n in (5, 12)]
SIGNS = [np.resize([1.0, -1.0, -1.0], len(G)) for G in GRAMS]
SHAPES = [(2,), (2, 3), (3,), (3, 3), (3,), (3,)]


def fault_in_features(min_features: Callable[[Ints, int], ArrayLike]) -> str | None:
    for x, M in (np.array([2, 1, 4]), 4), (np.array([7, 3, 3, 1, 5]), 9):
        H = np.asarray(min_features(x.copy(), M), dtype=float)
        if H.ndim != 2 or len(H) != len(x):
            return "Return a matrix, with a row for each entry of x."
        if not np.allclose(H @ H.T, np.minimum.outer(x, x)):
            return (
                f"For x = {x.tolist()}, the rows' inner products are not the minima. "
                "Unlike R's 1:M, np.arange(M) runs from 0 to M − 1."
            )
    return None


def fault_in_witness(answer: ArrayLike) -> str | None:
    x = np.asarray(answer, dtype=float)
    if x.ndim != 1 or not 0 < len(x) <= 100:
        return "Give a list of at most 100 numbers."
    if np.linalg.eigvalsh(np.exp(-((x[:, None] - x) ** 4))).min() > -1e-12:
        return "Their matrix has no negative eigenvalue. Try three, fairly close."
    return None


def centroid_score(G: Floats, y: Floats, similarities: Floats) -> Floats:
    red, blue = (y == 1) / np.sum(y == 1), (y == -1) / np.sum(y == -1)
    return similarities @ (red - blue) + (blue @ G @ blue - red @ G @ red) / 2


def left_out_residuals(G: Floats, y: Floats, rho: float) -> Floats:
    inverse = np.linalg.inv(G + rho * np.eye(len(y)))
    return inverse @ y / np.diag(inverse)


def fault_in_xor(answer: Any) -> str | None:
    shapes = [np.shape(part) for part in answer] if np.iterable(answer) else []
    if shapes != [(2, 2), (2,), (2,)]:
        return "Give W, b, v: a 2 × 2 matrix and two vectors of length 2."
    W, b, v = map(np.asarray, answer)
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    scores = np.maximum(corners @ W + b, 0) @ v
    if not np.allclose(scores, [0, 1, 1, 0]):
        return f"At {corners.tolist()}, your network gives {scores.round(3).tolist()}."
    return None


def input_gradient(x: Floats, *weights: Floats, mended: str = "both") -> Floats:
    W1, b1, W2, b2, v = weights
    first = np.tanh(x @ W1 + b1)
    second = np.tanh(first @ W2 + b2)
    if mended == "transpose":
        first, second = np.tanh(first), np.tanh(second)
    back = W2.T if mended == "slopes" else W2
    return W1 @ ((1 - first**2) * (back @ ((1 - second**2) * v)))


CHECKS = {
    "min_features": Property(
        fault_in_features,
        mistakes=[
            lambda x, M: np.arange(M) <= x[:, None],
            lambda x, M: np.sqrt(x),
        ],
    ),
    "witness": Property(fault_in_witness, mistakes=[[0, 0.5], [0, 1, 2], []]),
    "centroid_score": Function(
        centroid_score,
        cases=[(G, y, G[:3] ** 2) for G, y in zip(GRAMS, SIGNS, strict=True)],
        mistakes={
            "The squared norms of the two means do not cancel.": lambda G, y, S: (
                centroid_score(0 * G, y, S)
            ),
            "The score must be positive near class +1.": lambda G, y, S: centroid_score(
                G, -y, S
            ),
        },
        hint="R's G[a, a] is G[a][:, a]: with two masks, NumPy takes the diagonal.",
    ),
    "xor_network": Property(
        fault_in_xor, mistakes=[(np.ones((2, 2)), [0, -1], [1, -1]), np.eye(2)]
    ),
    "input_gradient": Function(
        input_gradient,
        cases=[tuple(rng.normal(size=shape) for shape in SHAPES) for _ in range(3)],
        mistakes={
            "One fault is left. Which way does the signal cross W2?": (
                lambda *given: input_gradient(*given, mended="slopes")
            ),
            "One fault is left. At what value is tanh differentiated?": (
                lambda *given: input_gradient(*given, mended="transpose")
            ),
        },
        hint="Go back one layer at a time. The derivative of tanh is 1 − tanh², "
        "taken at that layer's own input.",
    ),
    "left_out_residuals": Function(
        left_out_residuals,
        cases=[(G, y, 0.3) for G, y in zip(GRAMS, SIGNS, strict=True)],
        mistakes={
            "Those are the residuals of the fit to all the points.": lambda G, y, rho: (
                rho * np.linalg.solve(G + rho * np.eye(len(y)), y)
            ),
            "Add rho to the diagonal only.": lambda G, y, rho: left_out_residuals(
                G + rho, y, 0
            ),
        },
        hint="Invert G + ρI once. You need its product with y, and its diagonal.",
    ),
}
