"""A classifier is a loss, a function class and a penalty (chapter 10)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from classif._checks import check_choice, check_positive
from classif.arrays import Floats
from classif.base import ClassWeight, ScoreClassifier
from classif.erm.features import Additive, FunctionClass, KernelExpansion, Linear
from classif.erm.network import Network
from classif.erm.objective import Objective
from classif.erm.trees import Trees
from classif.losses import Loss, as_loss
from classif.penalties import PENALTIES

MODELS: dict[str, FunctionClass] = {
    "linear": Linear(),
    "kernel": KernelExpansion(),
    "additive": Additive(),
    "trees": Trees(),
    "network": Network(),
}


def as_model(model: str | FunctionClass) -> FunctionClass:
    """A fresh copy of the function class of that name, or of the caller's own."""
    if isinstance(model, FunctionClass):
        return clone(model)
    check_choice(model, "model, unless an instance of a FunctionClass,", MODELS)
    return clone(MODELS[model])


class ERM(ScoreClassifier):
    """Minimise mean φ(y·f(x)) + alpha·J over a class of functions f; two classes.

    The intercept is never penalised. What J acts on depends on the class:

    ========== ================= ==============================================
    name       class             J acts on
    ========== ================= ==============================================
    "linear"   `Linear`          the slopes
    "kernel"   `KernelExpansion` the RKHS norm (ridge), or the weights (lasso)
    "additive" `Additive`        the coefficients of the B-splines
    "trees"    `Trees`           the values of the leaves
    "network"  `Network`         the weights of every layer
    ========== ================= ==============================================

    The first three are convex problems, solved to their minimum. Trees are chosen
    greedily, and a network descends from a random start. Except for a network, a fit
    with more than 2,000 coefficients is refused.

    Parameters
    ----------
    loss : {"logistic", "hinge", "exponential"} or object
        φ. An object needs the methods `value(margins)` and `derivative(margins)`, and
        must be convex.
    model : str or FunctionClass
        A name from the table, or a configured class from `classif.erm`, such as
        `KernelExpansion(gamma=2)`.
    penalty : {"ridge", "lasso"}
        J, the sum of squares or of absolute values.
    alpha : float
        The weight λ of the penalty. It may be 0, except for a kernel expansion.
    class_weight : dict, "balanced" or None
        The weight of each class's rows in the mean.

    Attributes
    ----------
    model_ : FunctionClass
        The fitted function. Its `beta_` holds the penalised coefficients.
    objective_ : float
        The objective's value there.
    coef_, intercept_ : arrays of shape (1, d) and (1,)
        For the linear model, its slopes and its intercept. If a whole interval of
        intercepts is optimal, its middle.
    """

    _binary_only = True

    def __init__(
        self,
        loss: str | Loss = "logistic",
        model: str | FunctionClass = "linear",
        penalty: str = "ridge",
        alpha: float = 0.01,
        class_weight: ClassWeight = None,
    ) -> None:
        self.loss = loss
        self.model = model
        self.penalty = penalty
        self.alpha = alpha
        self.class_weight = class_weight

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Build the objective, and let the function class minimise it."""
        check_choice(self.penalty, "penalty", PENALTIES)
        check_positive(self.alpha, "alpha", allow_zero=True)
        loss, model = as_loss(self.loss), as_model(self.model)
        X, codes, w = self._validate_weighted(X, y, sample_weight, self.class_weight)
        objective = Objective(
            loss, PENALTIES[self.penalty], self.alpha, 2.0 * codes - 1, w / w.sum()
        )
        self.model_ = model.fit(X, objective)
        self.objective_ = objective.value(model.scores(X), model.beta_)
        return self

    @property
    def coef_(self) -> Floats:
        """The slopes of the linear model, shape (1, d)."""
        return self._linear().beta_[None, :]

    @property
    def intercept_(self) -> Floats:
        """The intercept of the linear model, shape (1,)."""
        return np.array([self._linear().intercept_])

    def _linear(self) -> Linear:
        if type(self.model_) is not Linear:
            raise AttributeError(
                "Only the linear model has coef_ and intercept_; see model_.beta_."
            )
        return self.model_

    def _scores(self, X: Floats) -> Floats:
        return self.model_.scores(X)
