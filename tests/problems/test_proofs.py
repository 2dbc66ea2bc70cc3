"""The formulas that the proofs ask for, on random numbers."""

import numpy as np
import pytest
from problems.oracles import derivative, rule
from scipy import special, stats

import classif
from classif.laws import Finite, Mixture

pytestmark = pytest.mark.parametrize("seed", range(3))


@pytest.fixture
def rng(seed):
    return np.random.default_rng(seed)


def test_normal_equations_and_concavity(rng):
    X, y = np.c_[np.ones(30), rng.normal(size=(30, 2))], rng.integers(2, size=30)
    theta, u = np.linalg.solve(X.T @ X, X.T @ y), rng.normal(size=3)
    least, other = (((y - X @ t) ** 2).sum() for t in (theta, theta + u))
    assert other == pytest.approx(least + ((X @ u) ** 2).sum())
    assert np.mean((X @ theta > 0.5) != y) <= 4 * least / 30

    def along(t):
        return stats.bernoulli.logpmf(y, special.expit(X @ (theta + t * u))).sum()

    scores, eta = X @ theta, special.expit(X @ theta)
    assert along(0) == pytest.approx(y @ scores - np.logaddexp(0, scores).sum())
    assert derivative(along, 0) == pytest.approx((y - eta) @ X @ u, 1e-5)
    curvature = derivative(lambda t: derivative(along, t), 0)
    assert curvature == pytest.approx(-(eta * (1 - eta)) @ (X @ u) ** 2, 1e-4)


def test_excess_risk_cover_hart_and_costs(rng):
    (eta, guess), tau = rng.random((2, 12)), rng.random()
    law, g = Finite(eta), (guess > 0.5) * 1
    bayes, excess = law.bayes_risk(), law.excess_risk(rule(g))
    assert excess == pytest.approx(np.mean(abs(2 * eta - 1) * (g != (eta > 0.5))))
    assert excess <= 2 * np.sqrt(np.mean((guess - eta) ** 2))
    differ, Z = np.mean(2 * eta * (1 - eta)), np.minimum(eta, 1 - eta)
    assert differ == pytest.approx(2 * bayes * (1 - bayes) - 2 * Z.var())
    assert differ - bayes == pytest.approx(np.mean(Z * (1 - 2 * Z)))
    cost = law.risk(rule(g), [tau, 1 - tau])
    assert cost == pytest.approx((1 - tau) * eta.mean() + np.mean((tau - eta) * g))


def test_finite_class(rng):
    risks = rng.random(10)
    errors = rng.binomial(100, risks, (2000, 10)) / 100
    excess = risks[errors.argmin(axis=1)] - risks.min()
    assert (excess <= 2 * abs(errors - risks).max(axis=1)).all()
    assert np.mean(excess > np.sqrt(2 * np.log(2 * 10 / 0.1) / 100)) <= 0.1


def test_gaussian_classes(rng):
    means, root = rng.normal(size=(2, 2)), rng.normal(size=(2, 2))
    covariance, delta = root @ root.T + np.eye(2), means[1] - means[0]
    beta, X = np.linalg.solve(covariance, delta), rng.normal(size=(5, 2))
    law = Mixture(means, [0, 1], covariance)
    odds = special.logit(law.posterior(X)[:, 1])
    assert odds == pytest.approx((X - means.mean(axis=0)) @ beta)
    risk = special.ndtr(-np.sqrt(delta @ beta) / 2)
    assert law.bayes_risk() == pytest.approx(risk, abs=1e-3)


def test_adaboost(rng):
    X, y = rng.normal(size=(40, 2)), rng.choice([-1, 1], 40)
    model = classif.AdaBoost(10).fit(X, y)
    errors, loss = (
        model.estimator_errors_,
        np.exp(-y * model.decision_function(X)).mean(),
    )
    assert loss == pytest.approx(np.prod(2 * np.sqrt(errors * (1 - errors))))
    assert 1 - model.score(X, y) <= loss <= np.exp(-20 * (0.5 - errors.max()) ** 2)
