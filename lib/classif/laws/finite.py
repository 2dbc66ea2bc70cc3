"""A law on finitely many points, where every integral is a sum."""

import numpy as np
from numpy.typing import ArrayLike

from classif._checks import check_probabilities
from classif.arrays import Floats, Ints
from classif.laws.law import Law


class Finite(Law):
    """X has one column, and takes the values 0, …, M − 1. Risks are exact.

    Parameters
    ----------
    eta : array of shape (M,) or (M, K)
        P(Y = 1 | X = x) at each point, or the probabilities of all K classes.
    masses : M probabilities, optional
        P(X = x) at each point; equal by default.
    """

    n_features = 1

    def __init__(self, eta: ArrayLike, masses: ArrayLike | None = None) -> None:
        table = np.array(eta, dtype=float)
        if table.ndim == 1:
            table = np.column_stack([1 - table, table])
        if not (
            table.ndim == 2
            and table.size > 0
            and (table >= 0).all()
            and np.allclose(table.sum(axis=1), 1)
        ):
            raise ValueError(
                "eta must hold a probability for each point, or for each point a row "
                "of probabilities that sums to 1."
            )
        self._table = table / table.sum(axis=1, keepdims=True)
        self.masses = check_probabilities(masses, len(table), "masses")
        self.priors = self.masses @ self._table

    def _posterior(self, X: Floats) -> Floats:
        if not np.isin(X, np.arange(len(self._table))).all():
            raise ValueError(
                f"X must be whole numbers from 0 to {len(self._table) - 1}."
            )
        return self._table[X[:, 0].astype(int)]

    def _sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        joint = self.masses[:, None] * self._table
        pairs = rng.choice(joint.size, size=n, p=joint.ravel())
        points, y = np.divmod(pairs, len(self.priors))
        return points[:, None].astype(float), y

    def _nodes(self) -> tuple[Floats, Floats]:
        return np.arange(len(self._table), dtype=float)[:, None], self.masses
