"""A neural network: logistic regression on features that are learnt (chapter 9)."""

from typing import Self

from numpy.typing import ArrayLike

from classif._checks import check_positive
from classif.arrays import Floats, Ints, Seed
from classif.base import LogOddsClassifier
from classif.networks.layers import cross_entropy, forward
from classif.networks.training import train
from classif.penalties import Ridge


class NeuralNetwork(LogOddsClassifier):
    """Fully connected layers, fitted by backpropagation and Adam.

    It minimises the mean cross-entropy plus `alpha` times the sum of the squared
    weights. That is not convex, so the fit depends on the random start. Inputs should
    be of order 1: standardise them, or divide grey levels by 255.

    Training goes in rounds of 100 steps, each step on at most 256 rows. A round that
    gains less than `tol` divides the learning rate by 3, and the third such round is
    the last.

    Parameters
    ----------
    hidden_layer_sizes : tuple of int
        The number of units in each hidden layer. With none, this is logistic
        regression.
    activation : {"relu", "tanh", "logistic", "identity"}
        The function that each hidden unit applies.
    alpha : float
        The weight λ of the ridge penalty. Biases are not penalised.
    learning_rate : float
        Adam's step at the start.
    max_iter : int
        The number of rounds after which training stops, with a warning.
    tol : float
        The least fall of the objective in a round that counts as progress.
    random_state : int, Generator or None
        Seeds the starting weights and the order of the rows.

    Attributes
    ----------
    layers_ : list of (W, b)
        Each layer's weights, of shape (units in, units out), and biases. The last has
        one unit for two classes, and K units for more.
    loss_curve_ : array
        The penalised objective in each round.
    n_iter_ : int
        The number of rounds.
    """

    def __init__(
        self,
        hidden_layer_sizes: tuple[int, ...] = (32,),
        activation: str = "relu",
        alpha: float = 1e-3,
        learning_rate: float = 0.01,
        max_iter: int = 200,
        tol: float = 1e-3,
        random_state: Seed = None,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.alpha = alpha
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Descend the penalised cross-entropy from a random start."""
        check_positive(self.alpha, "alpha", allow_zero=True)
        X, codes = self._validate(X, y)
        n_scores = 1 if len(self.classes_) == 2 else len(self.classes_)

        def loss(scores: Floats, rows: Ints) -> tuple[float, Floats]:
            return cross_entropy(scores, codes[rows])

        self.layers_, self.loss_curve_ = train(
            X, n_scores, loss, Ridge(), self.alpha, self
        )
        self.n_iter_ = len(self.loss_curve_)
        return self

    def layer_outputs(self, X: ArrayLike) -> list[Floats]:
        """The inputs, the data after each hidden layer, and last the scores."""
        inputs = self._validate_new(X)
        return forward(self.layers_, inputs, self.activation)

    def _scores(self, X: Floats) -> Floats:
        scores = forward(self.layers_, X, self.activation)[-1]
        return scores[:, 0] if scores.shape[1] == 1 else scores
