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

from classif import KNN, LDA, Calibrated, Conformal, LogisticRegression, datasets

MODELS = [
    Calibrated(LogisticRegression(alpha=0.1), cv=2),
    Calibrated(KNN(3), "isotonic", cv=2),
    Conformal(KNN(3), coverage=0.5, random_state=0),
]


def weights_reach_only_the_maps(model):
    checks = [
        f"check_sample_weight_equivalence_on_{x}_data" for x in ("dense", "sparse")
    ]
    return dict.fromkeys(
        checks if isinstance(model.estimator, KNN) else [], "KNN takes no weights"
    )


@parametrize_with_checks(MODELS, expected_failed_checks=weights_reach_only_the_maps)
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
