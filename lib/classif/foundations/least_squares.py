"""Linear regression on the labels, used as a classifier (chapter 1)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lstsq

from classif._numerics import centre_and_scale
from classif.arrays import Floats, one_hot, with_intercept
from classif.base import LinearClassifier


def least_squares(X: Floats, Y: Floats) -> tuple[Floats, Floats]:
    """The intercept and slopes that minimise ‖Y − intercept − X·slopes‖²."""
    # A column of ones carries the intercept. lstsq solves the normal equations.
    theta = lstsq(with_intercept(X), Y, cond=1e-7)[0]
    return theta[0], theta[1:]


class LeastSquares(LinearClassifier):
    """Regress the 0/1 label on the inputs, and predict 1 where the fit is above ½.

    With K classes, regress each class's indicator and predict the largest fit. The
    fit can leave [0, 1], so there is no `predict_proba`.

    Parameters
    ----------
    fit_intercept : bool
        Whether the regression has a constant term.

    Attributes
    ----------
    coef_, intercept_ : arrays of shape (1, d) and (1,), or (K, d) and (K,)
        The regression's coefficients, as R's `lm` gives them. For two classes,
        `decision_function` is the fitted value minus ½.
    """

    def __init__(self, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Solve the normal equations."""
        X, codes = self._validate(X, y)
        indicators = one_hot(codes, len(self.classes_))
        if len(self.classes_) == 2:
            indicators = indicators[:, 1:]
        # In standard units, so that a column is not mistaken for rounding noise.
        if self.fit_intercept:
            centre, scale = centre_and_scale(X)
            intercept, slopes = least_squares((X - centre) / scale, indicators)
            self.coef_ = slopes.T / scale
            self.intercept_ = intercept - self.coef_ @ centre
        else:
            scale = np.where(X.any(axis=0), np.abs(X).max(axis=0), 1)
            self.coef_ = np.linalg.lstsq(X / scale, indicators)[0].T / scale
            self.intercept_ = np.zeros(len(self.coef_))
        return self

    def _scores(self, X: Floats) -> Floats:
        fitted = super()._scores(X)
        return fitted - 0.5 if fitted.ndim == 1 else fitted
