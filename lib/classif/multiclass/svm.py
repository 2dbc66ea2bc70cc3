"""Support vector machines that fit K scores at once (chapter 11)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from classif._checks import check_choice, check_hessian_fits, check_positive
from classif._numerics import sum_to_zero_basis
from classif.arrays import Floats, PairFunction, with_intercept
from classif.base import ScoreClassifier
from classif.kernels import Kernel
from classif.kernels.features import feature_map
from classif.multiclass.losses import LOSSES, HingeLoss
from classif.multiclass.solver import minimise_maxima

MAX_PIECES = 2_000_000


class MulticlassSVM(ScoreClassifier):
    """K scores that sum to zero, and minimise a mean hinge loss plus alpha·Σ‖f_c‖².

    Each score is an unpenalised intercept plus a function f_c of the kernel's space.
    With two classes, `decision_function` is the second class's score.

    The Gram matrix may have 6,000 rows; its rank (d for the linear kernel) plus 1,
    times K − 1, may be 4,000; and n(K − 1)² may be two million. More is refused.

    Parameters
    ----------
    loss : {"lee", "naive", "vapnik", "crammer_singer"} or HingeLoss
        Only "lee" is Fisher consistent for every law. `sum_of_hinges` and
        `largest_hinge`, in `classif.multiclass`, make a loss from its margins.
    alpha : float
        The weight of the penalty, above 0.
    kernel : {"rbf", "linear", "poly"} or function
        As for `SVM`; "poly" is (gamma ⟨x, z⟩)³.
    gamma : float or "scale"

    Attributes
    ----------
    objective_ : float
        The minimum, to about eight digits. Where the optimal scores of two classes
        tie, as they often do under the last three losses, the solver's remaining
        error decides the prediction.
    """

    def __init__(
        self,
        loss: str | HingeLoss = "lee",
        alpha: float = 1e-3,
        kernel: str | PairFunction = "rbf",
        gamma: float | str = "scale",
    ) -> None:
        self.loss = loss
        self.alpha = alpha
        self.kernel = kernel
        self.gamma = gamma

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Solve the quadratic programme, on features that reproduce the Gram matrix."""
        loss = self.loss
        if not isinstance(loss, HingeLoss):
            check_choice(
                loss, "loss, unless from sum_of_hinges or largest_hinge,", LOSSES
            )
            loss = LOSSES[loss]
        check_positive(self.alpha, "alpha")
        X, y = self._validate(X, y)
        n_classes = len(self.classes_)
        _check_pieces_fit(len(X), n_classes)
        kernel = Kernel.for_data(X, self.kernel, self.gamma)
        self._features = feature_map(kernel, X)
        check_hessian_fits(len(self._features), n_classes)

        Z = with_intercept(self._features(X))
        ridge = np.r_[0, np.full(len(self._features), self.alpha)]
        basis = sum_to_zero_basis(n_classes)
        offsets, slopes = loss.affine_pieces(n_classes)
        self._theta = minimise_maxima(Z, offsets, (slopes @ basis.T)[y], ridge) @ basis

        losses = loss(Z @ self._theta, y)
        self.objective_ = float(losses.mean() + (ridge @ self._theta**2).sum())
        return self

    def _scores(self, X: Floats) -> Floats:
        scores = self._theta[0] + self._features.scores(X, self._theta[1:])
        return scores[:, 1] if len(self.classes_) == 2 else scores


def _check_pieces_fit(n: int, n_classes: int) -> None:
    if (size := n * (n_classes - 1) ** 2) > MAX_PIECES:
        raise ValueError(
            f"With {n:,} rows and {n_classes} classes, n(K − 1)² is {size:,}; the "
            f"limit is {MAX_PIECES:,}. Fit on a subsample, or use OneVsOne."
        )
