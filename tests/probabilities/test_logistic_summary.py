import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from classif import LogisticRegression


def test_a_weighted_fit_has_the_summary_of_r():
    # glm(Species == "virginica" ~ Sepal.Length + Petal.Width, binomial,
    #     iris[51:150, ], weights = rep(1:4, 25), control = list(epsilon = 1e-14))
    X, y = load_iris(return_X_y=True, as_frame=True)
    X, y = X.iloc[50:, [0, 3]], y[50:]
    summary = LogisticRegression().fit(X, y, np.tile([1, 2, 3, 4], 25)).summary()
    expected = [
        [-26.5297180783, 5.0108696907, -5.294433844, 1.193856981e-07],
        [0.6938384509, 0.5967491208, 1.162697064, 2.449524332e-01],
        [13.5802315096, 2.0603922769, 6.591090280, 4.366082748e-11],
    ]
    assert_allclose(summary.coefficients, expected, rtol=1e-5)
    assert list(summary.coefficients.index) == ["(Intercept)", *X.columns]
    fit = [summary.deviance, summary.null_deviance, summary.aic]
    assert_allclose(fit, [75.35455129, 346.50958755, 81.35455129])


def test_the_printed_form(lecture):
    text = str(LogisticRegression().fit(lecture.X_train, lecture.y_train).summary())
    rows = [" ".join(line.split()) for line in text.splitlines()]
    assert rows[1:4] == [
        "Estimate Std. Error z value Pr(>|z|)",
        "(Intercept) -0.096644 0.20596 -0.469 0.639",
        "x1 0.76982 0.18030 4.270 1.96e-05 ***",
    ]
    assert "Null deviance: 277.18 on 199 degrees of freedom" in rows
    assert "Residual deviance: 171.74 on 197 degrees of freedom" in rows


def test_three_classes_and_a_binary_input_give_the_formulas_for_a_table():
    table = np.array([[10.0, 20, 5], [8, 4, 30]])
    X, y = np.repeat([[0], [1]], 3, axis=0), np.tile(["a", "b", "c"], 2)
    model = LogisticRegression().fit(X, y, sample_weight=table.ravel())
    log_odds = np.log(table[:, 1:] / table[:, :1])
    variances = 1 / table[:, 1:] + 1 / table[:, :1]
    got = model.summary().coefficients
    assert list(got.index) == ["b:(Intercept)", "b:x1", "c:(Intercept)", "c:x1"]
    estimates = np.column_stack([log_odds[0], log_odds[1] - log_odds[0]])
    assert_allclose(got["Estimate"], estimates.ravel())
    assert_allclose(got["Std. Error"] ** 2, variances.cumsum(axis=0).T.ravel())
    # The intercepts are the centred logarithms of the first row's counts.
    centred = (np.eye(3) - 1 / 3) ** 2 @ (1 / table).cumsum(axis=0).T
    assert_allclose(model.standard_errors_**2, centred)


def test_a_redundant_column_is_not_available_as_in_r():
    X, y, _ = contract.blobs()
    plain = LogisticRegression().fit(X, y)
    wide = LogisticRegression().fit(np.insert(X, 2, X[:, 0] - X[:, 1] + 3, axis=1), y)
    assert_allclose(wide.standard_errors_, np.insert(plain.standard_errors_, 3, np.nan))
    assert wide.summary().aic == pytest.approx(plain.summary().aic)
    assert str(wide.summary()).splitlines()[5].split() == ["x3", *4 * ["NA"]]
    assert "(1 not defined because of singularities)" in str(wide.summary())
    assert str(plain.summary()).startswith("Coefficients:\n")


def test_no_tests_are_offered_where_they_would_mislead():
    X, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
    with pytest.raises(NotFittedError):
        LogisticRegression().summary()
    with pytest.warns(ConvergenceWarning):
        model = LogisticRegression().fit(X, y)
    assert "mean nothing" in str(model.summary())
    assert np.isnan(model.set_params(alpha=1).fit(X, y).standard_errors_).all()
    with pytest.raises(ValueError, match="alpha=0"):
        model.summary()
