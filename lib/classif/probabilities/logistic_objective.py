"""What logistic regression minimises: minus the mean log-likelihood, plus a ridge."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from classif._numerics import block_hessian, sum_to_zero_basis, weighted_square
from classif.arrays import Floats, Ints, one_hot
from classif.losses import log_loss
from classif.newton import newton


@dataclass(frozen=True)
class Binomial:
    """Two classes, with log-odds Xθ. The weights sum to 1; `ridge` is λ by column."""

    X: Floats
    y: Ints
    weights: Floats
    ridge: Floats

    def value(self, theta: Floats) -> float:
        losses = log_loss(self.X @ theta, self.y)
        return float(self.weights @ losses + self.ridge @ theta**2)

    def derivatives(self, theta: Floats) -> tuple[Floats, Floats]:
        eta = expit(self.X @ theta)
        gradient = self.X.T @ (self.weights * (eta - self.y)) + 2 * self.ridge * theta
        hessian = weighted_square(self.X, self.weights * eta * (1 - eta))
        return gradient, hessian + np.diag(2 * self.ridge)


@dataclass(frozen=True)
class Multinomial:
    """K classes, with probabilities softmax(scores).

    Adding a constant to every score changes no probability, so the scores are made
    to sum to zero: θ holds K − 1 rows of coefficients, one for each row of `basis`.
    """

    X: Floats
    y: Ints
    weights: Floats
    ridge: Floats
    basis: Floats

    def value(self, theta: Floats) -> float:
        rows = theta.reshape(len(self.basis), -1)
        losses = log_loss(self.X @ rows.T @ self.basis, self.y)
        return self.weights @ losses + (rows**2 @ self.ridge).sum()

    def derivatives(self, theta: Floats) -> tuple[Floats, Floats]:
        rows = theta.reshape(len(self.basis), -1)
        eta = softmax(self.X @ rows.T @ self.basis, axis=1)
        residuals = self.weights[:, None] * (eta - one_hot(self.y, eta.shape[1]))
        gradient = self.basis @ residuals.T @ self.X + 2 * self.ridge * rows
        # diag(η) − ηηᵀ, written as a covariance so that rounding keeps it positive.
        centred = self.basis - (eta @ self.basis.T)[:, :, None]
        curvatures = (centred * (self.weights[:, None] * eta)[:, None]) @ centred.mT
        penalty = np.diag(np.tile(2 * self.ridge, len(rows)))
        return gradient.ravel(), block_hessian(self.X, curvatures) + penalty


class LogisticFit(NamedTuple):
    """An objective, Newton's iterates, and the matrix from θ's rows to the scores'."""

    objective: Binomial | Multinomial
    path: list[Floats]
    to_scores: Floats

    def coefficients(self, step: int = -1) -> Floats:
        """A row for the log-odds of two classes, or one for each of K classes."""
        return self.to_scores @ self.path[step].reshape(-1, self.objective.X.shape[1])

    def is_separable(self) -> bool:
        """Whether the last step still moved a score, so that there is no maximum."""
        # If the classes are separable, every Newton step moves some log-odds by 1 or
        # more, and so some score by ½. If not, the last step is negligible.
        last_step = self.coefficients(-1) - self.coefficients(-2)
        return bool(np.abs(self.objective.X @ last_step.T).max() > 0.25)


def fit_logistic(X: Floats, y: Ints, weights: Floats, ridge: Floats) -> LogisticFit:
    """Minimise the objective that suits these labels, by Newton's method from zero."""
    objective: Binomial | Multinomial
    if y.max() == 1:
        objective, to_scores = Binomial(X, y, weights, ridge), np.ones((1, 1))
    else:
        basis = sum_to_zero_basis(y.max() + 1)
        objective, to_scores = Multinomial(X, y, weights, ridge, basis), basis.T
    start = np.zeros(to_scores.shape[1] * X.shape[1])
    return LogisticFit(objective, newton(objective, start), to_scores)
