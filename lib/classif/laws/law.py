"""What follows from knowing a law: its Bayes classifier, and any rule's true risk."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from classif._checks import check_count, check_weights
from classif.arrays import Floats, Ints, Seed, in_blocks

Costs = Mapping[int, float] | ArrayLike | None


class Predictor(Protocol):
    """Anything that labels the rows of a matrix."""

    def predict(self, X: Any, /) -> Any: ...


class Law(ABC):
    """The law of a pair (X, Y), with labels 0, …, K − 1.

    Wherever `costs` appears, it is the price of misclassifying a point of each true
    class, as a list or a dict by label; the risk is then E[costs[Y]·1{g(X) ≠ Y}].
    """

    n_features: int
    priors: Floats

    @abstractmethod
    def _posterior(self, X: Floats) -> Floats: ...

    @abstractmethod
    def _sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]: ...

    @abstractmethod
    def _nodes(self) -> tuple[Floats, Floats]: ...

    def _row_width(self) -> int:
        return self.n_features + len(self.priors)

    def sample(self, n: int, random_state: Seed = None) -> tuple[Floats, Ints]:
        """n independent draws, as `(X, y)`."""
        check_count(n, "n")
        return self._sample(n, np.random.default_rng(random_state))

    def posterior(self, X: ArrayLike) -> Floats:
        """The exact probability of each class at each row, shape (n, K)."""
        inputs = check_array(X, dtype=np.float64, input_name="X")
        if inputs.shape[1] != self.n_features:
            raise ValueError(
                f"X has {inputs.shape[1]} columns, but the law has {self.n_features}."
            )
        return in_blocks(self._posterior, inputs, self._row_width())

    @cached_property
    def quadrature(self) -> tuple[Floats, Floats]:
        """`(nodes, mass)`: the law as a table, `mass[i, c]` ≈ P(X = node i, Y = c)."""
        nodes, weights = self._nodes()
        mass = weights[:, None] * self.posterior(nodes)
        nodes.flags.writeable = mass.flags.writeable = False
        return nodes, mass

    def expect(self, function: Callable[[Floats], ArrayLike]) -> float:
        """E[function(X)], for a function that gives one number for each row."""
        nodes, mass = self.quadrature
        return float(mass.sum(axis=1) @ np.asarray(function(nodes.copy())))

    def risk(self, classifier: Predictor, costs: Costs = None) -> float:
        """P(g(X) ≠ Y) by quadrature, for anything that predicts 0, …, K − 1."""
        nodes, mass = self.quadrature
        wrong = self._ask(classifier, nodes)[:, None] != np.arange(len(self.priors))
        return float((mass * wrong).sum(axis=0) @ self._costs(costs))

    def bayes_classifier(self, costs: Costs = None) -> "BayesClassifier":
        """The rule of least risk, with `predict` and `predict_proba`."""
        return BayesClassifier(self, self._costs(costs))

    def bayes_risk(self, costs: Costs = None) -> float:
        """The least risk that any classifier can have."""
        stakes = self.quadrature[1] * self._costs(costs)
        return float((stakes.sum(axis=1) - stakes.max(axis=1)).sum())

    def excess_risk(self, classifier: Predictor, costs: Costs = None) -> float:
        """The classifier's risk minus the Bayes risk."""
        return max(0.0, self.risk(classifier, costs) - self.bayes_risk(costs))

    def _ask(self, classifier: Predictor, nodes: Floats) -> Ints:
        predicted = in_blocks(
            lambda rows: np.ravel(classifier.predict(rows.copy())), nodes, width=32
        )
        labels = list(range(len(self.priors)))
        if len(predicted) != len(nodes) or not np.isin(predicted, labels).all():
            raise ValueError(
                f"The classifier must predict one of the law's labels {labels} for "
                f"each row; it predicts {np.unique(predicted)[:5].tolist()}."
            )
        return predicted

    def _costs(self, costs: Costs) -> Floats:
        labels = list(range(len(self.priors)))
        if isinstance(costs, Mapping):
            if unknown := [label for label in costs if label not in labels]:
                raise ValueError(f"costs names {unknown}; the labels are {labels}.")
            costs = [costs.get(label, 1) for label in labels]
        return check_weights(costs, len(labels), "costs")


@dataclass(frozen=True, eq=False)
class BayesClassifier:
    """Predicts the class that it would cost most to miss; ties go to the first."""

    law: Law
    costs: Floats

    @property
    def classes_(self) -> Ints:
        """The labels 0, …, K − 1."""
        return np.arange(len(self.costs))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The law's own class probabilities."""
        return self.law.posterior(X)

    def predict(self, X: ArrayLike) -> Ints:
        """The label of each row."""
        return (self.costs * self.law.posterior(X)).argmax(axis=1)
