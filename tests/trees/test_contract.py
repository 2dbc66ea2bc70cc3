import contract
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import parametrize_with_checks

from classif import (
    KNN,
    AdaBoost,
    Bagging,
    DecisionTree,
    GradientBoosting,
    KernelPCA,
    RandomForest,
)

DETERMINISTIC = [
    DecisionTree(),
    DecisionTree("entropy", ccp_alpha=0.01),
    AdaBoost(8),
    GradientBoosting(4, learning_rate=0.5),
]
ENSEMBLES = [Bagging(None, 5, random_state=0), RandomForest(5, random_state=0)]
MODELS = [*DETERMINISTIC, *ENSEMBLES, Bagging(KNN(1), 3, random_state=0)]


@pytest.mark.filterwarnings("ignore:The first tree")
@parametrize_with_checks(MODELS)
def test_scikit_learn_contract(estimator, check):
    if check.func.__name__ == "check_class_weight_classifiers":
        pytest.skip("No weight changes a pure leaf; weights are tested as repeats.")
    check(estimator)


@pytest.mark.parametrize("check", contract.COMMON)
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_common_properties(model, check):
    check(model)


@pytest.mark.parametrize("model", DETERMINISTIC + ENSEMBLES, ids=repr)
def test_shift_and_units_are_ignored(model):
    contract.check_ignores_shift(model)
    contract.check_ignores_units(model, (1e-200, 1.0, 1e200))


@pytest.mark.parametrize("model", DETERMINISTIC, ids=repr)
def test_row_order_redundant_columns_and_weights(model):
    contract.check_ignores_row_order(model)
    contract.check_ignores_redundant_columns(model)
    contract.check_weights_repeat_rows(model)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
@pytest.mark.parametrize("model", DETERMINISTIC, ids=repr)
def test_the_scale_of_the_weights_is_ignored(model, scale):
    X, y, new = contract.blobs(3)
    weighted = clone(model).fit(X, y, np.full(len(y), scale))
    expected = clone(model).fit(X, y).predict_proba(new)
    np.testing.assert_allclose(weighted.predict_proba(new), expected, atol=1e-9)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("model", [*DETERMINISTIC[2:], ENSEMBLES[0]], ids=repr)
def test_each_stage_is_the_shorter_fit(model, n_classes):
    X, y, new = contract.blobs(n_classes)
    stages = list(clone(model).fit(X, y + 5).staged_predict(new))
    assert len(stages) == model.n_estimators
    for t, stage in enumerate(stages, start=1):
        shorter = clone(model).set_params(n_estimators=t).fit(X, y + 5)
        np.testing.assert_array_equal(stage, shorter.predict(new))


@pytest.mark.parametrize("model", [AdaBoost(), GradientBoosting(), Bagging()], ids=repr)
def test_stages_need_a_fit(model):
    with pytest.raises(NotFittedError):
        model.staged_predict([[0.0]])


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (DecisionTree("error"), "criterion"),
        (DecisionTree(max_depth=0), "max_depth"),
        (DecisionTree(max_depth=2.5), "max_depth"),
        (DecisionTree(min_samples_leaf=0), "min_samples_leaf"),
        (DecisionTree(ccp_alpha=-1), "ccp_alpha"),
        (DecisionTree(ccp_alpha=np.nan), "ccp_alpha"),
        (RandomForest(max_features=4), "from 1 to 3"),
        (RandomForest(max_features=0.5), "max_features"),
        (RandomForest(0), "n_estimators"),
        (Bagging(DecisionTree(max_depth=-1)), "max_depth"),
        (Bagging(KernelPCA()), "must be a classifier"),
        (Bagging(50), "must be a classifier"),
        (AdaBoost(0), "n_estimators"),
        (AdaBoost(max_depth=None), "max_depth"),
        (GradientBoosting(learning_rate=0), "learning_rate"),
    ],
    ids=str,
)
def test_bad_parameters_are_named(model, words):
    with pytest.raises((ValueError, TypeError), match=words):
        model.fit(*contract.blobs()[:2])


def test_too_many_rows_are_refused():
    y = np.arange(2_000_001) % 2
    with pytest.raises(ValueError, match="at most 2,000,000"):
        DecisionTree().fit(y[:, None], y)
