import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from classif import KNN, LeastSquares, OneVsOne, OneVsRest, Thresholded
from classif.multiclass.reductions import tournament

MODELS = [OneVsRest(LeastSquares()), OneVsOne(LeastSquares())]


class NearestMean(BaseEstimator):
    """A student's classifier, which offers labels and nothing else."""

    def fit(self, X, y):
        self.means_ = np.array([X[y == c].mean(axis=0) for c in np.unique(y)])
        return self

    def predict(self, X):
        return ((X[:, None] - self.means_) ** 2).sum(axis=2).argmin(axis=1)


@parametrize_with_checks(MODELS)
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("check", contract.COMMON)
@pytest.mark.parametrize("model", [*MODELS, OneVsOne(KNN(4))], ids=repr)
def test_common_properties(model, check):
    check(model)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_the_estimator_s_invariances_are_kept(model):
    contract.check_ignores_row_order(model)
    contract.check_ignores_shift(model)
    contract.check_ignores_units(model)


@pytest.mark.parametrize("inner", [LeastSquares(), SVC()], ids=repr)
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(OneVsRest, OneVsRestClassifier), (OneVsOne, OneVsOneClassifier)],
)
def test_scores_equal_scikit_learn(ours, theirs, inner):
    X, y, new = contract.blobs(5, n=200)
    scores = [kind(inner).fit(X, y).decision_function(new) for kind in (ours, theirs)]
    assert_allclose(*scores, atol=1e-12)


def test_one_vs_rest_recovers_methods_that_treat_each_class_alone():
    X, y, new = contract.blobs(4)
    for inner in (LeastSquares(), KNN(6)):
        predicted = OneVsRest(inner).fit(X, y).predict(new)
        assert_array_equal(predicted, inner.fit(X, y).predict(new))


def test_one_vs_rest_ranks_probabilities_that_are_all_tiny():
    X = np.add.outer([-1, 0, 1], [-0.1, 0, 0.1]).reshape(-1, 1)
    model = OneVsRest(GaussianNB()).fit(X, np.repeat([0, 1, 2], 3))
    assert all(m.predict_proba([[2.0]])[0, 1] < 1e-20 for m in model.estimators_)
    assert_array_equal(model.predict([[-2.0], [2.0]]), [0, 2])


def test_one_vs_one_needs_only_predict():
    X, y, new = contract.blobs(4)
    predicted = OneVsOne(NearestMean()).fit(X, y).predict(new)
    assert_array_equal(predicted, NearestMean().fit(X, y).predict(new))


@pytest.mark.parametrize("kind", [OneVsRest, OneVsOne])
@pytest.mark.parametrize(
    "inner", [KNN(4), NearestMean(), Thresholded(KNN(4), 0.25)], ids=repr
)
def test_two_classes_give_the_estimator_itself(kind, inner):
    X, y, new = contract.blobs()
    model = kind(inner).fit(X, y)
    assert len(model.estimators_) == 1
    assert_array_equal(model.predict(new), inner.fit(X, y).predict(new))


def test_scores_break_a_cycle_but_never_outweigh_a_win():
    # The columns are 1 against 0, 2 against 0, and 2 against 1.
    duels = np.array([[1, -1, 3], [1, -1, 1], [-1e-9, -1e-9, 1e30]])
    assert_array_equal(tournament(duels, 3).argmax(axis=1), [2, 0, 0])
