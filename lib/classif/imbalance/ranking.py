"""A linear score fitted to rank the positives above the negatives (chapter 11)."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning

from classif._checks import check_positive, check_square_fits
from classif._numerics import centre_and_scale, sphering
from classif.arrays import Floats, Ints
from classif.base import LinearClassifier
from classif.imbalance._fast_pairs import stages
from classif.imbalance.pairs import Pairwise
from classif.losses import (
    SEPARABLE,
    Loss,
    as_loss,
    keeps_falling,
)
from classif.metrics import auc, roc_curve

MAX_STEPS = 2000
#: The largest slope of the objective, in whitened units, that counts as a minimum.
TOLERANCE = 1e-4


def pairwise_objective(
    beta: Floats, positives: Floats, negatives: Floats, pairwise: Pairwise, alpha: float
) -> tuple[float, Floats]:
    """The mean loss of the pairs' margins plus α‖β‖², and its gradient."""
    risk, up, down = pairwise(positives @ beta, negatives @ beta)
    gradient = up @ positives + down @ negatives
    return risk + alpha * float(beta @ beta), gradient + 2 * alpha * beta


def best_cut(scores: Floats, codes: Ints) -> float:
    """The highest of the cuts between two scores that make the fewest errors."""
    fpr, tpr, levels = roc_curve(codes, scores)
    n_negatives, n_positives = np.bincount(codes)
    best = np.rint(n_negatives * fpr + n_positives * (1 - tpr)).argmin()
    levels = np.r_[levels[1] + 1, levels[1:], levels[-1] - 1]
    return levels[best : best + 2].mean()


class AUCClassifier(LinearClassifier):
    """Minimise the mean of φ(β·x⁺ − β·x⁻) over (positive, negative) pairs, + α‖β‖².

    With the 0–1 loss for φ, that mean would be 1 − AUC. Pairs say nothing about the
    intercept, which is set afterwards to make the fewest training errors.

    Memory grows with the rows, not with the pairs. The three named losses also have
    shortcuts in time; any other is evaluated on every pair. More than 6,000 columns
    are refused.

    Parameters
    ----------
    loss : "logistic", "hinge", "exponential", or an object as in `classif.losses`
        The hinge's corner is rounded, which moves the objective by about 10⁻⁴ at most.
    alpha : float
        The weight λ of the ridge penalty.
    """

    _binary_only = True

    def __init__(self, loss: str | Loss = "logistic", alpha: float = 1e-3) -> None:
        self.loss = loss
        self.alpha = alpha

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the direction from the pairs, then the cut from the rows."""
        loss = as_loss(self.loss)
        check_positive(self.alpha, "alpha", allow_zero=True)
        X, codes = self._validate(X, y)
        check_square_fits(X.shape[1], "covariance matrix")
        centre, scale = centre_and_scale(X)
        X = X - centre
        beta = _minimise(loss, X[codes == 1], X[codes == 0], scale, self.alpha)
        if self.alpha == 0 and keeps_falling(loss) and auc(codes, X @ beta) == 1:
            warnings.warn(SEPARABLE, ConvergenceWarning, stacklevel=2)
        self.coef_ = beta[None]
        self.intercept_ = np.array([-best_cut(X @ beta, codes) - centre @ beta])
        return self


def _minimise(
    loss: Loss, positives: Floats, negatives: Floats, scale: Floats, alpha: float
) -> Floats:
    """The best β, sought in a basis where the objective is about equally curved."""
    units = np.hypot(scale, np.sqrt(alpha))
    rows = np.vstack([X / units / np.sqrt(len(X)) for X in (positives, negatives)])
    curvature = rows.T @ rows + np.diag(alpha / units**2)
    basis = sphering(curvature, tolerance=1e-12) / units[:, None]
    point = np.zeros(basis.shape[1])
    if not point.size:
        return basis @ point

    def objective(at: Floats, pairwise: Pairwise) -> tuple[float, Floats]:
        value, gradient = pairwise_objective(
            basis @ at, positives, negatives, pairwise, alpha
        )
        return value, gradient @ basis

    options = {"maxiter": MAX_STEPS, "maxcor": 50, "ftol": 0, "gtol": 1e-8}
    for pairwise in stages(loss):
        result = minimize(
            objective, point, (pairwise,), method="L-BFGS-B", jac=True, options=options
        )
        point = result.x
    if not np.abs(result.jac).max() <= TOLERANCE:
        warnings.warn(
            "AUCClassifier stopped short of a minimum. Raise alpha; if the loss is "
            "your own, check that it is smooth and that its derivative is right.",
            ConvergenceWarning,
            stacklevel=3,
        )
    return basis @ point
