"""`margins.smo.smo`, restarted near the optimum when it is slow to get there.

SMO's steps grow in number with C and with the spread of the columns' scales. Those of
an interior-point method do not: it takes about twenty, each a linear system in the
features. SMO has the last word, so the optimality conditions hold as it checks them.

`multiclass.solver` could solve the same problem, but takes about three times as long.
"""

from collections.abc import Iterator

import numpy as np

from classif._numerics import solve_positive, weighted_square
from classif.arrays import Floats, with_intercept
from classif.kernels._fast_gram import WHOLE_ROWS, GramRows
from classif.kernels.features import feature_map
from classif.kernels.kernel import Kernel
from classif.margins.smo import Iterate, smo

#: This many steps without real progress mean that SMO is slow, or has stalled.
PATIENCE = 50_000
#: The most features for which the interior-point method takes only seconds.
MAX_FEATURES = 1_500
MAX_INTERIOR_STEPS = 100


def gram_matrix(kernel: Kernel, X: Floats) -> Floats | GramRows:
    """The whole matrix if that is cheap, and otherwise its rows on demand."""
    whole = len(X) <= min(WHOLE_ROWS, 4 * _largest_rank(kernel, X))
    return kernel.gram(X) if whole else GramRows(kernel, X)


def run(
    steps: Iterator[tuple[int, Iterate]], max_iter: int, patience: float = np.inf
) -> tuple[int, Iterate]:
    """The last step: `max_iter` at most, and `patience` after the violation halved."""
    record, deadline = np.inf, float(max_iter)
    for n_steps, last in steps:
        if last[2] < record / 2:
            record, deadline = last[2], min(max_iter, n_steps + patience)
        if n_steps >= deadline:
            break
    return n_steps, last


def restarted_smo(
    kernel: Kernel, X: Floats, y: Floats, C: Floats, tol: float, max_iter: int
) -> tuple[int, Iterate]:
    """The number of SMO's steps, and its last iterate."""
    G, rank = gram_matrix(kernel, X), _largest_rank(kernel, X)
    steps = enumerate(smo(G, y, C, tol))
    if rank <= MAX_FEATURES:
        # Let SMO try for about as long as the other method would take.
        budget = 10 + rank**3 // 20_000 if kernel.is_linear else PATIENCE
        n_steps, last = run(steps, min(budget, max_iter))
        if last[2] <= tol or n_steps == max_iter:
            return n_steps, last
        H = feature_map(kernel, X)(X)
        if H.shape[1] > len(H):  # The same inner products, in fewer columns.
            H = H @ np.linalg.qr(H.T).Q
        steps = enumerate(smo(G, y, C, tol, near_optimum(H, y, C)), n_steps)
    return run(steps, max_iter, max(PATIENCE, max_iter // 20))


def _largest_rank(kernel: Kernel, X: Floats) -> int:
    return min(X.shape) if kernel.is_linear else len(X)


def near_optimum(H: Floats, y: Floats, C: Floats) -> Floats:
    """A feasible a = yα, optimal but for rounding, for the Gram matrix H·Hᵀ."""
    alpha, room, surplus, slack = interior_point(y[:, None] * with_intercept(H), C)
    # Of α and its row's surplus one tends to zero, and so of C − α and the slack.
    zero, full = alpha < surplus * alpha.max(), room < slack * alpha.max()
    a = y * np.where(zero, 0, np.where(full, C, alpha))
    if (free := ~zero & ~full).any():
        # Rounding the others has moved these rows off the margin: put them back.
        a[free] -= a.sum() / free.sum()
        residuals = y[free] - H[free] @ (a @ H)
        inverse = np.linalg.pinv(H[free] - H[free].mean(axis=0), 1e-10)
        change = (inverse @ (residuals - residuals.mean())) @ inverse
        a[free] += change - change.mean()
    a = y * np.clip(y * a, 0, C)
    # What clipping has added to Σa is taken from one class: its free rows if it can.
    for rows in free, np.ones_like(free):
        excess = a.sum()
        heavy = rows & (a * excess > 0)
        if abs(excess) > 1e-13 * np.abs(a).sum() and heavy.any():
            a[heavy] *= max(0, 1 - excess / a[heavy].sum())
    return a


def interior_point(Z: Floats, C: Floats) -> Floats:
    """Mehrotra's method on rows z = y·(1, h): α, C − α, the surpluses and the slacks.

    It seeks θ and four positive vectors with Zθ − 1 = surplus − slack, Zᵀα = (0, β),
    and α·surplus = (C − α)·slack = μ, while it lowers μ to zero.
    """
    ridge, theta = np.sign(np.arange(Z.shape[1])), np.zeros(Z.shape[1])
    v = np.array([C / 2, C / 2, np.ones(len(C)), np.full(len(C), 2.0)])
    for _ in range(MAX_INTERIOR_STEPS):
        duals, primals = v[:2], v[2:]
        gap = np.vdot(duals, primals)
        if gap <= 1e-11 * v[0].sum():
            break
        weights = 1 / (primals / duals).sum(axis=0)
        hessian = weighted_square(Z, weights) + np.diag(ridge)
        gradient, shortfall = ridge * theta - v[0] @ Z, 1 - Z @ theta + v[2] - v[3]
        aim = -primals  # First predict with μ = 0, then correct.
        for predicting in (True, False):
            right = shortfall + aim[0] - aim[1]
            d_theta = solve_positive(hessian, (weights * right) @ Z - gradient)
            d_alpha = weights * (right - Z @ d_theta)
            d_duals = np.array([d_alpha, -d_alpha])
            d_v = np.concatenate([d_duals, aim - primals / duals * d_duals])
            length = 1 / max(1, -(d_v / v).min() / 0.995)
            if predicting:
                reached = v + length * d_v
                mu = (np.vdot(reached[:2], reached[2:]) / gap) ** 3 * gap / duals.size
                aim = (mu - d_duals * d_v[2:]) / duals - primals
        theta, v = theta + length * d_theta, v + length * d_v
    return v
