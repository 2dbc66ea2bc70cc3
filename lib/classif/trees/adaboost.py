"""AdaBoost: a weighted vote of small trees, each fitted to the others' mistakes."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from classif.arrays import Floats, Ints, one_hot
from classif.losses import probabilities
from classif.trees.boosting import Boosting
from classif.trees.growing import TIE, FitTree, gini
from classif.trees.tree import Tree


def adaboost_rounds(
    fit_tree: FitTree, X: Floats, y: Ints, weights: Floats, learning_rate: float = 1
) -> Iterator[tuple[Tree, float, float]]:
    """Each round's tree, weighted error and vote, until one is perfect or useless."""
    K = y.max() + 1
    targets = one_hot(y, K)
    while True:
        # The floor keeps a weight from underflowing to zero in a long run.
        weights = np.maximum(weights / weights.sum(), 1e-300)
        tree = fit_tree(targets, weights)
        wrong = majority(tree)[tree.apply(X)] != y
        error = weights[wrong].sum()
        odds = (K - 1) * (1 - error) / (error or TIE)
        vote = learning_rate * np.log(odds) / 2 if odds > 1 + TIE else 0.0
        yield tree, error, vote
        if error == 0 or vote == 0:
            return
        weights = np.where(wrong, weights, weights * np.exp(-2 * vote))


def majority(tree: Tree) -> Ints:
    """The heaviest class in each node; the first, if several are tied."""
    return (tree.value >= tree.value.max(axis=1, keepdims=True) - TIE).argmax(axis=1)


class AdaBoost(Boosting):
    """Freund and Schapire's algorithm; for K classes, SAMME (Zhu and others, 2009).

    A tree of weighted error ε gets the vote ½·log((K − 1)(1 − ε)/ε). For two classes
    the score is the sum of the votes, signed, and it estimates half the log-odds.
    Boosting stops early at a tree that is perfect, or no better than chance.

    Parameters
    ----------
    n_estimators : int
        The most rounds.
    max_depth : int
        The depth of each tree; 1 gives stumps.
    learning_rate : float
        Multiplies every vote.

    Attributes
    ----------
    trees_ : list of Tree
        The tree of each round.
    estimator_errors_, estimator_weights_ : arrays
        Their weighted errors and their votes. scikit-learn's votes are twice these.
    """

    def __init__(
        self, n_estimators: int = 100, max_depth: int = 1, learning_rate: float = 1.0
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.learning_rate = learning_rate

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Run the rounds, and keep each tree with its error and its vote."""
        inputs, codes, weights = self._validate_weighted(X, y, sample_weight)
        inputs, fit_tree = np.ascontiguousarray(inputs), self._tree_fitter(inputs, gini)
        rounds = adaboost_rounds(fit_tree, inputs, codes, weights, self.learning_rate)
        trees, errors, votes = zip(*islice(rounds, self.n_estimators), strict=True)
        self.trees_ = list(trees)
        self.estimator_errors_ = np.array(errors)
        self.estimator_weights_ = np.array(votes)
        if errors[-1] == 0:
            # A perfect tree deserves an infinite vote. Outvoting the rest is as good.
            self.estimator_weights_[-1] = sum(votes)
        if votes[0] == 0:
            warnings.warn(
                f"The first tree, of depth {self.max_depth}, is no better than chance, "
                "so AdaBoost has learnt nothing. Try a larger max_depth.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probabilities that the exponential loss implies; often too extreme."""
        return probabilities(2 * self.decision_function(X))

    def _stages(self, X: Floats) -> Iterator[Floats]:
        K = len(self.classes_)
        coding, scores = np.array([-1.0, 1.0]) if K == 2 else np.eye(K), np.zeros(1)
        for tree, vote in zip(self.trees_, self.estimator_weights_, strict=True):
            in_nodes = vote * coding[majority(tree)]
            scores = scores + in_nodes.take(tree.apply(X), axis=0)
            yield scores
