"""The penalties J in mean loss + λ·J, and the small problems that solvers hand them.

Solvers never differentiate a penalty. They approximate the loss by a quadratic and
let the penalty minimise the sum, which is how the lasso gets exact zeros.
"""

from typing import Protocol

import numpy as np

from classif.arrays import Floats

#: How many zeros one step of the lasso may release. The next step goes on from there.
RELEASES = 10
#: Slopes this close, relative to the penalty, are tied, as those of two equal columns
#: are. The first of them is released, so that rounding does not pick the minimiser.
TIE = 1e-9


class Penalty(Protocol):
    """A convex function of the coefficients, least at zero."""

    def value(self, beta: Floats) -> float:
        """J(β)."""

    def shrink(self, beta: Floats, strength: Floats) -> Floats:
        """Entry by entry, the b that minimises ½(b − β)² + strength·J(b)."""

    def step(self, H: Floats, g: Floats, beta: Floats, strength: Floats) -> Floats:
        """A b that lowers gᵀ(b − β) + ½(b − β)ᵀH(b − β) + Σ strengthⱼ·J(bⱼ).

        It is β only if β is the minimiser.
        """


class Ridge:
    """J(β) = Σ βⱼ²."""

    def value(self, beta: Floats) -> float:
        """The sum of squares."""
        return float(beta @ beta)

    def shrink(self, beta: Floats, strength: Floats) -> Floats:
        """Scale towards zero."""
        return beta / (1 + 2 * strength)

    def step(self, H: Floats, g: Floats, beta: Floats, strength: Floats) -> Floats:
        """Newton's step."""
        return beta - np.linalg.solve(
            H + np.diag(2 * strength), g + 2 * strength * beta
        )


class Lasso:
    """J(β) = Σ |βⱼ|. Its corner at 0 sets some coefficients to exactly zero."""

    def value(self, beta: Floats) -> float:
        """The sum of absolute values."""
        return float(np.abs(beta).sum())

    def shrink(self, beta: Floats, strength: Floats) -> Floats:
        """Move towards zero by `strength`, and stop there."""
        return beta - np.clip(beta, -strength, strength)

    def step(self, H: Floats, g: Floats, beta: Floats, strength: Floats) -> Floats:
        """Fix the signs, which makes the problem quadratic; solve; mend one sign."""
        b, signs, free = beta.copy(), np.sign(beta), strength == 0
        released = 0
        while released <= RELEASES:
            active = np.flatnonzero(free | (signs != 0))
            slope = g + H @ (b - beta) + strength * signs
            move = np.zeros(len(b))
            move[active] = -np.linalg.solve(H[np.ix_(active, active)], slope[active])
            crossing = np.flatnonzero(~free & (signs * (b + move) < 0))
            if len(crossing):
                # Go as far as the first coefficient to reach zero, and hold it there.
                times = -b[crossing] / move[crossing]
                b += times.min() * move
                first = crossing[times.argmin()]
                b[first] = signs[first] = 0
                continue
            b += move
            slope += H @ move
            # A zero is right as long as the loss's slope there is below the penalty's.
            excess = np.abs(slope) - (1 + TIE) * strength
            excess[active] = 0
            if excess.max() <= 0:
                break
            first = np.argmax((excess > 0) & (excess + TIE * strength >= excess.max()))
            signs[first] = -np.sign(slope[first])
            released += 1
        return b


PENALTIES: dict[str, Penalty] = {"ridge": Ridge(), "lasso": Lasso()}
