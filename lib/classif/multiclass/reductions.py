"""K classes from classifiers of two (chapter 11)."""

from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from classif.arrays import Floats
from classif.base import ScoreClassifier
from classif.wrapper import fit_copy, refittable


def binary_score(model: Any, X: Floats) -> Floats:
    """The finest score that a classifier of 0 and 1 offers; above zero means 1."""
    if hasattr(model, "decision_function"):
        return np.ravel(model.decision_function(X))
    if hasattr(model, "predict_proba"):
        # Log-odds, because subtracting ½ would tie all the tiny probabilities.
        logs = np.log(np.maximum(model.predict_proba(X), np.finfo(float).tiny))
        return logs[:, 1] - logs[:, 0]
    return model.predict(X) - 0.5


def tournament(scores: Floats, n_classes: int) -> Floats:
    """Each class's wins, from a column of scores for each pair of classes."""
    wins, totals = np.zeros((2, len(scores), n_classes))
    pairs = combinations(range(n_classes), 2)
    for (first, second), score in zip(pairs, scores.T, strict=True):
        wins[:, first] += score <= 0
        wins[:, second] += score > 0
        totals[:, first] -= score
        totals[:, second] += score
    # Squeezed into (−⅓, ⅓), the total score can break a tie but not outweigh a win.
    return wins + totals / (3 * (1 + np.abs(totals)))


class OneVsRest(ScoreClassifier):
    """Fit each class against all the others, and predict the largest score.

    Parameters
    ----------
    estimator : classifier
        Each copy sees the label 1 for its class and 0 for the rest. Its score is
        its `decision_function`, or failing that its log-odds, or its prediction.
        Further arguments of `fit`, such as `sample_weight`, are passed on to it.

    Attributes
    ----------
    estimators_ : list of classifiers
        One for each class of `classes_`; with two classes, only the second's.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: ArrayLike, y: ArrayLike, **params: Any) -> Self:
        """Solve K problems, each on all the rows."""
        X, codes = self._validate(X, y)
        model = refittable(self.estimator)
        targets = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        self.estimators_ = [
            fit_copy(model, X, (codes == c).astype(int), **params) for c in targets
        ]
        return self

    def _scores(self, X: Floats) -> Floats:
        scores = np.column_stack([binary_score(m, X) for m in self.estimators_])
        return scores[:, 0] if len(self.classes_) == 2 else scores


class OneVsOne(ScoreClassifier):
    """Fit each pair of classes, and predict the class that wins most of its pairs.

    Among classes with as many wins, the largest total score decides, then the order.

    Parameters
    ----------
    estimator : classifier
        Each copy sees the rows of two classes, labelled 0 and 1 in their order. Its
        score is as in `OneVsRest`.

    Attributes
    ----------
    estimators_ : list of K(K − 1)/2 classifiers
        For the pairs (0, 1), (0, 2), …, (1, 2), … of positions in `classes_`.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: ArrayLike, y: ArrayLike, **params: Any) -> Self:
        """Solve K(K − 1)/2 problems, each on the rows of two classes."""
        X, codes = self._validate(X, y)
        model = refittable(self.estimator)
        self.estimators_ = []
        for first, second in combinations(range(len(self.classes_)), 2):
            rows = (codes == first) | (codes == second)
            labels = (codes == second).astype(int)
            self.estimators_.append(fit_copy(model, X, labels, rows, **params))
        return self

    def _scores(self, X: Floats) -> Floats:
        scores = np.column_stack([binary_score(m, X) for m in self.estimators_])
        # Clipped, so that a class's total score cannot overflow.
        scores, n_classes = scores.clip(-1e300, 1e300), len(self.classes_)
        return scores[:, 0] if n_classes == 2 else tournament(scores, n_classes)
