"""Logistic regression by Newton's method (chapter 6)."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from classif._checks import check_hessian_fits, check_positive
from classif._numerics import scaled_design
from classif.base import ClassWeight, LinearClassifier, LogOddsClassifier
from classif.losses import SEPARABLE
from classif.probabilities.logistic_objective import fit_logistic
from classif.probabilities.logistic_summary import (
    Summary,
    summarise,
)


class LogisticRegression(LinearClassifier, LogOddsClassifier):
    """Affine log-odds that minimise the mean logistic loss plus alpha·‖β‖².

    With K classes the model is multinomial, and its K scores sum to zero. Newton's
    method solves for (d + 1)(K − 1) parameters; more than 4,000 are refused.

    Parameters
    ----------
    alpha : float
        The weight of the ridge penalty, which spares the intercept. At 0 the fit is
        R's `glm`: it ignores the columns' units, gives a coefficient of 0 to a column
        that earlier ones determine, and warns if the classes are separable.
    class_weight : dict, "balanced" or None
        A weight for each label. Any weight counts as that many copies of the row.

    Attributes
    ----------
    coef_, intercept_ : arrays of shape (1, d) and (1,), or (K, d) and (K,)
    standard_errors_ : array of shape (d + 1,), or (K, d + 1)
        From the Fisher information, intercept first. NaN for a redundant column,
        and everywhere if alpha > 0, because a penalised estimate is biased.
    n_iter_ : int
        The number of Newton steps.
    """

    def __init__(self, alpha: float = 0, class_weight: ClassWeight = None) -> None:
        self.alpha = alpha
        self.class_weight = class_weight

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Run Newton's method on well-scaled columns, and return to the inputs'."""
        check_positive(self.alpha, "alpha", allow_zero=True)
        X, y, counts = self._validate_weighted(X, y, sample_weight, self.class_weight)
        check_hessian_fits(X.shape[1], len(self.classes_))
        weights = counts / counts.sum()

        Z, to_inputs = scaled_design(X, weights, whiten=self.alpha == 0)
        ridge = ((np.sqrt(self.alpha) * to_inputs[1:]) ** 2).sum(axis=0)
        fit = fit_logistic(Z, y, weights, ridge)
        theta = fit.coefficients() @ to_inputs.T
        self.intercept_, self.coef_ = theta[:, 0], theta[:, 1:]
        self.n_iter_ = len(fit.path) - 1

        errors, self._summary = np.full_like(theta, np.nan), None
        if self.alpha == 0:
            names = getattr(self, "feature_names_in_", None)
            errors, self._summary = summarise(
                fit, to_inputs, counts, names, self.classes_
            )
            if self._summary.separable:
                warnings.warn(SEPARABLE, ConvergenceWarning, stacklevel=2)
        self.standard_errors_ = errors[0] if len(errors) == 1 else errors
        return self

    def summary(self) -> Summary:
        """Wald tests and deviances, which print as R's `summary(glm(...))` does."""
        check_is_fitted(self, "coef_")
        if self._summary is None:
            raise ValueError("Wald tests need an unpenalised fit: refit with alpha=0.")
        return self._summary
