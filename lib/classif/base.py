"""What every classifier shares: checked inputs, coded labels, blockwise prediction.

The book's two threads are two classes here. A `PlugInClassifier` estimates the class
probabilities and a `ScoreClassifier` draws a boundary; each method supplies `fit`
and one formula, `_posterior` or `_scores`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from classif._checks import TableEstimator, check_choice, check_weights
from classif.arrays import Floats, Ints, in_blocks
from classif.losses import probabilities

ClassWeight = dict[Any, float] | str | None


def code_labels(classifier: Any, labels: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The classes in order, and each label's place among them."""
    check_classification_targets(labels)
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) == 1:
        raise ValueError(
            f"y holds only one class, {classes.tolist()[0]!r}; "
            "a classifier needs at least two."
        )
    if classifier._binary_only and len(classes) > 2:
        raise ValueError(
            f"Only binary classification is supported. y has {len(classes)} "
            f"classes: wrap {type(classifier).__name__} in OneVsRest or OneVsOne."
        )
    return classes, codes


class Classifier(ClassifierMixin, TableEstimator):
    """Validation and label coding: inside a method, classes are 0, …, K − 1."""

    _binary_only = False

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = not self._binary_only
        return tags

    def _validate(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
        """The training inputs as floats and the labels as codes; sets `classes_`."""
        inputs, labels = self._table(X, y)
        self.classes_, codes = code_labels(self, labels)
        return inputs, codes

    def _validate_weighted(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None,
        class_weight: ClassWeight = None,
    ) -> tuple[Floats, Ints, Floats]:
        """As `_validate`, with each row's weight. Rows of weight zero are dropped."""
        inputs, codes = self._validate(X, y)
        weights = self._row_weights(codes, sample_weight, class_weight)
        kept = weights > 0
        if kept.all():
            return inputs, codes, weights
        present, codes = np.unique(codes[kept], return_inverse=True)
        self.classes_ = self.classes_[present]
        return inputs[kept], codes, weights[kept]

    def _row_weights(
        self, codes: Ints, sample_weight: ArrayLike | None, class_weight: ClassWeight
    ) -> Floats:
        """Each row's sample weight times the weight of its class."""
        weights = check_weights(sample_weight, len(codes), "sample_weight")
        totals = np.bincount(codes, weights).astype(float)
        weights *= self._class_weights(class_weight, totals)[codes]
        if np.count_nonzero(np.bincount(codes, weights)) < 2:
            raise ValueError("At most one class has a weight above zero; two must.")
        return weights

    def _class_weights(self, class_weight: ClassWeight, totals: Floats) -> Floats:
        if class_weight is None:
            return np.ones(len(totals))
        if not isinstance(class_weight, dict):
            check_choice(class_weight, "class_weight, unless a dict,", ["balanced"])
            return totals[totals > 0].mean() / np.where(totals > 0, totals, np.inf)
        labels = self.classes_.tolist()
        if unknown := [label for label in class_weight if label not in labels]:
            raise ValueError(f"class_weight names {unknown}; the classes are {labels}.")
        weights = [class_weight.get(label, 1) for label in labels]
        return check_weights(weights, len(labels), "class_weight")

    def _validate_new(self, X: ArrayLike) -> Floats:
        """New inputs as floats, with the columns that `fit` saw."""
        check_is_fitted(self, "classes_")
        return self._table(X, reset=False)

    def _evaluate(self, formula: Callable[[Floats], Any], X: ArrayLike) -> NDArray[Any]:
        """Apply a formula to new inputs, in blocks that stay in the cache."""
        inputs, K = self._validate_new(X), len(self.classes_)
        return in_blocks(formula, inputs, max(64, K * (K + inputs.shape[1])))


class PlugInClassifier(Classifier):
    """Estimates the class probabilities, and predicts the likeliest class."""

    def _posterior(self, X: Floats) -> Floats:
        raise NotImplementedError

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The estimated probability of each class of `classes_`, shape (n, K)."""
        return self._evaluate(self._posterior, X)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The likeliest class of each row; a tie goes to the first class."""
        codes = self._evaluate(lambda rows: self._posterior(rows).argmax(axis=1), X)
        return self.classes_[codes]


class ScoreClassifier(Classifier):
    """Computes scores, and predicts by their sign (two classes) or their maximum."""

    def _scores(self, X: Floats) -> Floats:
        raise NotImplementedError

    def _labels(self, scores: Floats) -> NDArray[Any]:
        codes = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return self.classes_[codes]

    def decision_function(self, X: ArrayLike) -> Floats:
        """Scores: shape (n,), positive for the second of two classes, else (n, K)."""
        return self._evaluate(self._scores, X)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the best score; a tie goes to the first class."""
        return self._labels(self.decision_function(X))


class LogOddsClassifier(ScoreClassifier):
    """Scores are log-odds (two classes), or log-probabilities up to a constant."""

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The estimated probability of each class of `classes_`, shape (n, K)."""
        return probabilities(self.decision_function(X))


class LinearClassifier(ScoreClassifier):
    """Affine scores. `coef_` has one row for two classes, and K rows for more."""

    coef_: Floats
    intercept_: Floats

    def _scores(self, X: Floats) -> Floats:
        scores = X @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.coef_) == 1 else scores
