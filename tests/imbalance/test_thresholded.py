import contract
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from classif import KNN, LeastSquares, Thresholded
from classif.laws import Finite


@parametrize_with_checks([Thresholded(KNN(3))])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("check", contract.COMMON)
def test_common_properties(check):
    check(Thresholded(KNN(3)))


@pytest.mark.parametrize("threshold", [0, 0.2, 0.3, 0.5, 0.8, 1])
def test_equals_scikit_learn_where_probabilities_meet_the_threshold(threshold, lecture):
    sample, new = (lecture.X_train, lecture.y_train), lecture.X_test[::10]
    ours = Thresholded(KNN(10), threshold).fit(*sample)
    theirs = FixedThresholdClassifier(KNN(10), threshold=threshold).fit(*sample)
    assert (ours.predict_proba(new)[:, 1] == threshold).any()
    assert_array_equal(ours.predict(new), theirs.predict(new))
    assert_array_equal(ours.decision_function(new) > 0, ours.predict(new))
    assert_array_equal(ours.predict_proba(new), theirs.predict_proba(new))


def test_one_fit_reaches_the_bayes_rule_of_every_cost():
    law = Finite([0.02, 0.2, 0.4, 0.8])
    model = Thresholded(KNN(500)).fit(*law.sample(4000, 0))
    for tau in (0.1, 0.3, 0.6):
        model.set_params(threshold=tau)
        assert law.excess_risk(model, [tau, 1 - tau]) == pytest.approx(0, abs=1e-12)


def test_the_estimator_sees_the_names_of_columns_and_classes():
    X, y, _ = contract.blobs()
    X, y = pd.DataFrame(X, columns=list("abc")), np.array(["ham", "spam"])[y]
    inner = make_pipeline(
        make_column_transformer(("passthrough", ["a", "c"])),
        LogisticRegression(class_weight={"ham": 1, "spam": 3}),
    )
    predicted = Thresholded(inner).fit(X, y).predict(X)
    assert_array_equal(predicted, inner.fit(X, y).predict(X))


def test_a_frozen_estimator_is_not_fitted_again():
    X, y, new = contract.blobs()
    fitted = KNN(5).fit(X, y)
    model = Thresholded(FrozenEstimator(fitted), 0.3).fit(X[:20], y[:20])
    assert_array_equal(model.predict(new), fitted.predict_proba(new)[:, 1] >= 0.3)


@pytest.mark.parametrize("threshold", [-0.1, 1.1, np.nan, "half", None])
def test_a_bad_threshold_is_named_before_and_after_the_fit(threshold):
    X, y, new = contract.blobs()
    with pytest.raises(ValueError, match="from 0 to 1"):
        Thresholded(KNN(3), threshold).fit(X, y)
    with pytest.raises(ValueError, match="from 0 to 1"):
        Thresholded(KNN(3)).fit(X, y).set_params(threshold=threshold).predict(new)


def test_an_estimator_without_probabilities_is_refused():
    with pytest.raises(ValueError, match="no predict_proba"):
        Thresholded(LeastSquares()).fit(*contract.blobs()[:2])
