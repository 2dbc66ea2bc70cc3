"""Classes that no line can separate."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from classif._checks import check_positive, check_weights
from classif.arrays import Floats
from classif.laws.continuous import ContinuousLaw


class Rings(ContinuousLaw):
    """Concentric rings in the plane: a uniform direction, times a Gaussian radius.

    Parameters
    ----------
    radii : K numbers
        The mean radius of each class.
    noise : float
        The standard deviation of the radius.
    priors : K probabilities, optional
        The classes' probabilities; equal by default.
    """

    def __init__(
        self,
        radii: ArrayLike = (1.0, 2.0),
        noise: float = 0.3,
        priors: ArrayLike | None = None,
    ) -> None:
        check_positive(noise, "noise")
        if np.size(radii) < 2:
            raise ValueError(
                "radii must hold a radius for each of two or more classes."
            )
        self.radii, self.noise = check_weights(radii, np.size(radii), "radii"), noise
        super().__init__(np.arange(len(self.radii)), priors, n_features=2)

    def _from_cube(self, component: int, U: Floats) -> Floats:
        radius = self.radii[component] + self.noise * ndtri(U[:, :1])
        angle = 2 * np.pi * U[:, 1:]
        return radius * np.hstack([np.cos(angle), np.sin(angle)])

    def _log_densities(self, X: Floats) -> Floats:
        # A point at distance r comes from the radius r, or from −r and a half turn.
        r = np.linalg.norm(X, axis=1, keepdims=True)
        return np.logaddexp(
            -0.5 * ((r - self.radii) / self.noise) ** 2,
            -0.5 * ((r + self.radii) / self.noise) ** 2,
        )
