import warnings

import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime, linprog
from sklearn import linear_model
from sklearn.datasets import load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

from classif import LogisticRegression
from classif.arrays import with_intercept
from classif.metrics import auc, error_rate
from classif.probabilities.logistic_objective import fit_logistic

pytestmark = pytest.mark.filterwarnings(
    "error::sklearn.exceptions.ConvergenceWarning", "error::RuntimeWarning"
)
MODELS = [LogisticRegression(), LogisticRegression(alpha=0.01)]


@parametrize_with_checks(MODELS)
def test_scikit_learn_contract(estimator, check):
    # Many of these checks use separable classes.
    warnings.filterwarnings("ignore", "The classes are separable")
    check(estimator)


@pytest.mark.parametrize("check", contract.COMMON)
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_common_properties(model, check):
    check(model)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_row_order_shift_and_weights(model):
    contract.check_ignores_row_order(model)
    contract.check_ignores_shift(model)
    contract.check_weights_repeat_rows(model)


def test_units_and_redundant_columns_are_ignored_without_a_penalty():
    contract.check_ignores_units(LogisticRegression())
    contract.check_ignores_redundant_columns(LogisticRegression())


def test_the_running_example_has_the_values_of_r(lecture):
    model = LogisticRegression().fit(lecture.X_train, lecture.y_train)
    assert_allclose(model.intercept_, [-0.0966437], atol=1e-7)
    assert_allclose(model.coef_, [[0.7698177, -1.0514373]], atol=1e-7)
    assert_allclose(model.standard_errors_, [0.20596, 0.18030, 0.16737], atol=5e-6)
    X, y = lecture.X_test, lecture.y_test
    assert error_rate(y, model.predict(X)) == pytest.approx(0.1808)
    assert auc(y, model.decision_function(X)) == pytest.approx(0.871111, abs=1e-6)


def assert_agrees_with_scikit_learn(X, y, alpha):
    C = 1 / (2 * len(y) * alpha) if alpha else np.inf
    theirs = linear_model.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-13)
    with warnings.catch_warnings(action="ignore"):
        theirs.fit(X, y)
    ours = LogisticRegression(alpha).fit(X, y)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-6)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-8)


@pytest.mark.parametrize("alpha", [0, 1e-3])
def test_spam_agrees_with_scikit_learn(spam, alpha):
    assert_agrees_with_scikit_learn(spam[0], spam[2], alpha)


@pytest.mark.parametrize(("alpha", "n_columns"), [(0, 3), (0.01, 13)])
def test_three_wines_agree_with_scikit_learn(alpha, n_columns):
    X, y = load_wine(return_X_y=True)
    assert_agrees_with_scikit_learn(X[:, :n_columns], y, alpha)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_derivatives_match_finite_differences(n_classes):
    X, y, _ = contract.blobs(n_classes)
    rng = np.random.default_rng(0)
    weights = rng.dirichlet(np.ones(len(y)))
    objective = fit_logistic(X, y, weights, np.array([0, 0.1, 0.3])).objective
    theta = rng.normal(size=3 * (n_classes - 1))
    gradient, hessian = objective.derivatives(theta)
    assert_allclose(gradient, approx_fprime(theta, objective.value), atol=1e-6)
    slopes = approx_fprime(theta, lambda t: objective.derivatives(t)[0])
    assert_allclose(hessian, slopes, atol=1e-6)


@pytest.mark.parametrize("y", [[0, 0, 1, 1], [0, 1, 1, 2]])
def test_separable_classes_warn_and_are_predicted(y):
    X = [[0], [1], [2], [3]]
    with pytest.warns(ConvergenceWarning, match="separable.*alpha"):
        model = LogisticRegression().fit(X, y)
    assert np.isfinite(model.coef_).all()
    assert_array_equal(model.predict(X), y)
    assert_array_equal(LogisticRegression(alpha=1e-3).fit(X, y).predict(X), y)


def is_separable(X, y):
    """Whether some scores rank no wrong class first, and do not tie everywhere."""
    unit = np.eye(y.max() + 1)
    gaps = np.vstack(
        [np.kron(unit[c] - unit, x) for x, c in zip(with_intercept(X), y, strict=True)]
    )
    return linprog(-gaps.sum(axis=0), -gaps, 0 * gaps[:, 0], bounds=(-1, 1)).fun < -1e-6


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_warning_agrees_with_a_linear_programme(n_classes):
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(100):
        y = np.arange(6 * n_classes) % n_classes
        # Rounding makes ties, and so separation with points on the boundary.
        X = np.round(rng.normal(size=(len(y), 2)) + 0.7 * y[:, None])
        with warnings.catch_warnings(record=True, action="always") as caught:
            LogisticRegression().fit(X, y)
        verdicts.append(is_separable(X, y))
        assert len(caught) == verdicts[-1]
    assert 15 < sum(verdicts) < 85


def test_partial_separation_leaves_the_other_coefficients_right():
    X, y, _ = contract.blobs()
    flag = (y == 1) & (np.arange(len(y)) < 12)
    with pytest.warns(ConvergenceWarning, match="separable"):
        model = LogisticRegression().fit(np.column_stack([X, flag]), y)
    rest = LogisticRegression().fit(X[~flag], y[~flag])
    assert_allclose(model.coef_[:, :3], rest.coef_, atol=1e-8)


def test_a_distant_well_classified_point_is_not_separation():
    X, y, _ = contract.blobs()
    model = LogisticRegression().fit(X, y)
    wider = LogisticRegression().fit(np.vstack([X, 1e4 * model.coef_]), [*y, 1])
    assert_allclose(wider.coef_, model.coef_, atol=1e-7)


def test_raw_powers_give_the_fit_of_centred_ones():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(200, 1)), rng.integers(2, size=200)
    raw, centred = ((x + shift) ** np.arange(1, 4) for shift in (300, 0))
    contract.assert_same_fit(MODELS[0], (raw, y, raw), (centred, y, centred), 1e-6)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_constant_inputs_give_the_class_frequencies(model):
    model = LogisticRegression(model.alpha).fit(
        np.full((6, 2), 0.1), [0, 1, 1, 2, 2, 2]
    )
    assert_allclose(model.predict_proba([[5, -5]]), [[1 / 6, 2 / 6, 3 / 6]])


def test_ridge_shares_a_coefficient_between_copies_of_a_column():
    X, y, _ = contract.blobs()
    twice = LogisticRegression(alpha=0.02).fit(np.hstack([X, X]), y)
    once = LogisticRegression(alpha=0.01).fit(X, y)
    assert_allclose(twice.coef_, np.tile(once.coef_ / 2, 2))


@pytest.mark.parametrize("alpha", [-1, np.nan, "1"])
def test_a_bad_penalty_is_named(alpha):
    with pytest.raises(ValueError, match="alpha"):
        LogisticRegression(alpha).fit([[0], [1]], [0, 1])


def test_too_large_a_hessian_is_refused():
    with pytest.raises(ValueError, match="7,065 × 7,065.*4,000"):
        LogisticRegression().fit(np.zeros((10, 784)), np.arange(10))
