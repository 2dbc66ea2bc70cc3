"""Training a network by Adam, for any loss and any penalty (chapters 9 and 10)."""

import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Protocol

import numpy as np
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning

from classif._checks import check_choice, check_count, check_positive
from classif.arrays import Floats, Ints, Seed, in_blocks
from classif.networks.layers import (
    ACTIVATIONS,
    Layers,
    backward,
    flatten,
    forward,
    random_layers,
    unflatten,
)
from classif.penalties import Penalty

#: From a batch's scores and row numbers, its mean loss and the gradient in the scores.
BatchLoss = Callable[[Floats, Ints], tuple[float, Floats]]

BATCH_SIZE = 256
STEPS_PER_ROUND = 100
STALLS = 3


class Settings(Protocol):
    """The parameters of `NeuralNetwork` that training reads."""

    hidden_layer_sizes: tuple[int, ...]
    activation: str
    learning_rate: float
    max_iter: int
    tol: float
    random_state: Seed


class Adam:
    """Kingma and Ba's running means of the gradient and of its square."""

    def __init__(self, size: int) -> None:
        self.mean, self.square, self.t = np.zeros(size), np.zeros(size), 0

    def update(self, gradient: Floats, rate: float) -> tuple[Floats, Floats]:
        """The direction to descend, and a step length for each parameter."""
        self.t += 1
        # Dividing by 1 − 0.9ᵗ makes each an average, although it started at zero.
        self.mean += (gradient - self.mean) * (0.1 / (1 - 0.9**self.t))
        self.square += (gradient**2 - self.square) * (0.001 / (1 - 0.999**self.t))
        return self.mean, rate / (np.sqrt(self.square) + 1e-8)


def batches(n: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Row numbers without end: pass after pass over the sample, each in a new order."""
    while True:
        yield from np.array_split(rng.permutation(n), -(-n // BATCH_SIZE))


def train(
    X: Floats,
    n_scores: int,
    loss: BatchLoss,
    penalty: Penalty,
    alpha: float,
    settings: Settings,
) -> tuple[Layers, Floats]:
    """The fitted layers, and the mean objective over each round of steps."""
    sizes = [X.shape[1], *_hidden_sizes(settings), n_scores]
    rng = np.random.default_rng(settings.random_state)
    theta = flatten(random_layers(sizes, rng))
    layers, adam = unflatten(theta, sizes), Adam(len(theta))
    # Biases, like intercepts, are not penalised.
    penalised = flatten([(np.ones_like(W), np.zeros_like(b)) for W, b in layers])
    strength = alpha * penalised

    def descend(rows: Ints, rate: float) -> float:
        outputs = forward(layers, X[rows], settings.activation)
        value, delta = loss(outputs[-1], rows)
        gradient = flatten(backward(layers, outputs, delta, settings.activation))
        direction, step = adam.update(gradient, rate)
        theta[:] = penalty.shrink(theta - step * direction, step * strength)
        return value

    stream, curve, stalls = batches(len(X), rng), [np.inf], 0
    while stalls < STALLS and len(curve) <= settings.max_iter:
        rate = settings.learning_rate / 3**stalls
        with np.errstate(over="ignore", invalid="ignore"):
            losses = [descend(rows, rate) for rows in islice(stream, STEPS_PER_ROUND)]
        objective = np.mean(losses) + alpha * penalty.value(penalised * theta)
        if not (np.isfinite(objective) and np.isfinite(adam.square).all()):
            raise ValueError(
                "The network's loss overflowed: standardise the inputs, or lower "
                "learning_rate."
            )
        stalls += objective > min(curve) - settings.tol
        curve.append(objective)
    if stalls < STALLS:
        warnings.warn(
            f"The network had not settled after max_iter={settings.max_iter} rounds: "
            "raise max_iter or alpha, or standardise the inputs.",
            ConvergenceWarning,
            stacklevel=3,
        )
    else:
        scores = in_blocks(
            lambda rows: forward(layers, rows, settings.activation)[-1], X, sum(sizes)
        )
        _warn_unless_better_than_constant(X, scores, loss)
    return layers, np.array(curve[1:])


def _warn_unless_better_than_constant(
    X: Floats, scores: Floats, loss: BatchLoss
) -> None:
    """A constant may be the best fit, but not if the inputs' units forced it."""
    rows = np.arange(len(X))

    def constant(biases: Floats) -> tuple[float, Floats]:
        value, delta = loss(np.broadcast_to(biases, scores.shape), rows)
        return value, delta.sum(axis=0)

    least = minimize(constant, np.zeros(scores.shape[1]), jac=True, tol=1e-3).fun
    reached, size = loss(scores, rows)[0], max(X.max(), -X.min())
    if reached > 0.98 * least and not 0.1 < size < 20:
        cause = (
            f"The inputs reach {size:.3g}, and should be of order 1: standardise them."
        )
    elif reached > 1.05 * least:
        cause = "Lower learning_rate."
    else:
        return
    warnings.warn(
        f"The network has learnt next to nothing: its loss is {reached:.3g}, and a "
        f"constant's is {least:.3g}. {cause}",
        ConvergenceWarning,
        stacklevel=4,
    )


def _hidden_sizes(settings: Settings) -> list[int]:
    """The widths of the hidden layers, once every setting is checked."""
    check_choice(settings.activation, "activation", ACTIVATIONS)
    check_positive(settings.learning_rate, "learning_rate")
    check_count(settings.max_iter, "max_iter")
    check_positive(settings.tol, "tol", allow_zero=True)
    widths = np.ravel(settings.hidden_layer_sizes).tolist()
    for width in widths:
        check_count(width, "each of hidden_layer_sizes")
    return widths
