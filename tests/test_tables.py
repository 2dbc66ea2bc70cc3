"""What students bring: sparse matrices, text, missing values, and too much."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_digits
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import classif
from classif import ERM, LDA, QDA, GaussianNaiveBayes, RandomForest

QUICK = {"n_estimators": 3, "max_iter": 2, "random_state": 0, "reg_param": 0.1}
TABLE = pd.DataFrame(
    {"town": [f"t{i % 40}" for i in range(120)], "age": np.linspace(-1, 1, 120)}
)
LABELS = np.arange(120) % 7 < 3


def quick(name):
    kind = getattr(classif, name)
    model = kind(LDA()) if "estimator" in kind._get_param_names() else kind()
    if name == "Conformal":
        model.set_params(coverage=0.5)
    return model.set_params(**{k: QUICK[k] for k in QUICK if k in model.get_params()})


each_estimator = pytest.mark.parametrize(
    "model", [quick(name) for name in classif.__all__ if name[0].isupper()], ids=repr
)


@each_estimator
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_column_transformers_sparse_output_is_taken(model):
    encode = make_column_transformer(
        (OneHotEncoder(), ["town"]), remainder="passthrough"
    )
    X = encode.fit_transform(TABLE)
    sparse, dense = (clone(model).fit(A, LABELS) for A in (X, X.toarray()))
    method = "predict" if hasattr(model, "predict") else "transform"
    assert_allclose(getattr(sparse, method)(X), getattr(dense, method)(X.toarray()))


@each_estimator
def test_a_column_of_text_is_named(model):
    with pytest.raises(ValueError, match=r"'town'.*text.*'t\d+'.*Chapter 13"):
        clone(model).fit(TABLE, LABELS)


@pytest.mark.parametrize(
    ("column", "words"),
    [
        ([1, np.nan, 3, 4], "missing value .* 1 of 4 rows"),
        (pd.array([1, None, None, 4], "Int64"), "missing value .* 2 of 4 rows"),
        (pd.Series([1, pd.NA, 3, 4], dtype=object), "missing value"),
        (pd.Categorical(list("abab")), "text, such as 'a'"),
        (["1", "2,5", None, "4"], "text, such as '2,5'"),
        (pd.date_range("2020", periods=4), "dates"),
        ([1, -np.inf, 3, 4], "infinity"),
    ],
)
def test_a_faulty_column_is_named_in_fit_and_in_predict(column, words):
    good = pd.DataFrame({"age": [1.0, 2, 3, 5], "income": [4.0, 1, 3, 2]})
    model = classif.KNN(1).fit(good, [0, 1, 0, 1])
    for call in model.predict, lambda X: model.fit(X, [0, 1, 0, 1]):
        with pytest.raises(ValueError, match=f"Column 'income'.*{words}.*Chapter 13"):
            call(good.assign(income=column))


@pytest.mark.parametrize("wrap", [list, np.array, csr_array])
def test_a_column_without_a_name_is_numbered(wrap):
    with pytest.raises(ValueError, match="Column 1 of X has a missing value"):
        LDA().fit(wrap([[0, 1], [1, np.nan]]), [0, 1])


def test_a_threshold_leaves_the_table_to_its_pipeline():
    table = TABLE.assign(age=TABLE["age"].where(TABLE.index > 5))
    prepare = make_column_transformer((OneHotEncoder(), [0]), (SimpleImputer(), [1]))
    inner = make_pipeline(prepare, classif.LogisticRegression(0.1))
    predicted = classif.Thresholded(inner, 0.43).fit(table, LABELS).predict(table)
    eta = inner.fit(table, LABELS).predict_proba(table)[:, 1]
    assert_allclose(predicted, eta >= 0.43)


def test_a_sparse_matrix_too_large_to_make_dense_is_refused():
    with pytest.raises(ValueError, match="sparse.*limit is 50,000,000"):
        LDA().fit(csr_array((10_000, 10_000)), np.arange(10_000) % 2)


@pytest.mark.parametrize(
    ("model", "shape", "n_classes"),
    [
        (RandomForest(), (2_000_001, 1), 2),
        (RandomForest(10**6), (101, 1), 2),
        (classif.AUCClassifier(), (20, 30_000), 2),
        (QDA(reg_param=0.1), (500, 3_000), 100),
        (classif.GaussianMixture(100), (500, 3_000), 2),
    ],
    ids=repr,
)
def test_too_large_a_fit_is_refused_before_memory_is_taken(model, shape, n_classes):
    X, y = np.zeros(shape), np.arange(shape[0]) % n_classes
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="limit|at most"):
            model.fit(X, y)
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


def test_smoothing_rescues_naive_bayes_on_the_digits():
    X, y = load_digits(return_X_y=True)
    ours, theirs, plain = (
        model.fit(X[::2], y[::2])
        for model in (
            GaussianNaiveBayes(var_smoothing=0.05),
            GaussianNB(var_smoothing=0.05),
            GaussianNaiveBayes(),
        )
    )
    new = X[1::2]
    assert_allclose(ours.predict_proba(new), theirs.predict_proba(new), atol=1e-6)
    assert ours.score(new, y[1::2]) > plain.score(new, y[1::2]) + 0.05


@pytest.mark.parametrize("loss", ["logistic", "exponential"])
def test_classes_separable_but_for_a_tie_warn_without_a_penalty(loss):
    with pytest.warns(ConvergenceWarning, match="separable, at least in part"):
        ERM(loss, alpha=0).fit([[0], [1], [1], [2]], [0, 0, 1, 1])


@pytest.mark.filterwarnings("error")
def test_a_distant_point_is_not_taken_for_separation():
    fit = ERM(alpha=0).fit([[0], [1], [2], [3], [90]], [0, 1, 0, 1, 1])
    assert fit.decision_function([[90]]) > 10
