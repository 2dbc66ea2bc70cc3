"""Four hinge losses for K classes (chapter 11).

Each is defined by its margins, which are linear in `own`, the score of a row's true
class, and `others`, its K − 1 other scores. The line above the definition says how
their hinges add up. The result is called as `lee(scores, y)`, on scores of shape
(n, K) whose rows sum to zero and on labels from 0 to K − 1, and gives the n losses.
"""

from collections.abc import Callable
from functools import update_wrapper

import numpy as np

from classif.arrays import Floats, Ints

Margins = Callable[[Floats, Floats], Floats]


class HingeLoss:
    """The sum, or else the largest, of the hinges max(0, 1 − margin)."""

    def __init__(self, definition: Margins, summed: bool) -> None:
        self.definition, self.summed = definition, summed
        update_wrapper(self, definition)

    def margins(self, scores: Floats, y: Ints) -> Floats:
        """A row of margins for each row of scores."""
        right = np.arange(scores.shape[1]) == np.reshape(y, (-1, 1))
        return self.definition(
            scores[right][:, None], scores[~right].reshape(len(y), -1)
        )

    def __call__(self, scores: Floats, y: Ints) -> Floats:
        hinges = np.maximum(0, 1 - self.margins(scores, y))
        return hinges.sum(axis=1) if self.summed else hinges.max(axis=1)

    def affine_pieces(self, K: int) -> tuple[Floats, Floats]:
        """The loss as Σ_g max_k (offsets[k] + slopes[y, g, k]·scores), for the solver.

        Piece k = 0 of each maximum is the constant 0; the others are 1 − a margin.
        """
        margins = np.array([self.margins(np.eye(K), np.full(K, y)).T for y in range(K)])
        trial = np.random.default_rng(0).normal(size=(K, K))
        linear = np.einsum("ymc,yc->ym", margins, trial)
        if not np.allclose(self.margins(trial, np.arange(K)), linear):
            raise ValueError("The loss's margins must be linear in own and others.")
        grouped = margins[:, :, None] if self.summed else margins[:, None]
        slopes = np.insert(-grouped, 0, 0, axis=2)
        return np.sign(np.arange(slopes.shape[2], dtype=float)), slopes


def sum_of_hinges(definition: Margins) -> HingeLoss:
    """The loss that pays for every margin below 1."""
    return HingeLoss(definition, summed=True)


def largest_hinge(definition: Margins) -> HingeLoss:
    """The loss that pays only for the least margin."""
    return HingeLoss(definition, summed=False)


@sum_of_hinges
def lee(own: Floats, others: Floats) -> Floats:
    """Lee, Lin and Wahba: push every wrong score below −1."""
    return -others


@sum_of_hinges
def naive(own: Floats, others: Floats) -> Floats:
    """Push the right score above 1."""
    return own


@sum_of_hinges
def vapnik(own: Floats, others: Floats) -> Floats:
    """Vapnik: pay for each wrong score that is not 1 below the right one."""
    return own - others


@largest_hinge
def crammer_singer(own: Floats, others: Floats) -> Floats:
    """Crammer and Singer: pay only for the highest wrong score."""
    return own - others


#: What `MulticlassSVM`'s `loss` may name.
LOSSES = {
    "lee": lee,
    "naive": naive,
    "vapnik": vapnik,
    "crammer_singer": crammer_singer,
}
