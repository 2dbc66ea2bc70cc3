"""Networks as a function class, trained by the code of `NeuralNetwork`."""

from functools import partial
from typing import Self

import numpy as np

from classif.arrays import Floats, Ints, Seed
from classif.erm.features import FunctionClass
from classif.erm.objective import Objective
from classif.networks.layers import forward
from classif.networks.training import train


def batch_loss(
    objective: Objective, scores: Floats, rows: Ints
) -> tuple[float, Floats]:
    """A batch's estimate of the mean loss, and its gradient in a column of scores."""
    signs = objective.signs[rows]
    weights = objective.weights[rows] * len(objective.signs) / len(rows)
    margins = signs * scores[:, 0]
    slopes = weights * signs * objective.loss.derivative(margins)
    return float(weights @ objective.loss.value(margins)), slopes[:, None]


class Network(FunctionClass):
    """f is a fully connected network with one output.

    The penalty acts on the weights of every layer, and not on the biases. The problem
    is not convex, so the fit depends on the start. The parameters are those of
    `NeuralNetwork`, but the seed is fixed by default.
    """

    def __init__(
        self,
        hidden_layer_sizes: tuple[int, ...] = (32,),
        activation: str = "relu",
        learning_rate: float = 0.01,
        max_iter: int = 200,
        tol: float = 1e-3,
        random_state: Seed = 0,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Floats, objective: Objective) -> Self:
        """Descend the objective by Adam."""
        loss = partial(batch_loss, objective)
        self.layers_, _ = train(X, 1, loss, objective.penalty, objective.alpha, self)
        self.beta_ = np.concatenate([W.ravel() for W, _ in self.layers_])
        return self

    def scores(self, X: Floats) -> Floats:
        """The output of the last layer."""
        return forward(self.layers_, X, self.activation)[-1][:, 0]
