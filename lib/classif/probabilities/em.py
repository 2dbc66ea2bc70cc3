"""The EM algorithm for a mixture of Gaussians.

`scale` holds a typical size for each column. Distances and the floor on variances
are measured in it, so that neither depends on the columns' units.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from classif._numerics import inverse_roots
from classif.arrays import Floats
from classif.probabilities.gaussian import deviations, log_gaussians

#: No component's variance, in any direction, is below this many squared scales.
VARIANCE_FLOOR = 1e-6


class Components(NamedTuple):
    """The parameters of a mixture, with shapes (m,), (m, d) and (m, d, d)."""

    weights: Floats
    means: Floats
    covariances: Floats


def e_step(X: Floats, mixture: Components) -> tuple[Floats, Floats]:
    """Each component's responsibility for each point, and each point's log density."""
    weights, means, covariances = mixture
    log_joint = log_gaussians(X, means, inverse_roots(covariances))
    log_joint += np.log(weights)[:, None]
    # Dividing by the largest term keeps the sum from underflowing.
    largest = log_joint.max(axis=0)
    joint = np.exp(log_joint - largest)
    total = joint.sum(axis=0)
    return joint / total, largest + np.log(total)


def m_step(X: Floats, responsibilities: Floats) -> Components:
    """Each component's weight, and its weighted mean and covariance."""
    responsibilities = responsibilities + 1e-100  # An empty component is not 0/0.
    counts = responsibilities.sum(axis=1)
    shares = responsibilities / counts[:, None]
    means = shares @ X
    residuals = deviations(X, means)
    covariances = (shares[:, None] * residuals) @ residuals.mT
    return Components(counts / len(X), means, covariances)


def constrain(mixture: Components, covariance_type: str, scale: Floats) -> Components:
    """The likeliest covariances of the given type that respect the floor.

    Raising the small eigenvalues is the exact constrained maximum, so EM still
    climbs. Adding a constant to the diagonal would not guarantee that.
    """
    weights, means, covariances = mixture
    identity, units = np.eye(len(scale)), np.outer(scale, scale)
    if covariance_type == "tied":
        covariances = np.tensordot(weights, covariances, axes=1)[None]
    elif covariance_type == "diag":
        covariances = covariances * identity
    elif covariance_type == "spherical":
        covariances = covariances.diagonal(0, 1, 2).mean(1)[:, None, None] * identity
    variances, axes = np.linalg.eigh(covariances / units)
    shortfall = np.maximum(VARIANCE_FLOOR - variances, 0)
    covariances = covariances + (axes * shortfall[:, None]) @ axes.mT * units
    shape = mixture.covariances.shape
    return Components(weights, means, np.broadcast_to(covariances, shape).copy())


def climb(
    X: Floats, mixture: Components, covariance_type: str, scale: Floats
) -> Iterator[tuple[Components, float]]:
    """The start and then each iterate of EM, with its log-likelihood, without end."""
    while True:
        responsibilities, log_densities = e_step(X, mixture)
        yield mixture, float(log_densities.sum())
        mixture = constrain(m_step(X, responsibilities), covariance_type, scale)


def spread_start(
    X: Floats, n_components: int, scale: Floats, rng: np.random.Generator
) -> Components:
    """Equal components on rows that are far apart (the seeding of k-means++).

    Each row is drawn in proportion to its squared distance from those before it.
    """
    rows, squares = [], np.full(len(X), np.inf)
    for _ in range(n_components):
        total = squares.sum()
        chances = squares / total if 0 < total < np.inf else None
        rows.append(rng.choice(len(X), p=chances))
        squares = np.minimum(squares, (((X - X[rows[-1]]) / scale) ** 2).mean(axis=1))
    covariance = max(squares.mean(), VARIANCE_FLOOR) * np.diag(scale**2)
    weights = np.full(n_components, 1 / n_components)
    return Components(weights, X[rows], np.tile(covariance, (n_components, 1, 1)))
