"""Sheet 5: mixtures and discriminant analysis."""

import numpy as np
from scipy.special import ndtr, softmax

from classif.arrays import Floats, Ints
from classif.practice import Function, Value

rng = np.random.default_rng(5)
PROBABILITIES = [rng.dirichlet(np.ones(K), 12) for K in (2, 3)]
PRIORS = [rng.dirichlet(4 * np.ones(K), 2) for K in (2, 3)]
SAMPLES = [
    (rng.normal(size=(n, d)), np.arange(n) % 3 // 2) for n, d in [(9, 2), (20, 3)]
]
PIXELS = [1.0 * (rng.random((8, d)) < 0.4) for d in (5, 3000)]


def with_priors(proba: Floats, old: Floats, new: Floats) -> Floats:
    return softmax(np.log(proba * new / old), axis=1)


def estimate_priors(proba: Floats, old: Floats, n_steps: int) -> Floats:
    new = old
    for _ in range(n_steps):
        new = with_priors(proba, old, new).mean(axis=0)
    return new


def copies_risk(copies: float, distance: float, prior: float) -> float:
    cut = distance / 2 + np.log((1 - prior) / prior) / (copies * distance)
    return (1 - prior) * ndtr(-cut) + prior * ndtr(cut - distance)


def fisher_ratio(v: Floats, X: Floats, y: Ints) -> float:
    blue, red = X[y == 0] @ v, X[y == 1] @ v
    scatter = len(blue) * blue.var() + len(red) * red.var()
    return (red.mean() - blue.mean()) ** 2 / scatter


def pixel_e_step(X: Floats, weights: Floats, q: Floats) -> Floats:
    return softmax(np.log(weights) + X @ np.log(q).T + (1 - X) @ np.log1p(-q).T, axis=1)


def pixel_m_step(X: Floats, r: Floats, floor: float = 0.01) -> tuple[Floats, Floats]:
    return r.mean(axis=0), np.clip((X.T @ r / r.sum(axis=0)).T, floor, 1 - floor)


CHECKS = {
    "with_priors": Function(
        with_priors,
        cases=[(p, *priors) for p, priors in zip(PROBABILITIES, PRIORS, strict=True)],
        mistakes={
            "Each row must sum to 1 again.": lambda p, old, new: p * new / old,
            "The old priors are still inside `proba`: divide them out.": (
                lambda p, old, new: with_priors(p, np.ones(len(old)), new)
            ),
        },
        hint="Sum along the rows with `axis=1, keepdims=True`.",
    ),
    "copies_risk": Function(
        copies_risk,
        cases=[(1, 1.5, 0.1), (4, 1.5, 0.1), (3, 0.7, 0.8)],
        mistakes={
            "That is the Bayes risk. The copies multiply the likelihood's term.": (
                lambda copies, distance, prior: copies_risk(1, distance, prior)
            ),
        },
        hint="Weigh the probability of error in each class by that class's prior.",
    ),
    "fisher_ratio": Function(
        fisher_ratio,
        cases=[(rng.normal(size=X.shape[1]), X, y) for X, y in SAMPLES],
        mistakes={
            "W is a sum of squares: do not divide it by n − 2.": (
                lambda v, X, y: (len(y) - 2) * fisher_ratio(v, X, y)
            ),
        },
        hint="Project first, with `X @ v`, and centre each class on its own mean.",
    ),
    "qda_radius": Value(
        np.sqrt(2 * np.log(2.045 / 0.545) / (1 / 0.545 - 1 / 2.045)),
        mistakes={
            "In the plane, det(σ²I) is σ⁴.": (
                np.sqrt(np.log(2.045 / 0.545) / (1 / 0.545 - 1 / 2.045))
            ),
            "The two coordinates share E‖X‖², so each variance is half of it.": (
                np.sqrt(2 * np.log(4.09 / 1.09) / (1 / 1.09 - 1 / 4.09))
            ),
        },
        hint="E‖X‖² is the squared mean radius plus the variance of the radius.",
        atol=2e-3,
    ),
    "pixel_e_step": Function(
        pixel_e_step,
        cases=[
            (X, np.array([0.2, 0.3, 0.5]), rng.uniform(0.3, 0.5, (3, X.shape[1])))
            for X in PIXELS
        ],
        mistakes={
            "The weights belong in Bayes' formula too.": (
                lambda X, weights, q: pixel_e_step(X, np.ones(len(q)), q)
            ),
            "A pixel that is off is evidence too, through 1 − q.": (
                lambda X, weights, q: softmax(np.log(weights) + X @ np.log(q).T, axis=1)
            ),
        },
        hint="A product over thousands of pixels underflows: add logarithms.",
    ),
    "pixel_m_step": Function(
        pixel_m_step,
        cases=[(PIXELS[0], rng.dirichlet(np.ones(3), 8)), (np.eye(4), np.eye(4))],
        mistakes={
            "Keep q between 0.01 and 0.99.": lambda X, r: pixel_m_step(X, r, floor=0),
        },
        hint="Each row of q is a mean of the rows of X, weighted by a column of r.",
    ),
    "estimate_priors": Function(
        estimate_priors,
        cases=[
            (p, priors[0], n_steps)
            for p, priors in zip(PROBABILITIES, PRIORS, strict=True)
            for n_steps in (1, 5)
        ],
        mistakes={
            "That is the first step only. Repeat it with the new priors.": (
                lambda p, old, n_steps: p.mean(axis=0)
            ),
        },
        hint="Always correct the original `proba`, from `old` to the current priors.",
    ),
}
