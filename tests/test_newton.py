import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from classif import newton


class Hyperbola:
    """√(1 + θ²): a full Newton step sends θ to −θ³, which diverges if |θ| > 1."""

    def value(self, theta):
        return np.hypot(1, theta[0])

    def derivatives(self, theta):
        return theta / self.value(theta), np.array([[self.value(theta) ** -3]])


def test_halving_rescues_a_start_from_which_full_steps_diverge():
    path = newton.newton(Hyperbola(), np.array([10.0]))
    assert abs(path[-1][0]) < 1e-12
    assert (np.diff([Hyperbola().value(theta) for theta in path]) <= 0).all()


def test_stopping_short_warns(monkeypatch):
    monkeypatch.setattr(newton, "MAX_STEPS", 1)
    with pytest.warns(ConvergenceWarning, match="not converged after 1"):
        newton.newton(Hyperbola(), np.array([10.0]))
