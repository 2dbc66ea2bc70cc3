"""What the two boosting methods share: a score that is a sum, built round by round."""

from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from classif._checks import check_count, check_positive
from classif.arrays import Floats
from classif.base import ScoreClassifier
from classif.trees._fast_columns import rank_columns
from classif.trees._fast_grower import Grower
from classif.trees.growing import FitTree, Impurity


def tree_fitter(X: Floats, impurity: Impurity, max_depth: int) -> FitTree:
    """`partial(grow, X, ...)` in its faster form, which sorts the columns only once."""
    return Grower(rank_columns(X), impurity, max_depth).grow


class Boosting(ScoreClassifier):
    """A subclass supplies `fit`, and `_stages`: the scores after each round."""

    n_estimators: int
    max_depth: int
    learning_rate: float

    def staged_decision_function(self, X: ArrayLike) -> Iterator[Floats]:
        """The scores after one round, after two, and so on."""
        return self._stages(np.ascontiguousarray(self._validate_new(X)))

    def staged_predict(self, X: ArrayLike) -> Iterator[NDArray[Any]]:
        """The predictions after one round, after two, and so on."""
        return map(self._labels, self.staged_decision_function(X))

    def _tree_fitter(self, X: Floats, impurity: Impurity) -> FitTree:
        """Check the parameters, and prepare to grow trees on X."""
        check_count(self.n_estimators, "n_estimators")
        check_count(self.max_depth, "max_depth")
        check_positive(self.learning_rate, "learning_rate")
        return tree_fitter(X, impurity, self.max_depth)

    def _stages(self, X: Floats) -> Iterator[Floats]:
        raise NotImplementedError

    def _scores(self, X: Floats) -> Floats:
        return deque(self._stages(np.ascontiguousarray(X)), maxlen=1).pop()
