"""The proximal Newton method: any convex loss and penalty, on fixed features.

Chapter 6's method needs a smooth objective. This one averages the loss over a window,
and leaves the penalty as it is, for the penalty's own `step` to deal with.

θ is the intercept followed by the coefficients β, and Z is a column of ones followed
by the features, so that the scores are Z·θ.
"""

import warnings

import numpy as np
from scipy.optimize import brentq
from sklearn.exceptions import ConvergenceWarning

from classif._checks import check_square_fits
from classif._numerics import centre_and_scale, solve_positive, weighted_square
from classif.arrays import Floats, with_intercept
from classif.erm.objective import Objective
from classif.losses import SEPARABLE, Exponential, Logistic, keeps_falling

#: The widths over which the loss is averaged, each a fifth of the one before.
WIDTHS = 0.2 ** np.arange(9)
#: The losses that are known to have no kink, and so need only the last width.
SMOOTH = (Logistic, Exponential)
MAX_STEPS = 500
MAX_FEATURES = 2_000
TOLERANCE = 1e-10
DAMPING = 1e-9
#: Slopes that cancel to this fraction of their sizes count as a slope of zero.
FLAT = 1e-8


def minimise(objective: Objective, features: Floats) -> tuple[float, Floats]:
    """The intercept and the coefficients that minimise the objective."""
    check_square_fits(features.shape[1], "Hessian", MAX_FEATURES)
    # A free intercept lets us centre the features, and drop those that are constant.
    centre, scale = centre_and_scale(features, objective.weights)
    varies = np.isfinite(scale)
    Z = with_intercept((features - centre)[:, varies])
    theta, converged = follow_widths(objective, Z)
    if objective.alpha == 0 and is_separable(objective, Z, theta):
        warnings.warn(SEPARABLE, ConvergenceWarning, stacklevel=4)
    elif not converged:
        message = (
            f"Newton's method had not converged after {MAX_STEPS} steps. If the "
            "classes are separable there may be no minimum: raise alpha."
        )
        warnings.warn(message, ConvergenceWarning, stacklevel=4)
    elif type(objective.loss) not in SMOOTH:
        theta[0] = middle_intercept(objective, Z[:, 1:] @ theta[1:], theta[0])
    beta = np.zeros(len(varies))
    beta[varies] = theta[1:]
    return float(theta[0] - centre @ beta), beta


def follow_widths(objective: Objective, Z: Floats) -> tuple[Floats, bool]:
    """Minimise ever sharper averages of the loss, each from the last one's solution."""
    theta = start = np.zeros(Z.shape[1])
    for width in WIDTHS[-1:] if type(objective.loss) in SMOOTH else WIDTHS:
        previous = theta
        theta, converged = proximal_newton(objective, Z, start, width)
        if not converged:
            break
        # At a kink the solution moves in proportion to the width, so look ahead.
        start = theta + 0.2 * (theta - previous) if width < WIDTHS[0] else theta
    return theta, converged


def middle_intercept(objective: Objective, scores: Floats, found: float) -> float:
    """The middle of the best intercepts to add to the scores; `found` is one of them.

    With the hinge and no margin equal to 1 they fill an interval, in which Newton's
    method would stop wherever rounding led it. Bisection finds the two ends, for
    any loss; `margins.smo.best_intercept` is the hinge's closed form.
    """
    width, reach = WIDTHS[-1], np.abs(scores).max() + abs(found) + 2

    def rises(b: float, side: int) -> bool:
        slopes = objective.slopes(scores + b, width)
        return bool(side * slopes.sum() > FLAT * np.abs(slopes).sum())

    def end(side: int) -> float:
        inside, outside = -side * reach, side * reach
        for _ in range(45):
            b = (inside + outside) / 2
            inside, outside = (inside, b) if rises(b, side) else (b, outside)
        return float(inside)

    unique = rises(found - width, -1) and rises(found + width, 1)
    return found if unique else (end(-1) + end(1)) / 2


def is_separable(objective: Objective, Z: Floats, theta: Floats) -> bool:
    """Whether a full Newton step would still move a score by ½ or more."""
    scores, width = Z @ theta, WIDTHS[-1]
    if not (keeps_falling(objective.loss) and (objective.signs * scores).max() > 10):
        return False
    hessian = weighted_square(Z, objective.curvatures(scores, width))
    step = solve_positive(hessian, Z.T @ objective.slopes(scores, width))
    return bool(np.abs(Z @ step).max() > 0.5)


def proximal_newton(
    objective: Objective, Z: Floats, theta: Floats, width: float
) -> tuple[Floats, bool]:
    """The minimiser for one width, from the start θ, and whether it was reached."""
    J, alpha = objective.penalty.value, objective.alpha
    strength = np.r_[0, np.full(len(theta) - 1, alpha)]
    # The hinge is flat almost everywhere, so its Hessian alone may be singular.
    damping = np.diag(DAMPING * objective.weights @ Z**2)
    for _ in range(MAX_STEPS):
        scores = Z @ theta
        gradient = Z.T @ objective.slopes(scores, width)
        hessian = weighted_square(Z, objective.curvatures(scores, width)) + damping
        target = objective.penalty.step(hessian, gradient, theta, strength)
        extra = alpha * (J(target[1:]) - J(theta[1:]))
        gain = -(gradient @ (target - theta) + extra)
        value = objective.value(scores, theta[1:])
        if gain <= TOLERANCE * abs(value):
            return target, True
        t = step_length(objective, scores, Z @ (target - theta), extra, width)
        theta = (1 - t) * theta + t * target
    return theta, False


def step_length(
    objective: Objective, scores: Floats, move: Floats, extra: float, width: float
) -> float:
    """The best t in [0, 1], where scores + t·move costs at most t·extra in penalty."""

    def slope(t: float) -> float:
        return float(objective.slopes(scores + t * move, width) @ move + extra)

    t = 1.0
    with np.errstate(over="ignore", invalid="ignore"):
        # Written with "not" so that an overflow, too, counts as too far.
        while t > 0 and not slope(t) <= 0:
            t /= 2
        if t in (0, 1) or not np.isfinite(slope(2 * t)):
            return t
        return brentq(slope, t, 2 * t, xtol=1e-9 * t, disp=False)
