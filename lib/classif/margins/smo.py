"""Sequential minimal optimisation (SMO) for the dual of the SVM.

In the signed variables aᵢ = yᵢαᵢ, the dual maximises yᵀa − ½ aᵀGa subject to
Σaᵢ = 0, with each aᵢ between 0 and yᵢCᵢ. Its gradient is the residual y − Ga.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from classif.arrays import Floats

#: The coefficients a, the residuals y − Ga, and how far they are from optimal.
Iterate = tuple[Floats, Floats, float]


def smo(
    G: Any, y: Floats, C: Floats | float, tol: float = 1e-3, start: Floats | None = None
) -> Iterator[Iterate]:
    """(a, residuals, violation) at the start and after each step, until optimal."""
    lower, upper = np.minimum(0, y * C), np.maximum(0, y * C)
    a = np.zeros(len(y)) if start is None else start.copy()
    residuals = y - G @ a
    while True:
        # Optimal when no aᵢ that can rise has a larger residual than one that can fall.
        i = int(np.where(a < upper, residuals, -np.inf).argmax())
        slopes = (residuals[i] - residuals) * (a > lower)
        violation = slopes.max()
        yield a.copy(), residuals, violation
        if violation <= tol:
            return
        j, peak = best_partner(G, i, slopes)
        step = min(peak, upper[i] - a[i], a[j] - lower[j])
        a[i], a[j] = _move(a[i], step, upper[i]), _move(a[j], -step, lower[j])
        residuals = residuals - step * (G[i] - G[j])
        if step == peak:  # the two now tie: rounding must not choose the next i
            residuals[j] = residuals[i]


def best_partner(G: Any, i: int, slopes: Floats) -> tuple[int, float]:
    """The j whose parabola, slope·t − ½ curvature·t², peaks highest, and where."""
    curvatures = G.diagonal() - 2 * G[i] + G[i][i]
    # Twin points have no curvature: the step is then long, and the box stops it.
    steps = slopes / np.maximum(curvatures, 1e-12 * G[i][i] + 1e-100)
    j = int((steps * np.abs(slopes)).argmax())
    return j, steps[j]


def best_intercept(residuals: Floats, y: Floats, C: Floats | float) -> float:
    """The intercept with the least total price of slack: a quantile of the residuals.

    Unlike an average over the points on the margin, it exists when there are none.
    The minimisers may then fill an interval, and this is its middle.
    """
    order, prices = residuals.argsort(), np.broadcast_to(C, len(y))
    below, level = prices[order].cumsum(), prices[y > 0].sum()
    # A tie must be seen as one, however the two sums were rounded.
    ends = below[:-1].searchsorted([level * (1 - 1e-11), level * (1 + 1e-11)])
    return float(residuals[order[ends]].mean())


def _move(value: float, step: float, bound: float) -> float:
    """value + step, or exactly the bound if only rounding would separate them."""
    return bound if abs(bound - value) <= abs(step) * (1 + 1e-12) else value + step
