"""Newton's method for a smooth convex function (chapter 6)."""

import warnings
from typing import Protocol

from sklearn.exceptions import ConvergenceWarning

from classif._numerics import solve_positive
from classif.arrays import Floats

MAX_STEPS = 200
TOLERANCE = 1e-12


class Objective(Protocol):
    """A smooth convex function of a vector, with values of the order of 1."""

    def value(self, theta: Floats) -> float:
        """The function itself."""

    def derivatives(self, theta: Floats) -> tuple[Floats, Floats]:
        """Its gradient and its Hessian."""


def newton(objective: Objective, theta: Floats) -> list[Floats]:
    """The iterates from `theta` on; the last one minimises the objective."""
    path, value = [theta], objective.value(theta)
    for _ in range(MAX_STEPS):
        gradient, hessian = objective.derivatives(theta)
        step = -solve_positive(hessian, gradient)
        del hessian  # free it before the next one is built
        gain = -gradient @ step  # what the step would gain if the slope stayed the same
        if gain <= TOLERANCE:
            return [*path, theta + step]
        while (reached := objective.value(theta + step)) > value - gain / 4:
            step, gain = step / 2, gain / 2
        theta, value = theta + step, reached
        path.append(theta)
    message = f"Newton's method had not converged after {MAX_STEPS} steps."
    warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return path
