"""The distance, kernel, impurity or loss that is passed is the one that runs."""

import re
from types import SimpleNamespace

import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import decomposition
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC, LinearSVC

import classif
from classif import KNN, SVM, DecisionTree, losses
from classif.arrays import one_hot
from classif.erm import KernelExpansion
from classif.kernels.kernel import KERNELS
from classif.multiclass import largest_hinge, sum_of_hinges
from classif.multiclass import losses as hinges
from classif.trees import growing

X, Y, NEW = contract.blobs(d=6)
A = np.random.default_rng(0).normal(size=(6, 6))


def skewed(X, Z):
    return X @ A @ A.T @ Z.T


def root(shares):
    return np.sqrt(shares * (1 - shares)).sum(axis=0)


@pytest.fixture(scope="module")
def page(pytestconfig):
    """What the reference's first example defines."""
    text = (pytestconfig.rootpath / "chapters/library.md").read_text("utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", text, re.S)[1], names)
    return SimpleNamespace(**names)


def test_a_distance_on_a_clock(page):
    rng = np.random.default_rng(0)
    hours, new = rng.uniform(0, 24, (300, 1)), rng.uniform(-1, 1, (200, 1)) % 24
    y = rng.random(300) < hours[:, 0] / 24
    circle = [
        np.c_[np.cos(h * np.pi / 12), np.sin(h * np.pi / 12)] for h in (hours, new)
    ]
    theirs = KNeighborsClassifier(15).fit(circle[0], y)
    ours = KNN(15, page.clock).fit(hours, y)
    assert_allclose(ours.predict_proba(new), theirs.predict_proba(circle[1]))
    path = classif.knn_error_path(hours, y, new, y[:200], [15], page.clock)
    assert path[0] == pytest.approx(1 - theirs.score(circle[1], y[:200]))


@pytest.mark.parametrize("solver", ["auto", "smo"])
@pytest.mark.parametrize("whole_rows", [0, 1000])
def test_a_kernel_for_the_svm(monkeypatch, page, whole_rows, solver):
    monkeypatch.setattr("classif.margins._fast_dual.WHOLE_ROWS", whole_rows)
    for kernel in page.laplace, skewed:
        ours = SVM(0.1, kernel, tol=1e-8, solver=solver).fit(X, Y)
        expected = SVC(C=0.1, kernel=kernel, tol=1e-8).fit(X, Y).decision_function(NEW)
        assert_allclose(ours.decision_function(NEW), expected, atol=1e-4)


@pytest.mark.parametrize(
    "make",
    [
        classif.KernelLogisticRegression,
        classif.MulticlassSVM,
        lambda kernel: classif.ERM(model=KernelExpansion(kernel)),
    ],
)
def test_a_kernel_is_a_change_of_features(make):
    ours, linear = make(kernel=skewed).fit(X, Y), make(kernel="linear").fit(X @ A, Y)
    expected = linear.decision_function(NEW @ A)
    assert_allclose(ours.decision_function(NEW), expected, atol=1e-4)


def test_a_kernel_for_principal_components():
    ours = classif.KernelPCA(kernel=skewed).fit(X).transform(NEW)
    theirs = decomposition.PCA(2).fit(X @ A).transform(NEW @ A)
    assert_allclose(abs(ours), abs(theirs), atol=1e-8)


@pytest.mark.parametrize("name", ["skewed", "linear"])
def test_a_kernel_in_the_dictionary(monkeypatch, name):
    monkeypatch.setitem(KERNELS, name, lambda X, Z, k: skewed(X, Z))
    named, passed = (SVM(0.1, kernel).fit(X, Y) for kernel in (name, skewed))
    assert_allclose(named.decision_function(NEW), passed.decision_function(NEW))


@pytest.mark.parametrize("seed", range(5))
def test_an_impurity_on_inputs_with_ties(monkeypatch, page, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(5, size=(120, 4)) / 3, rng.integers(3, size=120)
    weights = rng.integers(1, 4, 120) / 7
    for impurity in root, page.minority:
        monkeypatch.setitem(growing.IMPURITIES, "mine", impurity)
        plain = growing.grow(X, one_hot(y, 3), weights, impurity)
        for criterion in impurity, "mine":
            tree = DecisionTree(criterion).fit(X, y, weights).tree_
            assert_array_equal(tree.feature, plain.feature)
            assert_allclose(tree.threshold, plain.threshold)


def test_a_forest_takes_its_impurity():
    tree = DecisionTree(root, max_features="sqrt")
    expected = classif.Bagging(tree, 5, random_state=0).fit(X, Y).predict_proba(NEW)
    for criterion, same in (root, True), ("gini", False):
        forest = classif.RandomForest(5, random_state=0, criterion=criterion).fit(X, Y)
        assert np.array_equal(forest.predict_proba(NEW), expected) == same


def test_a_loss(page):
    # A large intercept_scaling all but frees the intercept of the penalty.
    theirs = LinearSVC(C=1 / (0.02 * len(X)), intercept_scaling=1e3, tol=1e-10)
    ours = classif.ERM(page.SquaredHinge(), alpha=0.01).fit(X, Y)
    assert_allclose(ours.coef_, theirs.fit(X, Y).coef_, atol=1e-4)


@pytest.mark.parametrize("method", [classif.ERM, classif.AUCClassifier])
def test_a_subclass_of_a_named_loss_takes_no_shortcut(method):
    class Disguised(losses.Hinge):
        value, derivative = losses.Logistic.value, losses.Logistic.derivative

    expected = method("logistic").fit(X, Y).coef_
    assert_allclose(method(Disguised()).fit(X, Y).coef_, expected, atol=1e-6)


def test_a_multiclass_loss(monkeypatch):
    # Doubling the margins is halving the scores and quartering alpha.
    doubled = sum_of_hinges(lambda own, others: -2 * others)
    monkeypatch.setitem(hinges.LOSSES, "doubled", doubled)
    X, y, _ = contract.blobs(3)
    usual = classif.MulticlassSVM("lee", 0.01, "linear").fit(X, y)
    for loss in doubled, "doubled":
        ours = classif.MulticlassSVM(loss, 0.04, "linear").fit(X, y)
        assert ours.objective_ == pytest.approx(usual.objective_)


WRONG_SLOPE = SimpleNamespace(value=lambda m: np.exp(-m), derivative=np.exp)


@pytest.mark.parametrize(
    "model, words",
    [
        (KNN(metric="manhattan"), "unless a function"),
        (KNN(metric=lambda X, Z: cdist(Z, X)), "must return one of shape"),
        (KNN(metric=lambda x, z: np.abs(x - z).sum()), "takes two matrices"),
        (KNN(metric=lambda X, Z: cdist(X, Z) * np.nan), "NaN"),
        (SVM(kernel=lambda x, z: np.exp(-((x - z) ** 2).sum())), "takes two matrices"),
        (SVM(kernel=lambda X, Z: X @ A @ Z.T), "not symmetric"),
        (classif.KernelLogisticRegression(kernel=cdist), "not positive semi-definite"),
        (DecisionTree(lambda shares: 1 - shares.max()), "axis=0"),
        (DecisionTree(lambda s: np.where(s > 0, s, np.nan).sum(axis=0)), "share is 0"),
        (classif.ERM(WRONG_SLOPE), "its derivative is wrong"),
        (classif.MulticlassSVM(largest_hinge(lambda own, _: own - 1)), "linear in"),
    ],
)
def test_a_formula_that_cannot_be_right_is_refused(model, words):
    with pytest.raises(ValueError, match=words):
        model.fit(X, Y).predict(NEW)
