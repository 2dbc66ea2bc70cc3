"""A network's layers, and their gradient by backpropagation (chapter 9).

A layer is a pair (W, b). It maps a row h to h·W + b, and every layer but the last
then applies the activation to each entry.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from scipy.special import expit

from classif.arrays import Floats, Ints, one_hot
from classif.losses import log_loss, probabilities

Layers = list[tuple[Floats, Floats]]
Elementwise = Callable[[Floats], Floats]

#: Each activation σ, and its derivative σ′(a) written in terms of h = σ(a).
ACTIVATIONS: dict[str, tuple[Elementwise, Elementwise]] = {
    "relu": (lambda a: np.maximum(a, 0), np.sign),
    "tanh": (np.tanh, lambda h: 1 - h**2),
    "logistic": (expit, lambda h: h * (1 - h)),
    "identity": (lambda a: a, np.ones_like),
}


def random_layers(sizes: Sequence[int], rng: np.random.Generator) -> Layers:
    """Glorot and Bengio's start, which keeps signals of one size through the layers."""
    layers = []
    for n_in, n_out in pairwise(sizes):
        bound = np.sqrt(6 / (n_in + n_out))
        W = rng.uniform(-bound, bound, (n_in, n_out))
        layers.append((W, rng.uniform(-bound, bound, n_out)))
    return layers


def forward(layers: Layers, X: Floats, activation: str) -> list[Floats]:
    """The inputs, the data after each hidden layer, and last the scores."""
    sigma, _ = ACTIVATIONS[activation]
    outputs = [X]
    for W, b in layers[:-1]:
        outputs.append(sigma(outputs[-1] @ W + b))
    W, b = layers[-1]
    return [*outputs, outputs[-1] @ W + b]


def backward(
    layers: Layers, outputs: list[Floats], delta: Floats, activation: str
) -> Layers:
    """The gradient in each (W, b), given `delta`, the gradient in the scores."""
    _, sigma_prime = ACTIVATIONS[activation]
    gradients = []
    for depth in reversed(range(len(layers))):
        W, _ = layers[depth]
        gradients.append((outputs[depth].T @ delta, delta.sum(axis=0)))
        if depth > 0:
            delta = (delta @ W.T) * sigma_prime(outputs[depth])
    return gradients[::-1]


def cross_entropy(scores: Floats, codes: Ints) -> tuple[float, Floats]:
    """The mean of −log P(true class), and its gradient in the scores.

    A single column of scores is the log-odds of class 1.
    """
    n, width = scores.shape
    f = scores[:, 0] if width == 1 else scores
    eta = probabilities(f)
    delta = (eta - one_hot(codes, eta.shape[1])) / n
    return log_loss(f, codes).mean(), delta[:, -width:]


def flatten(layers: Layers) -> Floats:
    """All the weights and biases, or their gradients, as one vector θ."""
    return np.concatenate([part.ravel() for layer in layers for part in layer])


def unflatten(theta: Floats, sizes: Sequence[int]) -> Layers:
    """The layers, as views of θ: changing θ in place changes them."""
    layers, start = [], 0
    for n_in, n_out in pairwise(sizes):
        block = theta[start : start + (n_in + 1) * n_out].reshape(n_in + 1, n_out)
        layers.append((block[:-1], block[-1]))
        start += block.size
    return layers
