import tracemalloc

import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog, minimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from classif import AUCClassifier
from classif.imbalance import _fast_pairs as pairs
from classif.imbalance import ranking
from classif.imbalance.pairs import all_pairs
from classif.laws import Mixture
from classif.losses import LOSSES

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")


class Squared:
    def value(self, margins):
        return (1 - margins) ** 2

    def derivative(self, margins):
        return 2 * (margins - 1)


class RoundedHinge:
    """The hinge with a parabola from 0.9 to 1.1."""

    def value(self, margins):
        return np.clip(1.1 - margins, 0, 0.2) ** 2 / 0.4 + np.maximum(0, 0.9 - margins)

    def derivative(self, margins):
        return -np.clip(1.1 - margins, 0, 0.2) / 0.2


def differences(X, y):
    return (X[y == 1, None] - X[y == 0]).reshape(-1, X.shape[1])


def objective(loss, beta, D, alpha):
    return LOSSES[loss].value(D @ beta).mean() + alpha * beta @ beta


def solve_on_all_pairs(loss, D, alpha):
    """The same problem as a classification of the stored differences."""
    if loss == "exponential":
        start = np.zeros(D.shape[1])
        return minimize(lambda b: objective(loss, b, D, alpha), start, tol=1e-10).x
    signs = (-1) ** np.arange(len(D))
    options = {"C": 1 / (2 * alpha * len(D)), "fit_intercept": False, "tol": 1e-9}
    model = LogisticRegression(solver="newton-cholesky", **options)
    if loss == "hinge":
        model = LinearSVC(loss="hinge", max_iter=10**6, random_state=0, **options)
    return model.fit(D * signs[:, None], signs).coef_[0]


@parametrize_with_checks([AUCClassifier(loss) for loss in LOSSES])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("check", contract.COMMON)
def test_common_properties(check):
    check(AUCClassifier())


@pytest.mark.parametrize("loss", LOSSES)
def test_invariances(loss):
    model = AUCClassifier(loss, alpha=0)
    tolerance = 1e-4 if loss == "hinge" else 1e-6
    contract.check_ignores_row_order(model, tolerance)
    contract.check_ignores_shift(model, tolerance)
    contract.check_ignores_units(model, tolerance=tolerance)
    contract.check_ignores_redundant_columns(model, tolerance)


@pytest.mark.parametrize("spread", [0, 0.1, 3, 15])
@pytest.mark.parametrize(
    ("fast", "loss"),
    [
        (pairs.logistic_pairs, LOSSES["logistic"]),
        (pairs.exponential_pairs, LOSSES["exponential"]),
        (lambda *scores: pairs.hinge_pairs(0.2, *scores), RoundedHinge()),
    ],
    ids=["logistic", "exponential", "hinge"],
)
def test_each_shortcut_equals_the_visit_of_every_pair(fast, loss, spread):
    rng = np.random.default_rng(0)
    scores = [np.round(spread * rng.normal(size=n), 2) for n in (700, 900)]
    for ours, plain in zip(fast(*scores), all_pairs(loss, *scores), strict=True):
        assert_allclose(ours, plain, rtol=0, atol=1e-10 * np.abs(plain).max())


@pytest.mark.parametrize("alpha", [1e-3, 1.0])
@pytest.mark.parametrize("loss", LOSSES)
def test_equals_an_independent_solver(loss, alpha):
    X, y, _ = contract.blobs(n=150)
    X *= [0.1, 1, 5]
    D = differences(X, y)
    ours = AUCClassifier(loss, alpha).fit(X, y).coef_[0]
    theirs = solve_on_all_pairs(loss, D, alpha)
    gap = objective(loss, ours, D, alpha) - objective(loss, theirs, D, alpha)
    assert abs(gap) < 1e-6
    assert_allclose(ours, theirs, atol=2e-3 if loss == "hinge" else 1e-5)


def test_the_unpenalised_hinge_equals_a_linear_programme():
    X, y, _ = contract.blobs(n=40)
    D = differences(X, y)
    dual = linprog(-np.ones(len(D)), A_eq=D.T, b_eq=np.zeros(3), bounds=(0, 1))
    beta = AUCClassifier("hinge", 0).fit(X, y).coef_[0]
    assert objective("hinge", beta, D, 0) == pytest.approx(-dual.fun / len(D), abs=1e-5)


def test_a_loss_of_one_s_own_equals_its_closed_form():
    X, y, _ = contract.blobs()
    D = differences(X, y)
    expected = np.linalg.solve(D.T @ D / len(D) + 0.1 * np.eye(3), D.mean(axis=0))
    assert_allclose(AUCClassifier(Squared(), 0.1).fit(X, y).coef_[0], expected, 1e-6)


@pytest.mark.parametrize("loss", LOSSES)
def test_heavy_tailed_inputs_reach_a_stationary_point(loss, spam):
    X, y = spam[0][:500], spam[2][:500]
    D, beta = differences(X, y), AUCClassifier(loss, 1e-3).fit(X, y).coef_[0]
    steps = 0.01 * np.vstack([np.eye(57)[::4], -np.eye(57)[::4], beta, -beta])
    best = objective(loss, beta, D, 1e-3)
    assert all(objective(loss, beta + s, D, 1e-3) > best - 1e-7 for s in steps)


def test_the_cut_makes_the_fewest_training_errors():
    X, y, _ = contract.blobs()
    model = AUCClassifier().fit(X, y)
    scores = model.decision_function(X)
    fewest = min(np.sum((scores >= t) != y) for t in [*scores, np.inf])
    assert np.sum(model.predict(X) != y) == fewest


@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("y", [[0, 1, 1], [0, 0, 1]])
def test_constant_inputs_give_the_majority(y, alpha):
    model = AUCClassifier(alpha=alpha).fit(np.full((3, 2), 0.1), y)
    assert_array_equal(model.predict([[0.1, 0.1], [5, -5]]), [y[1], y[1]])


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("loss", LOSSES)
def test_a_hundred_million_pairs_need_little_memory(loss):
    direction = np.array([1.0, -0.5, 0.0])
    X, y = Mixture([np.zeros(3), direction]).sample(20_000, 0)
    model = AUCClassifier(loss)
    assert peak_bytes(lambda: model.fit(X, y)) < 50e6
    beta = model.coef_[0]
    assert beta @ direction > 0.999 * np.linalg.norm(beta) * np.linalg.norm(direction)


def test_a_loss_of_one_s_own_is_evaluated_in_blocks():
    scores = np.linspace(0, 1, 5000)  # All the pairs would take 200 MB.
    assert peak_bytes(lambda: all_pairs(Squared(), scores, scores)) < 50e6


@pytest.mark.parametrize("loss", ["logistic", "exponential"])
def test_separable_classes_without_a_penalty_warn(loss):
    X, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
    with pytest.warns(ConvergenceWarning, match="separable.*alpha"):
        model = AUCClassifier(loss, 0).fit(X, y)
    assert_array_equal(model.predict(X), y)


def test_stopping_short_warns(monkeypatch):
    monkeypatch.setattr(ranking, "MAX_STEPS", 1)
    with pytest.warns(ConvergenceWarning, match="stopped short"):
        AUCClassifier().fit(*contract.blobs()[:2])


@pytest.mark.parametrize("bad", [{"loss": "zero-one"}, {"alpha": -1}, {"alpha": None}])
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        AUCClassifier(**bad).fit(*contract.blobs()[:2])
