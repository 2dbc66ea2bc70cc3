"""Laws with a density, built from components that are images of the unit cube.

Random points of the cube give a sample. Evenly spread ones (Sobol's) give a
quadrature which, unlike a grid, is as accurate for a tree's boundaries, parallel to
the axes, as for any other.
"""

from abc import abstractmethod
from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from scipy.stats.qmc import Sobol

from classif._checks import check_count, check_probabilities
from classif.arrays import Floats, Ints, one_hot
from classif.laws.law import Law


class ContinuousLaw(Law):
    """Draw a class, then one of its components at random, then a point from that."""

    _n_nodes = 2**17

    def __init__(self, labels: Ints, priors: ArrayLike | None, n_features: int) -> None:
        counts = np.bincount(labels)
        self.labels, self.n_features = labels, n_features
        self.priors = check_probabilities(priors, len(counts), "priors")
        self._shares = (self.priors / counts)[labels]

    @abstractmethod
    def _from_cube(self, component: int, U: Floats) -> Floats:
        """Map uniform points of the unit cube to points of one component."""

    @abstractmethod
    def _log_densities(self, X: Floats) -> Floats:
        """A column per component, up to a term that is the same in every column."""

    def with_nodes(self, n_nodes: int) -> Self:
        """The same law, with a quadrature of at least `n_nodes` points.

        The default, 2¹⁷, gives a risk within 5·10⁻⁴ in one or two dimensions. 2¹³
        is 16 times faster and within about 2·10⁻³, enough for a mean over many samples.
        """
        check_count(n_nodes, "n_nodes")
        law = copy(self)
        law._n_nodes = n_nodes
        vars(law).pop("quadrature", None)
        return law

    def _posterior(self, X: Floats) -> Floats:
        # In log space, because far from the data every density underflows to zero.
        with np.errstate(divide="ignore"):
            log_joint = self._log_densities(X) + np.log(self._shares)
        return softmax(log_joint, axis=1) @ one_hot(self.labels, len(self.priors))

    def _row_width(self) -> int:
        return self.n_features + 4 * len(self.labels)

    def _sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        components = rng.choice(len(self.labels), size=n, p=self._shares)
        X = rng.random((n, self.n_features))
        for j in np.unique(components):
            X[components == j] = self._from_cube(j, X[components == j])
        return X, self.labels[components]

    def _nodes(self) -> tuple[Floats, Floats]:
        m = len(self.labels)
        power = max(0, int(np.ceil(np.log2(self._n_nodes / m))))
        cubes = (
            Sobol(self.n_features, bits=52, rng=j).random_base2(power) for j in range(m)
        )
        nodes = np.vstack([self._from_cube(j, U) for j, U in enumerate(cubes)])
        return nodes, np.repeat(self._shares / 2**power, 2**power)
