"""Small inputs that once gave a wrong answer, or none, under default settings."""

import contract
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import ConvergenceWarning
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import classif
from classif import LDA, Calibrated, Conformal, LogisticRegression, Thresholded, plots

each_method = pytest.mark.parametrize("method", ["sigmoid", "isotonic"])


class Given(ClassifierMixin, BaseEstimator):
    """A classifier whose score is its first input."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def decision_function(self, X):
        return X[:, 0]


def test_platts_curve_is_fitted_to_the_log_odds():
    rng = np.random.default_rng(0)
    y = rng.random(8000) < 0.3
    x = 2 * y + rng.normal(size=8000)
    X = x[:, None] + 0.01 * rng.normal(size=(8000, 10))
    proba = Calibrated(GaussianNB()).fit(X[:4000], y[:4000]).predict_proba(X[4000:])
    eta = expit(2 * x[4000:] - 2 + np.log(3 / 7))
    assert log_loss(y[4000:], proba) < log_loss(y[4000:], eta) + 0.003


@pytest.mark.parametrize("K", [2, 3])
def test_probabilities_calibrate_as_their_log_odds_do(K):
    class Odds(GaussianNB):
        def decision_function(self, X):
            p = self.predict_proba(X)
            return np.log(p / (1 - p))

    X, y, _ = contract.blobs(K, n=200)
    ours, given = (Calibrated(m).fit(X, y) for m in (GaussianNB(), Odds()))
    assert_allclose(ours.predict_proba(X), given.predict_proba(X), atol=1e-3)


@each_method
def test_calibration_never_reverses_a_ranking(method):
    for seed in range(12):
        rng = np.random.default_rng(seed)
        y = np.arange(300) < 9
        X = rng.normal(size=(300, 2)) + 0.5 * y[:, None]
        fit = Calibrated(classif.DecisionTree(), method).fit(X, y)
        order = fit.estimator_.predict_proba(X)[:, 1].argsort()
        assert (np.diff(fit.predict_proba(X)[order, 1]) >= 0).all()


@each_method
@pytest.mark.filterwarnings("ignore::RuntimeWarning:(sklearn|numpy)")
@pytest.mark.parametrize("size", [1e-320, 1e-200, 1e200, 1.7e308])
def test_scores_of_any_size_give_the_same_probabilities(method, size):
    rng = np.random.default_rng(0)
    X = rng.integers(-4, 5, size=(200, 1)) / 4
    y = rng.random(200) < expit(2 * X[:, 0])
    fit = Calibrated(Given(), method).fit(size * X, y)
    expected = Calibrated(Given(), method).fit(X, y).predict_proba(X)
    assert_allclose(fit.predict_proba(size * X), expected, atol=1e-6)
    new = np.sort([-1.7e308, -1, 0, size / 8, 1, 1.7e308])[:, None]
    assert (np.diff(np.r_[0, fit.predict_proba(new)[:, 1], 1]) >= 0).all()


@pytest.mark.parametrize("wrap", [lambda m: m, make_pipeline], ids=["bare", "piped"])
def test_a_frozen_model_keeps_its_classes(wrap):
    codes = np.arange(300) % 3
    X = 5 * codes[:, None] + np.random.default_rng(0).normal(size=(300, 1))
    y, bc = np.array(list("abc"))[codes], codes > 0
    three = wrap(FrozenEstimator(LDA().fit(X, y)))
    two = wrap(FrozenEstimator(LDA().fit(X[bc], y[bc])))
    for wrapper in Calibrated, Conformal:
        fit = wrapper(three).fit(X[bc], y[bc])
        assert list(fit.classes_) == list("abc") and fit.score(X[bc], y[bc]) > 0.97
    with pytest.raises(ValueError, match="Only binary"):
        Thresholded(three).fit(X[bc], y[bc])
    with pytest.raises(ValueError, match="knows only"):
        Thresholded(two).fit(X[codes < 2], y[codes < 2])
    for ensemble in classif.OneVsRest, classif.OneVsOne, classif.Bagging:
        with pytest.raises(ValueError, match="cannot be frozen"):
            ensemble(three).fit(X, y)


def test_a_frozen_model_is_thresholded_on_a_sample_of_one_class():
    X, y, new = contract.blobs()
    model = LDA().fit(X, y)
    fit = Thresholded(FrozenEstimator(model)).fit(X[y == 1], y[y == 1])
    assert_array_equal(fit.predict(new), model.predict(new))


@each_method
def test_groups_and_weights_are_passed_on_as_in_scikit_learn(method):
    X, y, new = contract.blobs(n=200)
    groups, weights = np.arange(200) // 10, 1.0 + np.arange(200) % 3
    model = LogisticRegression()
    for cv, splitter in (GroupKFold(5), GroupKFold(5)), (5, StratifiedGroupKFold(5)):
        folds = list(splitter.split(X, y, groups))
        theirs = CalibratedClassifierCV(model, method=method, cv=folds, ensemble=False)
        ours = Calibrated(model, method, cv).fit(X, y, weights, groups)
        expected = theirs.fit(X, y, weights).predict_proba(new)
        assert_allclose(ours.predict_proba(new), expected, atol=1e-5)


@pytest.mark.parametrize("wrapper", [Thresholded, classif.OneVsRest, classif.OneVsOne])
def test_a_weight_on_a_wrapper_repeats_the_row(wrapper):
    inner = make_pipeline(FunctionTransformer(), LogisticRegression(alpha=0.1))
    contract.check_weights_repeat_rows(wrapper(inner))
    X, y, _ = contract.blobs()
    with pytest.raises(ValueError, match="takes no sample_weight"):
        wrapper(LDA()).fit(X, y, sample_weight=1 + y)


def test_conformal_gives_its_weights_to_the_classifier():
    X, y, _ = contract.blobs()
    ours = Conformal(LogisticRegression(), random_state=0)
    theirs = Conformal(LogisticRegression(class_weight={1: 3}), random_state=0)
    ours.fit(X, y, sample_weight=1 + 2 * y)
    assert_allclose(ours.scores_, theirs.fit(X, y).scores_)


@pytest.mark.parametrize("unit", [1, 1e-10])
@pytest.mark.parametrize(
    "model", [classif.NeuralNetwork(random_state=0), classif.ERM(model="network")]
)
def test_a_network_that_loses_to_a_constant_names_the_cause(model, unit):
    table = classif.datasets.load_credit().dropna()
    with pytest.warns(ConvergenceWarning, match="standardise"):
        model.fit(unit * table.select_dtypes("number"), table["Status"])


@pytest.mark.parametrize(
    "low, high, text",
    [
        (2014, 2015, "2014.5"),
        (1000, 1510, "1255"),
        (0.1, 0.2, "0.15"),
        (1 / 3, 1 / 2, "0.417"),
        (1 / 3, 1 / 3 + 1e-6, "0.333334"),
        (1_700_000_000, 1_700_000_001, "1700000000.5"),
        (1, np.nextafter(1, 2), "1"),
    ],
)
def test_a_drawn_threshold_sends_the_rows_where_the_tree_does(low, high, text):
    model = classif.DecisionTree().fit([[low], [high]], [0, 1])
    question = plots.tree(model, ["x"], ax=Figure().subplots()).texts[0].get_text()
    assert question == f"x ≤ {text}" and low <= float(text) < high


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_only_the_diverging_coefficients_lose_their_tests(unit):
    X, y, _ = contract.blobs(n=300)
    X, rare = pd.DataFrame(X, columns=list("abc")), (y == 1) & (y.cumsum() <= 3)
    with pytest.warns(ConvergenceWarning):
        summary = LogisticRegression().fit(X.assign(rare=unit * rare), y).summary()
    rest = LogisticRegression().fit(X[~rare], y[~rare]).summary()
    assert_allclose(summary.coefficients[:4], rest.coefficients, rtol=1e-4)
    assert summary.coefficients.loc["rare"].isna().tolist() == [False, *3 * [True]]
    assert "no test for: rare." in str(summary) and "nothing" not in str(summary)


def test_a_level_that_one_class_of_three_lacks_is_named():
    X, y = np.repeat([[0], [1]], 3, axis=0), np.tile(list("abc"), 2)
    with pytest.warns(ConvergenceWarning):
        fit = LogisticRegression().fit(X, y, sample_weight=[10, 20, 5, 8, 4, 0])
    assert fit.summary().diverging == ["c:x1"]
