"""The plug-in rule for unequal costs (chapter 11)."""

from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from classif._checks import check_weights
from classif.arrays import Floats
from classif.wrapper import Wrapper, fit_copy


class Thresholded(Wrapper):
    """Predict the second class where its probability is at least `threshold`.

    If a missed positive costs 1 − τ and a false alarm costs τ, the threshold to use
    is τ. Unless τ is ½, the predicted class need not be the likelier one.

    Parameters
    ----------
    estimator : classifier with `predict_proba`
        A copy of it is fitted, to X as given: a pipeline may take text and missing
        values. To use one that is fitted already, wrap it in `FrozenEstimator`.
    threshold : float
        The book's τ, from 0 to 1. Changing it needs no new fit.

    Attributes
    ----------
    estimator_ : classifier
        The fitted copy.
    """

    _binary_only = True

    def __init__(self, estimator: Any, threshold: float = 0.5) -> None:
        self.estimator = estimator
        self.threshold = threshold

    def fit(self, X: ArrayLike, y: ArrayLike, **params: Any) -> Self:
        """Fit the estimator as usual, passing on `params` such as `sample_weight`."""
        self._checked_threshold()
        if not hasattr(self.estimator, "predict_proba"):
            raise ValueError(
                f"{self.estimator!r} has no predict_proba, so there is no probability "
                "to threshold. Give it a class_weight instead."
            )
        labels = self._validate_labels(X, y)
        model = fit_copy(self.estimator, X, y, **params)
        weights = check_weights(
            params.get("sample_weight"), len(labels), "sample_weight"
        )
        self._take_classes(model, labels[weights > 0])
        self.estimator_ = model
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The estimator's own probabilities, which the threshold does not change."""
        return np.asarray(self._fitted().predict_proba(X), dtype=float)

    def decision_function(self, X: ArrayLike) -> Floats:
        """The second class's probability minus the threshold."""
        # One float lower, so that a probability equal to the threshold scores above 0.
        just_below = np.nextafter(self._checked_threshold(), -1)
        return self.predict_proba(X)[:, 1] - just_below

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The second class where its probability reaches the threshold."""
        positive = self.predict_proba(X)[:, 1] >= self._checked_threshold()
        return self.classes_[positive.astype(int)]

    def _checked_threshold(self) -> float:
        if not (isinstance(self.threshold, Real) and 0 <= float(self.threshold) <= 1):
            raise ValueError(
                f"threshold must be a number from 0 to 1, not {self.threshold!r}."
            )
        return float(self.threshold)
