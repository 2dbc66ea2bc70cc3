"""What a classifier needs when it is built around another."""

from typing import Any

from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    validate_data,
)

from classif.base import code_labels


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
        """The labels as a vector; sets `classes_`."""
        labels = validate_data(self, y=y, reset=False)
        if len(labels) == 0:
            raise ValueError("y has 0 samples; a classifier needs rows of two classes.")
        check_consistent_length(X, labels)
        self.classes_, _ = code_labels(self, labels)
        return labels

    def _fitted(self) -> Any:
        check_is_fitted(self, "estimator_")
        return self.estimator_
