"""Recalibration: from any classifier's scores to probabilities (chapter 14)."""

import warnings
from collections.abc import Callable
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import StratifiedGroupKFold, check_cv
from sklearn.utils import _safe_indexing, assert_all_finite, indexable

from classif._checks import check_choice, check_weights
from classif.arrays import Floats
from classif.calibration.maps import isotonic, platt
from classif.wrapper import Wrapper, fit_copy, weight_keyword

METHODS: dict[str, Callable[..., Any]] = {"sigmoid": platt, "isotonic": isotonic}


def log_odds(proba: Floats, floor: float) -> Floats:
    """Each class's log-odds against the rest, with no probability below `floor`."""
    # Summing the other columns keeps the digits that 1 − p would lose.
    rest = proba @ (1 - np.eye(proba.shape[1]))
    return np.log(np.maximum(proba, floor)) - np.log(np.maximum(rest, floor))


class Calibrated(Wrapper):
    """A classifier whose scores are mapped to probabilities, by a map of one variable.

    Each row is scored by a copy of the classifier that was fitted without it, and the
    map is learnt from those scores. The classifier is then fitted to all the rows.
    With more than two classes each has a map, and the results are divided by their
    sum. No map decreases: a score that ranks worse than chance gets a constant.

    Parameters
    ----------
    estimator : classifier or pipeline
        Its score is its `decision_function`, or else the log-odds of its
        `predict_proba`, where 0 counts as half the least probability above 0 that a
        held-out row got. To use one that is fitted already, wrap it in scikit-learn's
        `FrozenEstimator`, and give `fit` rows that it has not seen. A class that those
        rows lack gets a probability near 0.
    method : "sigmoid" or "isotonic"
        Platt's logistic curve, or the best non-decreasing map, which needs more rows.
    cv : int or splitter
        A number of stratified folds, cut in the order of the rows, or any splitter
        that holds each row out once. If `fit` is given `groups`, a number of folds
        keeps each group in one fold.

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

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Fit the classifier, and learn the maps from held-out scores."""
        check_choice(self.method, "method", METHODS)
        y = self._validate_labels(X, y)
        weights = check_weights(sample_weight, len(y), "sample_weight")
        kept, given = weights > 0, None if sample_weight is None else weights
        if given is not None and not weight_keyword(self.estimator):
            message = (
                f"{self.estimator!r} takes no sample_weight: only the maps use it."
            )
            warnings.warn(message, stacklevel=2)
            given = None
        if len(np.unique(y[kept])) < 2:
            raise ValueError("y holds only one class; calibration needs at least two.")
        model = fit_copy(self.estimator, X, y, sample_weight=given)
        self._take_classes(model, y[kept])

        outputs = self._held_out(model, X, y, given, groups)[kept]
        self._floor = max(outputs[outputs > 0].min(initial=1) / 2, np.finfo(float).tiny)
        scores = self._scores(model, outputs)
        targets = y[kept] == self.classes_[-scores.shape[1] :, None]
        self.maps_ = [
            METHODS[self.method](column, 1.0 * target, weights[kept])
            for column, target in zip(scores.T, targets, strict=True)
        ]
        self.estimator_ = model
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The calibrated probability of each class of `classes_`, shape (n, K)."""
        model = self._fitted()
        scores = self._scores(model, _outputs(model, X))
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

    def _held_out(
        self, model: Any, X: Any, y: NDArray[Any], weights: Floats | None, groups: Any
    ) -> Floats:
        """Each row's outputs, from a fit that has not seen it."""
        if isinstance(model, FrozenEstimator):
            return _outputs(model, X)
        X, y, groups = indexable(X, y, groups)
        cv = check_cv(self.cv, y, classifier=True)
        if groups is not None and isinstance(self.cv, Integral):
            cv = StratifiedGroupKFold(self.cv)
        folds = list(cv.split(X, y, groups))
        order = np.concatenate([held for _, held in folds])
        if not np.array_equal(np.sort(order), np.arange(len(y))):
            raise ValueError("cv must hold each row out exactly once.")
        parts, counted = [], np.ones(len(y), bool) if weights is None else weights > 0
        for kept, held in folds:
            if absent := np.setdiff1d(y[counted], y[kept][counted[kept]]).tolist():
                raise ValueError(
                    f"One fold holds every row of the class {absent[0]!r}, so no fit "
                    "can score them. Each class needs rows in at least two folds."
                )
            fit = fit_copy(self.estimator, X, y, kept, sample_weight=weights)
            parts.append(_outputs(fit, _safe_indexing(X, held)))
        return np.vstack(parts)[order.argsort()]

    def _scores(self, model: Any, outputs: Floats) -> Floats:
        """Scores with a column for each class, or for the second of two."""
        if not hasattr(model, "decision_function"):
            outputs = log_odds(outputs, self._floor)
        return outputs[:, -1:] if len(self.classes_) == 2 else outputs


def _outputs(model: Any, X: ArrayLike) -> Floats:
    """The model's `decision_function`, or else its `predict_proba`, as a table."""
    for name in ("decision_function", "predict_proba"):
        if hasattr(model, name):
            table = np.column_stack([np.asarray(getattr(model, name)(X), dtype=float)])
            assert_all_finite(table, input_name="of scores")
            return table
    raise ValueError(
        f"{model!r} has neither decision_function nor predict_proba, so there is no "
        "score to calibrate."
    )
