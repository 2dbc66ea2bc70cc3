"""The Gaussian density."""

import numpy as np

from classif.arrays import Floats


def log_gaussians(X: Floats, means: Floats, whiteners: Floats) -> Floats:
    """The log density of each Gaussian (rows) at each point of X (columns).

    A whitener is a triangular W with WᵀW = Σ⁻¹, so ‖W(x − μ)‖² is the exponent's
    quadratic form, and the product of its diagonal is 1/√det Σ.
    """
    white = whiteners @ deviations(X, means)
    squares = np.einsum("sji,sji->si", white, white)
    log_heights = np.log(whiteners.diagonal(0, 1, 2) / np.sqrt(2 * np.pi)).sum(axis=1)
    return log_heights[:, None] - 0.5 * squares


def deviations(X: Floats, means: Floats) -> Floats:
    """x − μ for every mean and point, indexed by (mean, input, point)."""
    return np.ascontiguousarray(X.T) - means[:, :, None]
