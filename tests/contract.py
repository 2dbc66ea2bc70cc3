"""Properties that every classifier has, for each method's tests to call."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags


def blobs(n_classes=2, n=90, d=3, seed=0):
    """Overlapping Gaussian classes of unequal sizes, and new points to predict."""
    rng = np.random.default_rng(seed)
    shares = np.arange(n_classes) + 3.0
    y = rng.choice(n_classes, size=n, p=shares / shares.sum())
    X = 0.7 * rng.normal(size=(n_classes, d))[y] + rng.normal(size=(n, d))
    return X, y, 1.2 * rng.normal(size=(60, d))


def class_counts(model):
    return [2, 3] if get_tags(model).classifier_tags.multi_class else [2]


def outputs(model, X):
    """The finest output that a fitted model offers."""
    for name in ("decision_function", "predict_proba"):
        if hasattr(model, name):
            return getattr(model, name)(X)
    return model.predict(X)


def assert_same_fit(model, one, other, tolerance):
    """`one` and `other` are (X, y, X_new) that must give the same outputs."""
    left, right = (outputs(clone(model).fit(X, y), new) for X, y, new in (one, other))
    assert_allclose(left, right, atol=tolerance * np.abs(right).max(), rtol=0)


def check_labels_come_back_as_given(model):
    X, y, new = blobs()
    expected = clone(model).fit(X, y).predict(new)
    for pair in (["ham", "spam"], [False, True], [-1, 1], [1, 2]):
        labels = np.array(pair)
        predicted = clone(model).fit(X, labels[y]).predict(new)
        assert predicted.dtype == labels.dtype
        assert_array_equal(predicted, labels[expected])


def check_containers_agree_and_are_untouched(model):
    X, y, new = blobs()
    X, new = np.round(3 * X), np.round(3 * new)
    before = X.copy(), y.copy(), new.copy()
    expected = clone(model).fit(X, y).predict(new)
    for array, copy in zip((X, y, new), before, strict=True):
        assert_array_equal(array, copy)
    for wrap in (np.ndarray.tolist, lambda a: a.astype(int), pd.DataFrame):
        fitted = clone(model).fit(wrap(X), pd.Series(y))
        assert_array_equal(fitted.predict(wrap(new)), expected)


def check_outputs_agree(model):
    for n_classes in class_counts(model):
        X, y, new = blobs(n_classes)
        fitted = clone(model).fit(X, y)
        predicted = fitted.predict(new)
        if hasattr(fitted, "predict_proba"):
            proba = fitted.predict_proba(new)
            assert (proba >= 0).all()
            assert_allclose(proba.sum(axis=1), 1)
            assert_array_equal(proba.argmax(axis=1), predicted)
        if hasattr(fitted, "decision_function"):
            scores = fitted.decision_function(new)
            best = scores > 0 if n_classes == 2 else scores.argmax(axis=1)
            assert_array_equal(best, predicted)


def check_bad_input_is_named(model):
    X, y, new = blobs()
    for inputs, labels, words in [
        (np.where(X > 2, np.nan, X), y, "NaN"),
        (np.where(X > 2, np.inf, X), y, "infinity"),
        (X, 0 * y, "one class"),
        (X[:0], y[:0], "0 sample"),
        (X, y[1:], "inconsistent numbers"),
    ]:
        with pytest.raises(ValueError, match=words):
            clone(model).fit(inputs, labels)
    with pytest.raises(ValueError, match="2 features.*expecting 3"):
        clone(model).fit(X, y).predict(new[:, :2])


def check_works_in_a_search(model):
    """A search starts from a blank, so every setting must arrive by `set_params`."""
    X, y, new = blobs()
    settings = clone(model).get_params(deep=False)
    blank = type(model)(
        **{k: v if k == "estimator" else "unset" for k, v in settings.items()}
    )
    pipeline = Pipeline([("scale", StandardScaler()), ("model", blank)])
    grid = {f"model__{name}": [value] for name, value in settings.items()}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, y)
    direct = make_pipeline(StandardScaler(), clone(model)).fit(X, y)
    assert_array_equal(search.predict(new), direct.predict(new))


#: What holds for every classifier: parametrise a test over these.
COMMON = [
    check_labels_come_back_as_given,
    check_containers_agree_and_are_untouched,
    check_outputs_agree,
    check_bad_input_is_named,
    check_works_in_a_search,
]


def check_ignores_row_order(model, tolerance=1e-8):
    for n_classes in class_counts(model):
        X, y, new = blobs(n_classes)
        assert_same_fit(model, (X[::-1], y[::-1], new), (X, y, new), tolerance)


def check_ignores_shift(model, tolerance=1e-6):
    for n_classes in class_counts(model):
        X, y, new = blobs(n_classes)
        shift = np.array([1e6, -30.0, 0.0])
        assert_same_fit(model, (X + shift, y, new + shift), (X, y, new), tolerance)


def check_ignores_units(model, units=(1e-9, 1.0, 1e9), tolerance=1e-8):
    for n_classes in class_counts(model):
        X, y, new = blobs(n_classes)
        assert_same_fit(model, (X * units, y, new * units), (X, y, new), tolerance)


def check_ignores_redundant_columns(model, tolerance=1e-8):
    for n_classes in class_counts(model):
        X, y, new = blobs(n_classes)
        for extra in (lambda A: A[:, 0], lambda A: np.full(len(A), 0.1)):
            wide, wide_new = (np.column_stack([A, extra(A)]) for A in (X, new))
            assert_same_fit(model, (wide, y, wide_new), (X, y, new), tolerance)


def check_weights_repeat_rows(model, tolerance=1e-8):
    """Integer sample weights, and class weights if offered, equal repeated rows."""
    X, y, new = blobs()
    labels = np.array(["ham", "spam"])[y]
    times = np.random.default_rng(1).integers(4, size=len(y))
    cases = [(clone(model).fit(X, labels, sample_weight=times), times)]
    if "class_weight" in model.get_params():
        weighted = clone(model).set_params(class_weight={"ham": 1, "spam": 3})
        cases.append((weighted.fit(X, labels), 1 + 2 * y))
    for fitted, repeats in cases:
        plain = clone(model).fit(X.repeat(repeats, axis=0), labels.repeat(repeats))
        expected = outputs(plain, new)
        scale = np.abs(expected).max()
        assert_allclose(outputs(fitted, new), expected, atol=tolerance * scale, rtol=0)
