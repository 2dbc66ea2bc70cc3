"""What `Calibrated` and `Conformal` have in common."""

import pickle

import contract
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks

from classif import KNN, LDA, Calibrated, Conformal, datasets

MODELS = [
    Calibrated(LDA(), cv=2),
    Calibrated(KNN(3), "isotonic", cv=2),
    Conformal(KNN(3), coverage=0.5, random_state=0),
]


@parametrize_with_checks(MODELS)
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("check", contract.COMMON)
def test_common_properties(check, model):
    check(model)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_pipeline_inside_takes_text_and_missing_values(model):
    table = datasets.load_credit()[:400]
    X, y = table.drop(columns="Status"), table["Status"]
    prepare = make_column_transformer(
        (OneHotEncoder(drop="first", sparse_output=False), ["Records"]),
        (SimpleImputer(), ["Income", "Seniority"]),
    )
    fitted = clone(model).set_params(estimator=make_pipeline(prepare, LDA())).fit(X, y)
    assert X["Income"].isna().any() and list(fitted.feature_names_in_) == list(X)
    assert np.mean(fitted.predict(X) == y) > np.mean(y == "good")
    restored = pickle.loads(pickle.dumps(fitted))
    assert_array_equal(restored.predict_proba(X), fitted.predict_proba(X))
