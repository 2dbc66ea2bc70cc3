"""What a classifier needs when it is built around another."""

from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, _safe_indexing, get_tags, indexable
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    validate_data,
)

from classif.base import code_labels


def weight_keyword(estimator: Any) -> str | None:
    """The argument by which `fit` takes weights; a pipeline's go to its last step."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        keyword = weight_keyword(last)
        return keyword and f"{name}__{keyword}"
    parameters = signature(estimator.fit).parameters.values()
    taken = any(
        p.name == "sample_weight" or p.kind == p.VAR_KEYWORD for p in parameters
    )
    return "sample_weight" if taken else None


def fit_copy(estimator: Any, X: Any, y: Any, rows: Any = None, **params: Any) -> Any:
    """A copy of the estimator, fitted to these rows or to all.

    Each of `params`, such as `sample_weight`, has an entry for each row, or is None.
    """
    params = {name: value for name, value in params.items() if value is not None}
    if "sample_weight" in params:
        if not (keyword := weight_keyword(estimator)):
            raise ValueError(f"{estimator!r} takes no sample_weight.")
        params[keyword] = params.pop("sample_weight")
    if rows is not None:
        columns = indexable(X, y, *params.values())
        X, y, *values = (_safe_indexing(column, rows) for column in columns)
        params = dict(zip(params, values, strict=True))
    return clone(estimator).fit(X, y, **params)


def refittable(estimator: Any) -> Any:
    """The estimator, unless it is frozen and so would ignore each new problem."""
    if isinstance(estimator, Pipeline):
        refittable(estimator[-1])
    if isinstance(estimator, FrozenEstimator):
        raise ValueError(
            "This method fits its estimator many times, so it cannot be frozen."
        )
    return estimator


class Wrapper(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):
    """Checks the labels, and leaves the inputs to the classifier inside.

    That one may be a pipeline, which takes a data frame with text and missing values.
    """

    estimator: Any
    estimator_: Any
    _binary_only = False

    def __sklearn_tags__(self) -> Tags:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator)
        tags.input_tags = inner.input_tags
        if inner.classifier_tags:
            tags.classifier_tags.multi_class = inner.classifier_tags.multi_class
        tags.classifier_tags.multi_class &= not self._binary_only
        return tags

    @property
    def n_features_in_(self) -> int:
        """The number of columns that `fit` saw."""
        return self.estimator_.n_features_in_

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        """Their names, if they had some."""
        return self.estimator_.feature_names_in_

    def _validate_labels(self, X: ArrayLike, y: ArrayLike) -> NDArray[Any]:
        """The labels as a vector. Only a frozen classifier may get a single class."""
        labels = validate_data(self, y=y, reset=False)
        if len(labels) == 0:
            raise ValueError("y has 0 samples; a classifier needs rows of two classes.")
        check_consistent_length(X, labels)
        if isinstance(self.estimator, FrozenEstimator):
            check_classification_targets(labels)
        else:
            code_labels(self, labels)
        return labels

    def _take_classes(self, model: Any, labels: NDArray[Any]) -> None:
        """Set `classes_` to the model's own: a sample may lack one of them."""
        known = np.asarray(model.classes_)
        code_labels(self, known)
        if unknown := set(np.unique(labels).tolist()) - set(known.tolist()):
            raise ValueError(
                f"y holds {sorted(unknown)}, but the classifier knows only the "
                f"classes {known.tolist()}."
            )
        self.classes_ = known

    def _fitted(self) -> Any:
        check_is_fitted(self, "estimator_")
        return self.estimator_
