import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.utils.estimator_checks import parametrize_with_checks

from classif import KernelLogisticRegression, LogisticRegression

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")


@parametrize_with_checks([KernelLogisticRegression()])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        *contract.COMMON,
        contract.check_ignores_row_order,
        contract.check_ignores_shift,
        contract.check_weights_repeat_rows,
    ],
)
def test_common_properties(check):
    check(KernelLogisticRegression(gamma=0.3))


@pytest.mark.parametrize("units", [1e-9, 1e9])
def test_the_default_gamma_ignores_a_common_unit(units):
    contract.check_ignores_units(KernelLogisticRegression(), units)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_the_optimality_conditions_hold(kernel, n_classes):
    """f = Σ aᵢ κ(xᵢ, ·) is optimal if aᵢ = residual / 2nλ and the aᵢ sum to zero."""
    X, y, new = contract.blobs(n_classes, n=200, d=2)
    new = new[:, :2]
    model = KernelLogisticRegression(0.002, kernel, gamma=0.4).fit(X, y)
    residuals = np.eye(n_classes)[y] - model.predict_proba(X)
    a = residuals[:, 1 if n_classes == 2 else 0 :] / (2 * len(y) * 0.002)
    assert_allclose(a.sum(axis=0), 0, atol=1e-7)
    assert_allclose(model.dual_coef_, a.T, atol=1e-7)
    gram = pairwise_kernels(new, X, kernel, filter_params=True, gamma=0.4, coef0=0)
    expected = np.squeeze(gram @ a + model.intercept_)
    assert_allclose(model.decision_function(new), expected, atol=1e-6)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_linear_kernel_is_ridge_logistic_regression(n_classes):
    X, y, new = contract.blobs(n_classes, n=7_000)
    kernel = KernelLogisticRegression(0.05, "linear").fit(X, y)
    linear = LogisticRegression(0.05).fit(X, y)
    assert_allclose(kernel.predict_proba(new), linear.predict_proba(new))


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_inputs_that_are_all_zero_give_the_class_frequencies(kernel):
    model = KernelLogisticRegression(kernel=kernel).fit(np.zeros((4, 2)), [0, 1, 1, 1])
    assert_allclose(model.predict_proba([[1, 2]]), [[0.25, 0.75]])


@pytest.mark.parametrize(
    ("settings", "n", "n_classes", "words"),
    [
        ({"alpha": 0}, 9, 2, "alpha"),
        ({"kernel": "cosine"}, 9, 2, "kernel"),
        ({"gamma": -1}, 9, 2, "gamma"),
        ({}, 6_001, 2, "6,001 × 6,001"),
        ({"gamma": 9}, 500, 10, "4,509 × 4,509"),
    ],
)
def test_bad_settings_and_sizes_are_refused(settings, n, n_classes, words):
    X, y = np.arange(n)[:, None], np.arange(n) % n_classes
    with pytest.raises(ValueError, match=words):
        KernelLogisticRegression(**settings).fit(X, y)
