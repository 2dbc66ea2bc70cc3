"""Each convex problem against a solver that shares no code with ours."""

import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import sqrtm
from scipy.optimize import approx_fprime, linprog, minimize
from scipy.special import expit
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import SplineTransformer
from sklearn.svm import SVC

from classif import ERM, SVM, KernelLogisticRegression, LogisticRegression
from classif.erm import KernelExpansion, Network
from classif.erm.network import batch_loss
from classif.erm.objective import Objective
from classif.losses import LOSSES
from classif.penalties import PENALTIES

SMOOTH = {
    "logistic": lambda m: (np.logaddexp(0, -m), -expit(-m)),
    "exponential": lambda m: (np.exp(-m), -np.exp(-m)),
}


def by_linear_programme(H, signs, w, alpha):
    n, p = H.shape
    A = signs[:, None] * np.column_stack([np.ones(n), H])
    costs = np.r_[0, np.full(p, alpha), 0, np.full(p, alpha), w]
    return linprog(costs, -np.hstack([A, -A, np.eye(n)]), -np.ones(n)).fun


def by_libsvm(H, signs, w, alpha):
    svm = SVC(C=1 / (2 * alpha), kernel="linear", tol=1e-7).fit(H, signs, w)
    slacks = np.maximum(0, 1 - signs * svm.decision_function(H))
    return w @ slacks + alpha * (svm.coef_**2).sum()


def by_quasi_newton(H, signs, w, alpha, loss, power):
    """With β the difference of two non-negative vectors, both penalties are smooth."""
    A = signs[:, None] * np.column_stack([np.ones(len(H)), H, -H])

    def objective(v):
        values, slopes = SMOOTH[loss](A @ v)
        pull = np.r_[0, alpha * power * v[1:] ** (power - 1)]
        return w @ values + alpha * (v[1:] ** power).sum(), A.T @ (w * slopes) + pull

    bounds = [(None, None)] + [(0, None)] * (A.shape[1] - 1)
    options = {"ftol": 0, "gtol": 1e-9, "maxcor": 40}
    start = np.zeros(A.shape[1])
    return minimize(objective, start, jac=True, bounds=bounds, options=options).fun


def least_objective(H, y, weights, loss, penalty, alpha):
    problem = H, 2.0 * y - 1, weights / weights.sum(), alpha
    if loss == "hinge":
        return (by_libsvm if penalty == "ridge" else by_linear_programme)(*problem)
    return by_quasi_newton(*problem, loss, 2 if penalty == "ridge" else 1)


def design(fit, X):
    if fit.model == "additive":
        return SplineTransformer(n_knots=6).fit_transform(X)
    if fit.model == "trees":
        leaves = [tree.apply(X)[:, None] for tree in fit.model_.trees_]
        return np.hstack([1.0 * (leaf == np.unique(leaf)) for leaf in leaves])
    if fit.model == "linear":
        return X
    gram = rbf_kernel(X, gamma=1.0)
    return sqrtm(gram).real if fit.penalty == "ridge" else gram


@pytest.mark.parametrize("alpha", [1e-3, 3e-2])
@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize(
    "model", ["linear", KernelExpansion(gamma=1.0), "additive", "trees"], ids=str
)
@pytest.mark.parametrize("loss", LOSSES)
def test_the_minimum_is_an_independent_solvers(lecture, loss, model, penalty, alpha):
    X, y = lecture.X_train[::2], lecture.y_train[::2]
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    fit = ERM(loss, model, penalty, alpha).fit(X, y, weights)
    expected = least_objective(design(fit, X), y, weights, loss, penalty, alpha)
    assert fit.objective_ == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("loss", LOSSES)
def test_the_minimum_on_spam(spam, loss, penalty):
    X, y = spam[0][:600], spam[2][:600]
    expected = least_objective(X, y, np.ones(600), loss, penalty, 0.005)
    fit = ERM(loss, "linear", penalty, 0.005).fit(X, y)
    assert fit.objective_ == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("seed", range(40))
def test_the_hinge_with_ties_flat_minima_and_more_columns_than_rows(seed, penalty):
    rng = np.random.default_rng(seed)
    n, d = 2 * rng.integers(1, 12), rng.integers(1, 15)
    X, y = 1.0 * rng.integers(3, size=(n, d)), np.arange(n) % 2
    alpha = 10 ** rng.uniform(-2.5, 1)
    expected = least_objective(X, y, np.ones(n), "hinge", penalty, alpha)
    fit = ERM("hinge", "linear", penalty, alpha).fit(X, y)
    assert fit.objective_ == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("penalty", "slope", "intercept"), [("ridge", 0.125, -0.25), ("lasso", 0, 0)]
)
def test_the_middle_of_an_interval_of_best_intercepts(penalty, slope, intercept, order):
    # No margin reaches 1, so the mean hinge is 1 − 1.25·β for any intercept between
    # −1 and 1 − 4β. Ridge adds 5β², and the lasso 5|β|.
    X, y = np.array([[0.0], [2], [3], [4]]), np.array([0, 0, 1, 1])
    fit = ERM("hinge", "linear", penalty, alpha=5).fit(X[::order], y[::order])
    assert fit.coef_.item() == pytest.approx(slope, abs=1e-8)
    assert fit.intercept_.item() == pytest.approx(intercept, rel=1e-8, abs=0)


@pytest.mark.parametrize("seed", range(10))
def test_a_strongly_penalised_hinge_has_libsvms_scores(lecture, seed):
    rows = np.random.default_rng(seed).permutation(len(lecture.y_train))
    rows = np.concatenate([rows[lecture.y_train[rows] == c][:40] for c in (0, 1)])
    X, y = lecture.X_train[rows], lecture.y_train[rows]
    fit = ERM("hinge", KernelExpansion(gamma=1.0), alpha=0.5).fit(X, y)
    svm = SVC(C=1 / len(y), gamma=1.0, tol=1e-9).fit(X, y)
    assert_allclose(fit.decision_function(X), svm.decision_function(X), atol=1e-6)


@pytest.mark.parametrize("loss", SMOOTH)
def test_the_lasso_is_exactly_zero_where_the_gradient_is_below_alpha(spam, loss):
    X, signs = spam[0], 2 * spam[2] - 1
    fit = ERM(loss, penalty="lasso", alpha=0.02).fit(X, signs)
    gradient = signs * SMOOTH[loss](signs * fit.decision_function(X))[1] @ X / len(X)
    zero = fit.coef_[0] == 0
    assert 0 < zero.sum() < len(zero)
    assert_array_equal(zero, np.abs(gradient) < 0.02 - 1e-8)
    assert_allclose(gradient[~zero], -0.02 * np.sign(fit.coef_[0, ~zero]), atol=1e-8)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("loss", LOSSES)
def test_a_network_without_hidden_layers_finds_the_linear_minimum(loss, penalty):
    X, y, _ = contract.blobs()
    fits = [
        ERM(loss, model, penalty, 0.05, {0: 1, 1: 2}).fit(X, y)
        for model in (Network((), tol=1e-6), "linear")
    ]
    assert fits[0].objective_ == pytest.approx(fits[1].objective_, rel=1e-3)


def test_the_named_estimators_are_cases(lecture):
    X, y, new = lecture.X_train, lecture.y_train, lecture.X_test[:200]
    kernel = KernelExpansion(gamma=1.0)
    for named, case in [
        (LogisticRegression(), ERM(alpha=0)),
        (SVM(kernel="rbf", gamma=1.0, tol=1e-8), ERM("hinge", kernel, alpha=1 / 400)),
        (KernelLogisticRegression(0.01, gamma=1.0), ERM("logistic", kernel)),
    ]:
        expected = named.fit(X, y).decision_function(new)
        assert_allclose(case.fit(X, y).decision_function(new), expected, atol=1e-4)


@pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
def test_gradients_and_curvatures_are_finite_differences(loss):
    rng = np.random.default_rng(0)
    scores, signs = rng.normal(size=12), rng.choice([-1.0, 1.0], 12)
    objective = Objective(loss, PENALTIES["ridge"], 0, signs, rng.dirichlet([1] * 12))
    gradient = approx_fprime(scores, objective.value, 1e-8, np.zeros(1))
    assert_allclose(objective.slopes(scores, 1e-6), gradient, atol=1e-6)
    hessian = approx_fprime(scores, objective.slopes, 1e-8, 0.5)
    assert_allclose(np.diag(objective.curvatures(scores, 0.5)), hessian, atol=1e-6)

    halves = [
        batch_loss(objective, scores[r, None], r) for r in np.split(np.arange(12), 2)
    ]
    values, slopes = zip(*halves, strict=True)
    assert np.mean(values) == pytest.approx(objective.value(scores, np.zeros(1)))
    assert_allclose(np.ravel(slopes) / 2, gradient, atol=1e-6)
