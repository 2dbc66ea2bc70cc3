import warnings

import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

from classif import ERM, LeastSquares
from classif.erm import Additive, KernelExpansion, Linear, Network, Trees, solver
from classif.erm.estimator import MODELS
from classif.losses import LOSSES
from classif.penalties import PENALTIES

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")

NETWORK = ERM(model=Network((6,), learning_rate=0.05, tol=1.0))
EXACT = [
    ERM(),
    ERM("exponential", penalty="lasso"),
    ERM("hinge", KernelExpansion(gamma=0.3)),
    ERM(model="additive"),
    ERM(model=Trees(4)),
]


class Squared:
    def value(self, margins):
        return (1 - margins) ** 2

    def derivative(self, margins):
        return 2 * (margins - 1)


@parametrize_with_checks([*EXACT, NETWORK])
def test_scikit_learn_contract(estimator, check):
    # Some checks give inputs near 100, of which a network rightly warns.
    warnings.filterwarnings("ignore", "The network has learnt next to nothing")
    check(estimator)


@pytest.mark.parametrize("model", [*EXACT, NETWORK], ids=repr)
def test_common_properties(model):
    for check in contract.COMMON:
        check(model)
    contract.check_ignores_row_order(model, 1e-6)
    contract.check_weights_repeat_rows(model, 1e-6)


@pytest.mark.parametrize("loss", ["logistic", "exponential"])
def test_rounding_does_not_choose_between_leaves_with_the_same_rows(lecture, loss):
    X, y, rng = lecture.X_train, lecture.y_train, np.random.default_rng(0)
    model = ERM(loss, "trees", "lasso", alpha=0.01)
    expected = model.fit(X, y).decision_function(lecture.X_test)
    for _ in range(5):
        order = rng.permutation(len(y))
        scores = model.fit(X[order], y[order]).decision_function(lecture.X_test)
        assert_allclose(scores, expected, atol=1e-6)


@pytest.mark.parametrize("model", EXACT, ids=repr)
def test_a_shift_is_ignored(model):
    contract.check_ignores_shift(model)


@pytest.mark.parametrize("loss", LOSSES)
def test_without_a_penalty_units_and_redundant_columns_are_ignored(loss):
    contract.check_ignores_units(ERM(loss, alpha=0), tolerance=1e-6)
    contract.check_ignores_redundant_columns(ERM(loss, alpha=0), 1e-6)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("loss", [*LOSSES, Squared()], ids=[*LOSSES, "own"])
def test_every_combination_beats_every_constant(lecture, loss, model, penalty):
    X, y = lecture.X_train, lecture.y_train
    fit = ERM(loss, model, penalty).fit(X, y)
    phi, signs, beta = LOSSES.get(loss, loss).value, 2 * y - 1, fit.model_.beta_
    J = beta @ beta if penalty == "ridge" else np.abs(beta).sum()
    mean_loss = phi(signs * fit.decision_function(X)).mean()
    assert fit.objective_ == pytest.approx(mean_loss + 0.01 * J)
    assert fit.objective_ < min(phi(signs * c).mean() for c in np.linspace(-1, 1, 201))
    if penalty == "lasso" and model != "linear":
        assert 0 < np.count_nonzero(beta) < len(beta)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("model", ["linear", "kernel", "additive", "trees"])
def test_constant_inputs_give_the_log_odds(model, penalty):
    fit = ERM(model=model, penalty=penalty).fit(np.full((4, 2), 0.1), [0, 1, 1, 1])
    assert_allclose(fit.decision_function([[0.1, 0.1], [5, -5]]), np.log(3))


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("model", ["linear", "kernel", "additive", "trees"])
def test_a_strong_lasso_leaves_only_the_intercept(model, loss):
    X, y, _ = contract.blobs()
    assert not ERM(loss, model, "lasso", alpha=10).fit(X, y).model_.beta_.any()


def test_the_squared_loss_is_least_squares():
    X, y, new = contract.blobs()
    expected = 2 * LeastSquares().fit(X, y).decision_function(new)
    fit = ERM(Squared(), alpha=0).fit(X, y)
    assert_allclose(new @ fit.coef_[0] + fit.intercept_[0], expected, atol=1e-8)


def test_one_tree_with_the_squared_loss_is_a_regression_tree():
    X, y, _ = contract.blobs()
    expected = DecisionTreeRegressor(max_depth=2).fit(X, 2 * y - 1).predict(X)
    fit = ERM(Squared(), Trees(1), alpha=0).fit(X, y)
    assert_allclose(fit.decision_function(X), expected, atol=1e-8)


def test_each_tree_lowers_the_objective():
    X, y, _ = contract.blobs()
    objectives = [ERM(model=Trees(t)).fit(X, y).objective_ for t in range(1, 7)]
    assert (np.diff(objectives) < 0).all()


def test_a_function_class_of_ones_own():
    class Squares(Linear):
        def features(self, X):
            return X**2

    X, y, new = contract.blobs()
    expected = ERM().fit(X**2, y).decision_function(new**2)
    assert_array_equal(ERM(model=Squares()).fit(X, y).decision_function(new), expected)


def test_a_search_reaches_into_the_class_and_leaves_it_unfitted():
    X, y, _ = contract.blobs()
    kernel = KernelExpansion()
    search = GridSearchCV(ERM(model=kernel), {"model__gamma": [0.3]}, cv=2).fit(X, y)
    assert search.best_estimator_.model_.basis_.kernel.gamma == 0.3
    assert not hasattr(ERM(model=kernel).fit(X, y), "coef_")
    assert not hasattr(kernel, "beta_")


@pytest.mark.parametrize("model", ["linear", "additive", "trees"])
@pytest.mark.parametrize("loss", ["logistic", "exponential"])
def test_separable_classes_without_a_penalty_warn(loss, model):
    X, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
    with pytest.warns(ConvergenceWarning, match="separable.*alpha"):
        fit = ERM(loss, model, alpha=0).fit(X, y)
    assert np.isfinite(fit.model_.beta_).all()
    assert_array_equal(fit.predict(X), y)


def test_the_hinge_reaches_zero_on_separable_classes():
    fit = ERM("hinge", alpha=0).fit([[0], [1], [2], [3]], [0, 0, 1, 1])
    assert fit.objective_ == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("model", ["linear", "trees", Network(max_iter=1)], ids=str)
def test_stopping_early_warns(monkeypatch, model):
    monkeypatch.setattr(solver, "MAX_STEPS", 1)
    with pytest.warns(ConvergenceWarning):
        ERM(model=model).fit(*contract.blobs()[:2])


@pytest.mark.parametrize(
    "model, shape",
    [
        ("kernel", (2001, 1)),
        ("linear", (4, 2001)),
        ("additive", (4, 251)),
        (Trees(501), (4, 1)),
    ],
)
def test_too_large_a_problem_is_refused(model, shape):
    with pytest.raises(ValueError, match="limit is 2,000"):
        ERM(model=model).fit(np.zeros(shape), np.arange(shape[0]) % 2)


@pytest.mark.parametrize(
    "parameters, word",
    [
        ({"loss": "square"}, "loss"),
        ({"model": "forest"}, "model"),
        ({"model": Linear}, "model"),
        ({"penalty": "l1"}, "penalty"),
        ({"alpha": -1}, "alpha"),
        ({"model": "kernel", "alpha": 0}, "alpha"),
        ({"model": Additive(1)}, "n_knots"),
        ({"model": Trees(0)}, "n_estimators"),
        ({"model": Trees(max_depth=0)}, "max_depth"),
        ({"model": KernelExpansion(gamma=0)}, "gamma"),
    ],
)
def test_a_bad_parameter_is_named(parameters, word):
    with pytest.raises(ValueError, match=word):
        ERM(**parameters).fit(*contract.blobs()[:2])
