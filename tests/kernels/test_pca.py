import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import decomposition
from sklearn.utils.estimator_checks import parametrize_with_checks

from classif import KernelPCA
from classif.kernels import _fast_eigen as eigen

X, _, NEW = contract.blobs()


def assert_same_up_to_signs(ours, theirs):
    assert_allclose(ours * np.sign((ours * theirs).sum(axis=0)), theirs, atol=1e-9)


@parametrize_with_checks([KernelPCA()])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_scikit_learn_gives_the_same_components(kernel):
    ours = KernelPCA(3, kernel, 0.3).fit(X)
    theirs = decomposition.KernelPCA(3, kernel=kernel, gamma=0.3, coef0=0).fit(X)
    assert_allclose(ours.eigenvalues_, theirs.eigenvalues_)
    assert_same_up_to_signs(ours.transform(NEW), theirs.transform(NEW))


def test_the_linear_kernel_is_pca_and_spare_components_are_zero():
    ours = KernelPCA(5, "linear").fit(X)
    pca = decomposition.PCA().fit(X)
    assert_same_up_to_signs(ours.transform(NEW)[:, :3], pca.transform(NEW))
    assert_array_equal(ours.transform(NEW)[:, 3:], 0)
    assert_array_equal(ours.eigenvalues_[3:], 0)


def test_components_are_centred_and_uncorrelated_with_the_stated_variances():
    model = KernelPCA(4)
    components = model.fit_transform(X)
    assert_allclose(components.mean(axis=0), 0, atol=1e-12)
    assert_allclose(components.T @ components, np.diag(model.eigenvalues_), atol=1e-10)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_row_order_shift_and_unit_are_ignored_signs_included(kernel):
    model = KernelPCA(3, kernel)
    expected = model.fit(X).transform(NEW)
    assert_allclose(model.fit(X[::-1]).transform(NEW), expected, atol=1e-9)
    assert_allclose(model.fit(X + 1e7).transform(NEW + 1e7), expected, atol=1e-6)
    unit = 1e-9 if kernel == "linear" else 1
    assert_allclose(model.fit(X * 1e-9).transform(NEW * 1e-9) / unit, expected)


ANGLES = np.linspace(0, 2 * np.pi, 800, endpoint=False)
CLOUD = np.random.default_rng(0).normal(size=(800, 2))
LARGE = {
    "ordinary": (CLOUD, "rbf", 0.5),
    "polynomial": (CLOUD, "poly", 0.5),
    "of low rank": (CLOUD, "linear", 1),
    "close eigenvalues": (CLOUD, "rbf", 1e4),
    "double eigenvalues": (np.c_[np.cos(ANGLES), np.sin(ANGLES)], "rbf", 5),
    "identity": (np.arange(800)[:, None], "rbf", 1e3),
    "constant": (np.ones((800, 2)), "rbf", 1),
}


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("case", LARGE)
def test_iterating_gives_the_axes_of_the_definition(monkeypatch, case, count):
    points, kernel, gamma = LARGE[case]
    iterated = KernelPCA(count, kernel, gamma).fit(points)
    monkeypatch.setattr(eigen, "LANCZOS_ROWS", np.inf)
    direct = KernelPCA(count, kernel, gamma).fit(points)
    assert_allclose(iterated.eigenvalues_, direct.eigenvalues_)
    assert_allclose(iterated.dual_coef_, direct.dual_coef_, atol=1e-9)


def test_identical_points_have_no_components():
    assert_array_equal(KernelPCA().fit(np.full((5, 3), 0.1)).transform(NEW), 0)


@pytest.mark.parametrize("n", [10, 50, 200])
def test_a_repeated_eigenvalue_is_found(n):
    # So narrow a kernel makes the Gram matrix the identity.
    model = KernelPCA(gamma=1e3).fit(np.arange(n)[:, None])
    assert_allclose(model.eigenvalues_, [1, 1])


@pytest.mark.parametrize(
    ("model", "n", "words"),
    [
        (KernelPCA(0), 5, "n_components"),
        (KernelPCA(6), 5, "n_components=6 is above n_samples=5"),
        (KernelPCA(), 6001, "6,001 × 6,001"),
    ],
)
def test_impossible_sizes_are_refused(model, n, words):
    with pytest.raises(ValueError, match=words):
        model.fit(np.zeros((n, 2)))
