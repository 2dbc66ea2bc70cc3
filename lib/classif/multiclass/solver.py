"""An interior-point method for a ridge penalty plus maxima of affine functions.

Each maximum becomes a variable ξ that must lie above its pieces uₖ. With slacks
sₖ = ξ − uₖ and multipliers pₖ ≥ 0 that sum to 1, the optimum is where

    the gradient of (mean of Σ pₖuₖ) + penalty is zero, and every pₖsₖ is zero.

The method takes Newton steps towards pₖsₖ = μ, keeps p and s positive, and lowers μ.
Once the gradient is zero, the mean of Σ pₖsₖ bounds the distance to the least value.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from classif._numerics import block_hessian, solve_positive
from classif.arrays import Floats

MAX_STEPS = 300
TOLERANCE = 1e-8


def minimise_maxima(
    Z: Floats, offsets: Floats, slopes: Floats, ridge: Floats
) -> Floats:
    """The Θ that minimises meanᵢ Σ_g max_k u[i, g, k] + Σⱼ ridge[j]·‖Θ[j]‖².

    Here u[i, g, k] = offsets[k] + slopes[i, g, k]·(Θᵀzᵢ), and the minimum is above 0.
    """
    theta = np.zeros((Z.shape[1], slopes.shape[3]))
    p = np.full(slopes.shape[:3], 1 / len(offsets))
    s = np.broadcast_to(offsets.max() + 1 - offsets, p.shape)
    gradient_left, length = 1.0, 0.5
    for _ in range(MAX_STEPS):
        pieces = offsets + np.einsum("igkc,ic->igk", slopes, Z @ theta)
        value = pieces.max(axis=2).sum() / len(Z) + ridge @ (theta**2).sum(axis=1)
        if max((p * s).sum() / len(Z) / value, gradient_left) <= TOLERANCE:
            return theta
        # After a short step, lower μ less, to move away from the constraints.
        mu = max(0.1, (1 - length) ** 2) * np.mean(p * s)
        d_theta, d_p, d_s = _newton_step(Z, slopes, ridge, theta, p, s, mu)
        length = 1 / max(1, np.max(-d_p / p) / 0.99, np.max(-d_s / s) / 0.99)
        theta, p, s = theta + length * d_theta, p + length * d_p, s + length * d_s
        gradient_left *= 1 - length  # the gradient is linear in Θ and p
    message = f"The interior-point method had not converged after {MAX_STEPS} steps."
    warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return theta


def _newton_step(
    Z: Floats,
    slopes: Floats,
    ridge: Floats,
    theta: Floats,
    p: Floats,
    s: Floats,
    mu: float,
) -> tuple[Floats, Floats, Floats]:
    """Solve the linearised conditions, with ξ and p eliminated row by row."""
    ratio = p / s
    total = ratio.sum(axis=2, keepdims=True)
    rise = ((mu / s).sum(axis=2, keepdims=True) - 1) / total  # of ξ, if Θ stays put
    centred = slopes - np.einsum("igk,igkc->igc", ratio / total, slopes)[:, :, None]

    in_scores = np.einsum("igk,igkc->ic", mu / s - ratio * rise, slopes)
    gradient = Z.T @ in_scores / len(Z) + 2 * ridge[:, None] * theta
    roots = (centred * np.sqrt(ratio)[..., None]).reshape(len(Z), -1, theta.shape[1])
    hessian = block_hessian(Z, roots.mT @ roots / len(Z))
    hessian[np.diag_indices_from(hessian)] += np.tile(2 * ridge, theta.shape[1])

    d_theta = -solve_positive(hessian, gradient.T.ravel()).reshape(-1, len(theta)).T
    d_s = rise - np.einsum("igkc,ic->igk", centred, Z @ d_theta)
    return d_theta, mu / s - p - ratio * d_s, d_s
