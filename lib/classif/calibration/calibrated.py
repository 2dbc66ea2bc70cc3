"""Recalibration: from any classifier's scores to probabilities (chapter 14)."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import check_cv, cross_val_predict
from sklearn.utils import assert_all_finite, indexable

from classif.arrays import Floats
from classif.calibration.maps import isotonic, platt
from classif.wrapper import Wrapper

METHODS: dict[str, Callable[..., Any]] = {"sigmoid": platt, "isotonic": isotonic}


class Calibrated(Wrapper):
    """A classifier whose scores are mapped to probabilities, by a map of one variable.

    Each row is scored by a copy of the classifier that was fitted without it, and the
    map is learnt from those scores. The classifier is then fitted to all the rows.
    This is scikit-learn's `CalibratedClassifierCV` with `ensemble=False`. With more
    than two classes each has a map, and the results are divided by their sum.

    Parameters
    ----------
    estimator : classifier or pipeline
        Its score is its `decision_function`, or else its `predict_proba`. To use one
        that is fitted already, wrap it in scikit-learn's `FrozenEstimator`, and give
        `fit` rows that it has not seen.
    method : "sigmoid" or "isotonic"
        Platt's logistic curve, or the best non-decreasing map, which needs more rows.
    cv : int or splitter
        A number of stratified folds, cut in the order of the rows, or any splitter
        that holds each row out once.

    Attributes
    ----------
    estimator_ : classifier
        The copy fitted to all the rows.
    maps_ : list of functions
        From scores to probabilities: one for the second of two classes, else K.
    """

    def __init__(self, estimator: Any, method: str = "sigmoid", cv: Any = 5) -> None:
        self.estimator = estimator
        self.method = method
        self.cv = cv

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the classifier, and learn the maps from held-out scores."""
        if self.method not in list(METHODS):
            raise ValueError(
                f"method must be one of {list(METHODS)}, not {self.method!r}."
            )
        y = self._validate_labels(X, y)
        model = clone(self.estimator).fit(X, y)
        scores = self._held_out_scores(model, X, y)
        scored = self.classes_[-scores.shape[1] :]
        self.maps_ = [
            METHODS[self.method](column, 1.0 * (y == label))
            for column, label in zip(scores.T, scored, strict=True)
        ]
        self.estimator_ = model
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The calibrated probability of each class of `classes_`, shape (n, K)."""
        model = self._fitted()
        scores = self._columns(getattr(model, _score_name(model))(X))
        mapped = np.column_stack([f(scores[:, c]) for c, f in enumerate(self.maps_)])
        if len(self.classes_) == 2:
            return np.hstack([1 - mapped, mapped])
        # Where every map says 0, no class is likelier than another.
        mapped[mapped.sum(axis=1) == 0] = 1
        return mapped / mapped.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The likeliest class after calibration; a tie goes to the first class."""
        codes = self.predict_proba(X).argmax(axis=1)
        return self.classes_[codes]

    def _held_out_scores(self, model: Any, X: ArrayLike, y: NDArray[Any]) -> Floats:
        name = _score_name(model)
        if not np.array_equal(model.classes_, self.classes_):
            raise ValueError(
                f"The classifier knows the classes {model.classes_.tolist()}, but y "
                f"holds {self.classes_.tolist()}; calibration needs rows of each."
            )
        if isinstance(model, FrozenEstimator):
            return self._columns(getattr(model, name)(X))
        folds = list(check_cv(self.cv, y, classifier=True).split(*indexable(X, y)))
        for kept, _ in folds:
            if absent := np.setdiff1d(self.classes_, y[kept]).tolist():
                raise ValueError(
                    f"One fold holds every row of the class {absent[0]!r}, so no fit "
                    "can score them. Each class needs rows in at least two folds."
                )
        scores = cross_val_predict(self.estimator, X, y, cv=folds, method=name)
        return self._columns(scores)

    def _columns(self, scores: ArrayLike) -> Floats:
        """Scores with a column for each class, or for the second of two."""
        table = np.column_stack([np.asarray(scores, dtype=float)])
        assert_all_finite(table, input_name="of scores")
        return table[:, -1:] if len(self.classes_) == 2 else table


def _score_name(model: Any) -> str:
    for name in ("decision_function", "predict_proba"):
        if hasattr(model, name):
            return name
    raise ValueError(
        f"{model!r} has neither decision_function nor predict_proba, so there is no "
        "score to calibrate."
    )
