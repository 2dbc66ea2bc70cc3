import pickle
import tracemalloc
from itertools import islice

import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from classif import SVM
from classif.margins._fast_dual import near_optimum
from classif.margins.smo import best_intercept, smo
from classif.metrics import error_rate

EXACT = 1e-10
LINEAR, GAUSSIAN = SVM(kernel="linear", tol=EXACT), SVM(tol=EXACT)
MODELS = [LINEAR, GAUSSIAN, SVM(kernel="poly", degree=2, coef0=1, tol=EXACT)]
each_kernel = pytest.mark.parametrize("model", MODELS, ids=lambda m: m.kernel)


def libsvm(model):
    return SVC(**{k: v for k, v in model.get_params().items() if k != "solver"})


def alphas(model, y):
    alpha = np.zeros(len(y))
    alpha[model.support_] = model.dual_coef_[0] * (2 * y[model.support_] - 1)
    return alpha


@parametrize_with_checks([LINEAR, GAUSSIAN])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@each_kernel
@pytest.mark.parametrize(
    "check",
    [
        *contract.COMMON,
        contract.check_ignores_row_order,
        contract.check_weights_repeat_rows,
    ],
)
def test_common_properties(model, check):
    check(model)


@pytest.mark.parametrize("model", [LINEAR, GAUSSIAN], ids=repr)
def test_a_shift_is_ignored(model):
    X, y, new = contract.blobs()
    contract.assert_same_fit(model, (X + 1e7, y, new + 1e7), (X, y, new), 1e-6)


@each_kernel
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_a_change_of_unit_is_absorbed_by_gamma_or_by_C(model, unit):
    X, y, new = contract.blobs()
    C = unit**-2 if model.kernel == "linear" else 1
    scaled = clone(model).set_params(C=C).fit(unit * X, y)
    expected = clone(model).fit(X, y).decision_function(new)
    assert_allclose(scaled.decision_function(unit * new), expected, atol=1e-7)


@each_kernel
@pytest.mark.parametrize("C", [0.01, 1, 20])
@pytest.mark.parametrize("tol", [1e-2, 1e-7])
def test_optimality_conditions_and_duality_gap(model, C, tol):
    X, y, _ = contract.blobs()
    weights = np.random.default_rng(0).uniform(0.2, 3, len(y))
    fit = clone(model).set_params(C=C, tol=tol).fit(X, y, sample_weight=weights)
    alpha, prices = alphas(fit, y), C * weights
    margins = (2 * y - 1) * fit.decision_function(X)
    assert ((alpha >= 0) & (alpha <= prices)).all()
    assert abs(fit.dual_coef_.sum()) < 1e-11 * C
    assert (margins[alpha < prices] >= 1 - tol).all()
    assert (margins[alpha > 0] <= 1 + tol).all()
    a = fit.dual_coef_[0]
    squared_norm = a @ fit.kernel_.gram(fit.support_vectors_) @ a
    primal = squared_norm / 2 + prices @ np.maximum(0, 1 - margins)
    dual = alpha.sum() - squared_norm / 2
    assert -1e-10 * primal <= primal - dual <= tol * prices.sum()


@each_kernel
@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 4, 1: 0.5}])
def test_libsvm_gives_the_same_solution(model, class_weight):
    X, y, new = contract.blobs()
    ours = clone(model).set_params(gamma=0.3, class_weight=class_weight).fit(X, y)
    theirs = libsvm(ours).fit(X, y)
    # libsvm keeps its kernel matrix in single precision.
    assert_allclose(
        ours.decision_function(new), theirs.decision_function(new), atol=2e-4
    )
    assert_array_equal(ours.support_, np.sort(theirs.support_))


def test_libsvm_gives_the_same_scores_on_spam_in_as_many_steps(spam):
    X, new, y, _ = spam
    ours, theirs = SVM().fit(X, y), SVC().fit(X, y)
    assert_allclose(
        ours.decision_function(new), theirs.decision_function(new), atol=3e-3
    )
    assert ours.n_iter_ < 1.2 * theirs.n_iter_[0]


@pytest.mark.parametrize(
    ("kernel", "n_support", "error"), [("linear", 93, 0.1707), ("rbf", 90, 0.1362)]
)
def test_values_from_r(lecture, kernel, n_support, error):
    # One Gaussian support vector has α = 2·10⁻⁵, which a loose tolerance can miss.
    fit = SVM(kernel=kernel, gamma=1, tol=1e-8).fit(lecture.X_train, lecture.y_train)
    assert len(fit.support_) == n_support
    for model in fit, SVM(kernel=kernel, gamma=1).fit(lecture.X_train, lecture.y_train):
        predicted = model.predict(lecture.X_test)
        assert error_rate(lecture.y_test, predicted) == pytest.approx(error)


@pytest.mark.parametrize(
    ("x", "y", "C", "slope", "intercept"),
    [
        ([1, 5], [0, 1], 100, 0.5, -1.5),  # both points on the margin
        ([1, 5], [0, 1], 0.01, 0.04, -0.12),  # neither: the middle of an interval
        ([0, 1, 2, 7], [0, 0, 1, 1], 0.001, 0.008, -0.028),
        ([3, 3], [0, 1], 1, 0, 0),  # nothing to learn but the majority
        ([3, 3, 3], [0, 1, 1], 1, 0, 1),
        ([3, 3, 3], [0, 0, 1], 1e9, 0, -1),
        ([-1, 0, 1], [1, 0, 1], 1, 0, 1),
    ],
)
def test_degenerate_cases_in_closed_form(x, y, C, slope, intercept):
    fit = clone(LINEAR).set_params(C=C).fit(np.c_[x], y)
    assert_allclose(fit.coef_, [[slope]], atol=1e-9)
    assert_allclose(fit.intercept_, [intercept], atol=1e-9)


@pytest.mark.parametrize("seed", range(30))
def test_ties_and_rounded_weights_move_neither_intercept_nor_support(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(3, size=(12, 2)), np.arange(12) % 2
    times = rng.integers(1, 4, size=6).repeat(2)  # the classes weigh the same
    model = SVM(C=0.1 / 3, kernel=["linear", "rbf"][seed % 2], gamma=1, tol=EXACT)
    ours = model.fit(X, y, sample_weight=times)
    theirs = libsvm(model).fit(X, y, sample_weight=times)
    repeated = clone(model).fit(X.repeat(times, axis=0), y.repeat(times))
    assert_allclose(ours.intercept_, repeated.intercept_, atol=1e-8)
    assert_allclose(ours.dual_coef_.sum(), 0, atol=1e-12)
    assert np.abs(ours.dual_coef_).min() > 1e-14

    def slack(fit):
        return times @ np.maximum(0, 1 - (2 * y - 1) * fit.decision_function(X))

    assert slack(ours) == pytest.approx(slack(theirs), abs=1e-5)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("C", [0.3, 1, 10])
def test_rounding_does_not_change_the_path(lecture, kernel, C):
    # Otherwise two processors would agree only to within tol.
    X, y = lecture.X_train, lecture.y_train
    expected = SVM(C, kernel).fit(X, y)
    for noise in np.random.default_rng(0).normal(size=(5, *X.shape)):
        fit = SVM(C, kernel).fit(X * (1 + 1e-15 * noise), y)
        assert fit.n_iter_ == expected.n_iter_
        assert_allclose(fit.dual_coef_, expected.dual_coef_, atol=1e-8)


@each_kernel
def test_the_fit_is_that_of_plain_smo(model):
    X, y, new = contract.blobs()
    fit, signs = clone(model).fit(X, y), 2.0 * y - 1
    *_, (a, residuals, _) = smo(fit.kernel_.gram(X), signs, 1, EXACT)
    plain = fit.kernel_(new, X) @ a + best_intercept(residuals, signs, 1)
    assert_array_equal(fit.support_, np.flatnonzero(a))
    assert_allclose(fit.decision_function(new), plain, atol=1e-7)


@pytest.mark.filterwarnings("ignore:SMO stopped")
def test_solver_smo_cut_short_gives_that_iterate_of_plain_smo():
    X, y, _ = contract.blobs()
    iterates = list(smo(X @ X.T, 2.0 * y - 1, 1))
    for n in 1, 40:
        fit = SVM(kernel="linear", max_iter=n, solver="smo").fit(X, y)
        assert_allclose(alphas(fit, y), np.abs(iterates[n][0]), atol=1e-9)


@pytest.mark.parametrize("max_iter", [5000, 1_000_000])
def test_solver_smo_counts_the_steps_of_the_plain_algorithm(lecture, max_iter):
    X, y = lecture.X_train, lecture.y_train
    fit = SVM(kernel="linear", max_iter=max_iter, solver="smo").fit(X, y)
    assert fit.n_iter_ == len(list(smo(X @ X.T, 2.0 * y - 1, 1))) - 1
    assert SVM(kernel="linear", max_iter=max_iter).fit(X, y).n_iter_ < fit.n_iter_ / 10


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", ["unscaled", "large C", "wide", "repeated rows"])
def test_a_badly_scaled_linear_problem_is_solved_in_few_steps(case, lecture):
    X, y = load_breast_cancer(return_X_y=True)
    X, y, C = {
        "unscaled": (X, y, 1),
        "large C": (lecture.X_train, lecture.y_train, 10_000),
        "wide": (X[10::25], y[10::25], 1),
        "repeated rows": (np.tile(X[:100], (3, 1)), np.tile(y[:100], 3), 1),
    }[case]
    fit = SVM(C, "linear").fit(X, y)
    slack = np.maximum(0, 1 - (2 * y - 1) * fit.decision_function(X))
    half_norm = (fit.coef_**2).sum() / 2
    dual = alphas(fit, y).sum() - half_norm
    assert half_norm + C * slack.sum() == pytest.approx(dual, rel=1e-5)
    assert abs(fit.dual_coef_.sum()) < 1e-10 * C
    assert fit.n_iter_ < 100


@pytest.mark.parametrize("seed", range(20))
def test_a_restart_is_feasible_and_a_few_steps_from_optimal_on_tied_inputs(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(3, size=(30, 2)) * [1.0, 100], rng.choice([-1.0, 1], 30)
    C = 10.0 ** (seed % 5 - 2) * rng.integers(1, 4, 30)
    a = near_optimum(X, y, C)
    assert ((y * a >= 0) & (y * a <= C)).all() and abs(a.sum()) < 1e-10 * C.max()
    assert len(list(islice(smo(X @ X.T, y, C, 1e-6, a), 50))) < 50


def test_a_fit_that_stalls_gives_up_early(monkeypatch):
    monkeypatch.setattr("classif.margins._fast_dual.PATIENCE", 100)
    monkeypatch.setattr("classif.margins._fast_dual.MAX_FEATURES", 0)
    with pytest.warns(ConvergenceWarning, match="Standardise"):
        fit = SVM(kernel="linear", max_iter=2000).fit(
            *load_breast_cancer(return_X_y=True)
        )
    assert fit.n_iter_ < 1000


def test_support_counts_the_rows_of_zero_weight():
    fit = clone(LINEAR).fit([[9], [0], [4]], [0, 0, 1], sample_weight=[0, 1, 1])
    assert_array_equal(fit.support_, [1, 2])
    assert_array_equal(fit.support_vectors_, [[0], [4]])


def test_only_the_linear_kernel_has_slopes():
    assert not hasattr(SVM().fit([[0], [1]], [0, 1]), "coef_")


@each_kernel
def test_stopping_early_warns(model):
    X, y, new = contract.blobs()
    with pytest.warns(ConvergenceWarning, match="stopped after 5 steps"):
        fit = clone(model).set_params(max_iter=5).fit(X, y)
    assert np.isfinite(fit.decision_function(new)).all()


@each_kernel
def test_a_tolerance_met_at_the_start_gives_the_majority_rule(model):
    X, y, new = contract.blobs()
    fit = clone(model).set_params(tol=2).fit(X, y)
    assert_array_equal(fit.predict(new), np.bincount(y).argmax())


@pytest.mark.parametrize(
    "bad",
    [
        {"C": 0},
        {"C": np.inf},
        {"tol": 0},
        {"max_iter": 0},
        {"solver": "newton"},
        {"kernel": "radial"},
        {"gamma": -1},
        {"class_weight": {7: 1}},
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        SVM(**bad).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_inputs_whose_squares_overflow_are_refused(kernel):
    with pytest.raises(ValueError, match="overflows"):
        SVM(kernel=kernel, gamma=1).fit([[0], [1e200]], [0, 1])


def test_too_many_rows_are_refused():
    with pytest.raises(ValueError, match="40,001 × 40,001"):
        SVM().fit(np.zeros((40_001, 1)), np.arange(40_001) % 2)


def test_a_small_cache_changes_nothing(monkeypatch):
    X, y, _ = contract.blobs()
    expected = SVM().fit(X, y).dual_coef_
    monkeypatch.setattr("classif.margins._fast_dual.WHOLE_ROWS", 0)
    monkeypatch.setattr("classif.kernels._fast_gram.CACHE_BYTES", 3 * 8 * len(y))
    assert_allclose(SVM().fit(X, y).dual_coef_, expected, atol=1e-12)


def test_neither_the_model_nor_a_million_predictions_keep_a_kernel_matrix(lecture):
    fit = SVM().fit(lecture.X_train, lecture.y_train)
    assert len(pickle.dumps(fit)) < 10_000
    new = np.zeros((1_000_000, 2))
    tracemalloc.start()
    fit.predict(new)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
