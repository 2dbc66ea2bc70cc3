"""Surrogate losses φ, as functions of the margin m = y·f(x) with y = ±1 (chapter 10).

A loss is any object with the methods `value` and `derivative`. The solvers ask for
nothing else, so a new loss needs no base class.
"""

from typing import Protocol, runtime_checkable

import numpy as np
from scipy.special import expit, log_softmax, softmax

from classif.arrays import Floats, Ints

__all__ = ["Exponential", "Hinge", "Logistic", "Loss"]


@runtime_checkable
class Loss(Protocol):
    """A convex function of the margin, applied to each entry of an array."""

    def value(self, margins: Floats) -> Floats:
        """φ(m)."""

    def derivative(self, margins: Floats) -> Floats:
        """φ′(m); at a kink, any slope between the left one and the right one."""


#: What a fit without a penalty says if its loss has no minimum.
SEPARABLE = (
    "The classes are separable, at least in part, or within rounding of it: the "
    "likelihood has no maximum, and some coefficients are arbitrarily large. A penalty "
    "mends it: set alpha above 0."
)


class Logistic:
    """φ(m) = log(1 + exp(−m)), the negative log-likelihood if f is the log-odds."""

    def value(self, margins: Floats) -> Floats:
        """φ(m), without overflow."""
        return np.maximum(0, -margins) + np.log1p(np.exp(-np.abs(margins)))

    def derivative(self, margins: Floats) -> Floats:
        """φ′(m) = −1 / (1 + exp(m))."""
        return -expit(-margins)


class Hinge:
    """φ(m) = max(0, 1 − m), the loss of the support vector machine."""

    def value(self, margins: Floats) -> Floats:
        """φ(m)."""
        return np.maximum(0, 1 - margins)

    def derivative(self, margins: Floats) -> Floats:
        """−1 below the kink at m = 1, and 0 from there on."""
        return np.where(margins < 1, -1.0, 0.0)


class Exponential:
    """φ(m) = exp(−m), the loss of AdaBoost."""

    def value(self, margins: Floats) -> Floats:
        """φ(m)."""
        return np.exp(-margins)

    def derivative(self, margins: Floats) -> Floats:
        """φ′(m) = −exp(−m)."""
        return -np.exp(-margins)


#: What an estimator's `loss` may name.
LOSSES: dict[str, Loss] = {
    "logistic": Logistic(),
    "hinge": Hinge(),
    "exponential": Exponential(),
}


def probabilities(scores: Floats) -> Floats:
    """Each class's probability, from n log-odds or from scores of shape (n, K)."""
    if scores.ndim == 1:
        return np.column_stack([expit(-scores), expit(scores)])
    return softmax(scores, axis=1)


def log_loss(scores: Floats, y: Ints) -> Floats:
    """−log of the probability that such scores give to each label, from 0 to K − 1."""
    if scores.ndim == 1:
        return Logistic().value((2 * y - 1) * scores)
    return -log_softmax(scores, axis=1)[np.arange(len(y)), y]


def as_loss(loss: str | Loss) -> Loss:
    """The loss of that name, or the caller's own object, once checked."""
    if isinstance(loss, str) and loss in LOSSES:
        loss = LOSSES[loss]
    if isinstance(loss, Loss) and not isinstance(loss, type):
        _check_convex(loss)
        return loss
    raise ValueError(
        f"loss must be one of {list(LOSSES)}, or an instance of a class with the "
        f"methods value(margins) and derivative(margins), not {loss!r}."
    )


def keeps_falling(loss: Loss) -> bool:
    """Whether φ still rewards a very large margin, as the hinge does not."""
    return bool(loss.derivative(np.array([30.0]))[0] < 0)


def _check_convex(loss: Loss) -> None:
    """A convex function's chords have slopes between its derivatives at their ends."""
    margins = np.linspace(-4, 4, 801)
    values, slopes = loss.value(margins.copy()), loss.derivative(margins.copy())
    for name, result in ("value", values), ("derivative", slopes):
        if np.shape(result) != margins.shape or not np.isfinite(result).all():
            raise ValueError(
                f"The loss's {name} must return one finite number for each margin."
            )
    chords = np.diff(values) / np.diff(margins)
    slack = 1e-6 * (np.abs(chords) + np.abs(values[1:])) + 1e-12
    wrong = (chords < slopes[:-1] - slack) | (chords > slopes[1:] + slack)
    if wrong.any():
        i = wrong.argmax()
        raise ValueError(
            "Either the loss is not convex, or its derivative is wrong: near the "
            f"margin {margins[i]:.2f} its value has slope {chords[i]:.4g}, and its "
            f"derivative goes from {slopes[i]:.4g} to {slopes[i + 1]:.4g}."
        )
