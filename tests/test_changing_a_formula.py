"""A reader who changes a definition changes the estimator, accelerators and all."""

import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import classif
from classif import losses
from classif.arrays import one_hot
from classif.foundations import knn
from classif.kernels import kernel
from classif.multiclass import losses as hinges
from classif.trees import growing

X, Y, NEW = contract.blobs(d=6)


def test_another_distance(monkeypatch):
    def nearest(points, queries, k):
        return cdist(queries, points, "cityblock").argsort(axis=1)[:, :k]

    monkeypatch.setattr(knn, "nearest", nearest)
    expected = KNeighborsClassifier(3, p=1).fit(X, Y).predict_proba(NEW)
    assert_allclose(classif.KNN(3).fit(X, Y).predict_proba(NEW), expected)


def test_another_impurity(monkeypatch):
    def root(shares):
        return np.sqrt(shares * (1 - shares) + 1e-4).sum(axis=0)

    monkeypatch.setitem(growing.IMPURITIES, "root", root)
    tree, usual = (classif.DecisionTree(c).fit(X, Y).tree_ for c in ("root", "gini"))
    plain = growing.grow(X, one_hot(Y, 2), np.ones(len(Y)), root)
    assert_array_equal(tree.threshold, plain.threshold)
    assert not np.array_equal(tree.threshold, usual.threshold)


def test_a_forest_takes_its_impurity():
    tree = classif.DecisionTree("entropy", max_features="sqrt")
    expected = classif.Bagging(tree, 5, random_state=0).fit(X, Y).predict_proba(NEW)
    for criterion, same in ("entropy", True), ("gini", False):
        forest = classif.RandomForest(5, random_state=0, criterion=criterion).fit(X, Y)
        assert np.array_equal(forest.predict_proba(NEW), expected) == same


def test_a_named_loss_with_a_wrong_derivative_is_refused(monkeypatch):
    monkeypatch.setattr(losses.Exponential, "derivative", losses.Exponential.value)
    with pytest.raises(ValueError, match="its derivative is wrong"):
        classif.ERM("exponential").fit(X, Y)


@pytest.mark.parametrize("whole_rows", [0, 1000])
def test_another_kernel(monkeypatch, whole_rows):
    def laplace(A, B, gamma=0.3):
        return np.exp(-gamma * cdist(A, B, "cityblock"))

    monkeypatch.setattr(kernel, "gaussian", laplace)
    monkeypatch.setattr("classif.margins._fast_dual.WHOLE_ROWS", whole_rows)
    ours = classif.SVM(gamma=0.3, tol=1e-8).fit(X, Y)
    theirs = SVC(kernel=laplace, tol=1e-8).fit(X, Y)
    assert_allclose(
        ours.decision_function(NEW), theirs.decision_function(NEW), atol=1e-5
    )


@pytest.mark.parametrize("method", [classif.ERM, classif.AUCClassifier])
def test_another_loss(monkeypatch, method):
    expected = method("logistic").fit(X, Y).coef_
    monkeypatch.setattr(losses.Hinge, "value", losses.Logistic.value)
    monkeypatch.setattr(losses.Hinge, "derivative", losses.Logistic.derivative)
    assert_allclose(method("hinge").fit(X, Y).coef_, expected, atol=1e-6)


def test_another_multiclass_loss(monkeypatch):
    # Doubling the margins is halving the scores and quartering alpha.
    doubled = hinges.sum_of_hinges(lambda own, others: -2 * others)
    monkeypatch.setitem(hinges.LOSSES, "doubled", doubled)
    X, y, _ = contract.blobs(3)
    ours = classif.MulticlassSVM("doubled", 0.04, "linear").fit(X, y)
    usual = classif.MulticlassSVM("lee", 0.01, "linear").fit(X, y)
    assert ours.objective_ == pytest.approx(usual.objective_)
