"""Gradient boosting: descend the logistic loss, one regression tree at a time."""

import warnings
from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit, softmax
from sklearn.exceptions import ConvergenceWarning

from classif.arrays import Floats, one_hot
from classif.base import ClassWeight, LogOddsClassifier
from classif.losses import log_loss
from classif.trees.boosting import Boosting
from classif.trees.growing import FitTree, variance
from classif.trees.tree import Tree


def newton_tree(
    fit_tree: FitTree, X: Floats, y: Floats, eta: Floats, weights: Floats, rate: float
) -> Tree:
    """A tree fitted to the residuals y − eta, with a shrunken Newton step per leaf."""
    tree = fit_tree(y - eta, weights)
    leaves, n_nodes = tree.apply(X), len(tree.value)
    slope = np.bincount(leaves, weights * (y - eta), n_nodes)
    curvature = np.bincount(leaves, weights * eta * (1 - eta), n_nodes)
    # A leaf whose probabilities have all rounded to 0 or 1 takes no step.
    tree.value = rate * slope / np.where(curvature > 1e-150, curvature, np.inf)
    return tree


class GradientBoosting(Boosting, LogOddsClassifier):
    """Friedman's (2001) boosting of the logistic loss; multinomial for K classes.

    The scores are log-odds. They start from the class frequencies, and each round
    adds one regression tree, or one for each class if there are more than two.

    Parameters
    ----------
    n_estimators : int
        The number of rounds.
    max_depth : int
        The depth of each tree: the most inputs that can interact.
    learning_rate : float
        The shrinkage, which multiplies every step.
    class_weight : dict, "balanced" or None
        A weight for each label, which counts as that many copies of each of its rows.

    Attributes
    ----------
    init_ : array
        The scores before the first round.
    trees_ : list of lists of Tree
        The trees of each round. Their leaves hold the steps, already shrunken.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        max_depth: int = 3,
        learning_rate: float = 0.1,
        class_weight: ClassWeight = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.learning_rate = learning_rate
        self.class_weight = class_weight

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Start from the best constant, and add the trees of each round."""
        X, y, weights = self._validate_weighted(X, y, sample_weight, self.class_weight)
        X, fit_tree = np.ascontiguousarray(X), self._tree_fitter(X, variance)
        K, weights = len(self.classes_), weights / weights.sum()
        priors, targets = np.bincount(y, weights), one_hot(y, K).T
        if K == 2:
            self.init_, targets = logit(priors[1:]), targets[1:]
            rate = self.learning_rate
        else:
            # K scores have K − 1 degrees of freedom, hence Friedman's factor.
            self.init_, rate = np.log(priors), self.learning_rate * (K - 1) / K

        start = scores = np.tile(self.init_[:, None], len(X))
        self.trees_ = []
        for _ in range(self.n_estimators):
            etas = expit(scores) if K == 2 else softmax(scores, axis=0)
            trees = [
                newton_tree(fit_tree, X, target, eta, weights, rate)
                for target, eta in zip(targets, etas, strict=True)
            ]
            scores = scores + [tree.predict(X) for tree in trees]
            self.trees_.append(trees)

        before, after = (log_loss(f[0] if K == 2 else f.T, y) for f in (start, scores))
        if weights @ (after - before) > 1e-9:
            warnings.warn(
                "The steps overshot: the training loss ended above where it began. "
                f"Try a learning_rate below {self.learning_rate}.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def _stages(self, X: Floats) -> Iterator[Floats]:
        scores = self.init_[:, None]
        for trees in self.trees_:
            scores = scores + [tree.predict(X) for tree in trees]
            yield scores[0] if len(scores) == 1 else scores.T
