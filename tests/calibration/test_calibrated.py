import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import isotonic_regression
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import KFold, ShuffleSplit
from sklearn.multiclass import OutputCodeClassifier

from classif import LDA, SVM, Calibrated, GaussianNaiveBayes, laws
from classif.calibration.maps import isotonic, platt, pool_adjacent_violators

METHODS = ["sigmoid", "isotonic"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("model, n_classes", [(SVM(), 2), (LDA(), 3)], ids=repr)
def test_equals_scikit_learn(model, n_classes, method):
    X, y, new = contract.blobs(n_classes, n=200)
    ours = Calibrated(model, method).fit(X, y)
    theirs = CalibratedClassifierCV(model, method=method, ensemble=False).fit(X, y)
    assert_allclose(ours.predict_proba(new), theirs.predict_proba(new), atol=1e-5)


@pytest.mark.parametrize("method", METHODS)
def test_a_frozen_classifier_is_calibrated_on_every_row(method):
    X, y, new = contract.blobs(n=200)
    frozen = FrozenEstimator(LDA().fit(X[:100], y[:100]))
    ours = Calibrated(frozen, method).fit(X[100:], y[100:])
    theirs = CalibratedClassifierCV(frozen, method=method).fit(X[100:], y[100:])
    assert_allclose(ours.predict_proba(new), theirs.predict_proba(new), atol=1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_pooling_equals_scipy(seed):
    rng = np.random.default_rng(seed)
    values, weights = rng.integers(4, size=seed + 1) / 3, rng.uniform(0.1, 5, seed + 1)
    expected = isotonic_regression(values, weights=weights).x
    assert_allclose(pool_adjacent_violators(values, weights), expected, atol=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_mends_evidence_that_is_counted_five_times(method):
    law = laws.Mixture([[0], [1.5]])
    X, y = law.sample(4000, 0)
    new, _ = law.sample(2000, 1)

    def distance(model):
        proba = model.fit(X.repeat(5, axis=1), y).predict_proba(new.repeat(5, axis=1))
        return np.mean((proba - law.posterior(new)) ** 2)

    naive = GaussianNaiveBayes()
    assert distance(Calibrated(naive, method)) < distance(naive) / 10


@pytest.mark.filterwarnings("error")
def test_separated_scores_get_platts_targets():
    scores, y = np.array([-1.0, -1, -1, 1, 1]), np.array([0.0, 0, 0, 1, 1])
    assert_allclose(platt(scores, y)(scores), [1 / 5] * 3 + [3 / 4] * 2)


def test_a_constant_score_gets_the_share_of_positives():
    scores, y = np.zeros(4), np.array([0.0, 0, 0, 1])
    new = np.array([-9.0, 9])
    assert_allclose(isotonic(scores, y)(new), 1 / 4)
    assert_allclose(platt(scores, y)(new), (3 / 5 + 2 / 3) / 4)


def test_bad_settings_are_named():
    X, y, _ = contract.blobs(3)
    order = y.argsort()
    for model, rows, words in [
        (Calibrated(LDA(), "platt"), order, "method must be one of"),
        (Calibrated(LDA(), cv=1), order, "n_splits"),
        (Calibrated(LDA(), cv=KFold(2)), order, "every row of the class 0"),
        (Calibrated(OutputCodeClassifier(LDA(), random_state=1)), order, "no score"),
        (Calibrated(FrozenEstimator(LDA().fit(X, y))), y > 1, "only one class"),
        (Calibrated(LDA(), cv=ShuffleSplit(random_state=0)), order, "exactly once"),
    ]:
        with pytest.raises(ValueError, match=words):
            model.fit(X[rows], y[rows])
