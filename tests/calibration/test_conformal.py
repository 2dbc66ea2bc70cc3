from fractions import Fraction
from math import ceil

import contract
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.frozen import FrozenEstimator

from classif import KNN, LDA, SVM, Conformal, laws
from classif.calibration.conformal import conformal_threshold


def covered_in_turn(scores, coverage):
    """Each score plays the new row once: under exchangeability, the exact coverage."""
    return sum(
        score >= conformal_threshold(np.delete(scores, i), coverage)
        for i, score in enumerate(scores)
    )


@pytest.mark.parametrize("coverage", ["0.07", "0.5", "0.55", "0.8", "0.9", "0.99"])
@pytest.mark.parametrize("m", [1, 4, 9, 10, 19, 99])
def test_coverage_has_its_exact_finite_sample_value(m, coverage):
    rng = np.random.default_rng(m)
    exact = ceil(Fraction(coverage) * (m + 1))
    assert covered_in_turn(rng.random(m + 1), float(coverage)) == exact
    assert covered_in_turn(rng.integers(3, size=m + 1), float(coverage)) >= exact


def test_true_coverage_of_a_wrong_model_has_the_mean_of_its_beta_law():
    law = laws.Mixture([[-2], [2], [0], [4]], [0, 0, 1, 2]).with_nodes(2**11)
    nodes, mass = law.quadrature
    coverages = []
    for seed in range(300):
        model = Conformal(LDA(), 0.8, seed).fit(*law.sample(40, seed))
        coverages.append((mass * model.predict_set(nodes)).sum())
    # Ten rows are kept aside, so the rank is 9 and the law is Beta(9, 2).
    deviation = np.sqrt(9 * 2 / (11**2 * 12))
    assert abs(np.mean(coverages) - 9 / 11) < 3 * deviation / np.sqrt(300)
    assert np.std(coverages) == pytest.approx(deviation, rel=0.2)


def test_rows_kept_aside_are_not_fitted():
    X, y, _ = contract.blobs(n=200)
    model = Conformal(KNN(1), random_state=0).fit(X, y)
    assert len(model.scores_) == 50
    assert np.sum(model.predict(X) != y) == np.sum(model.scores_ == 0) > 0


@pytest.mark.filterwarnings("error")
def test_too_few_rows_give_the_full_set_and_a_warning():
    X, y, new = contract.blobs(3)
    frozen = FrozenEstimator(LDA().fit(X[20:], y[20:]))
    with pytest.warns(UserWarning, match="at least 9 rows kept aside, and there are 8"):
        assert Conformal(frozen).fit(X[:8], y[:8]).predict_set(new).all()
    assert not Conformal(frozen).fit(X[:9], y[:9]).predict_set(new).all()


def test_sets_follow_the_order_of_the_classes_and_grow_with_the_coverage():
    X, y, new = contract.blobs(3, n=200)
    names = np.array(["c", "a", "b"])
    small, large = (Conformal(LDA(), c, 0).fit(X, y) for c in (0.6, 0.95))
    named = Conformal(LDA(), 0.6, 0).fit(X, names[y])
    sets = small.predict_set(new)
    assert sets.dtype == bool and sets.shape == (60, 3)
    assert_array_equal(named.predict_set(new), sets[:, names.argsort()])
    assert (sets <= large.predict_set(new)).all()
    assert sets.sum() < large.predict_set(new).sum()


def test_a_class_that_the_fit_never_saw_keeps_its_column():
    X, y, new = contract.blobs(3)
    frozen = FrozenEstimator(LDA().fit(X[y != 1], y[y != 1]))
    model = Conformal(frozen).fit(X, y)
    assert not model.predict_proba(new)[:, 1].any()
    assert model.threshold_ == 0 and model.predict_set(new).all()


@pytest.mark.parametrize("coverage", [0, 1, 90, -0.1, np.nan, "0.9", None])
def test_a_bad_coverage_is_named(coverage):
    with pytest.raises(ValueError, match="coverage must be"):
        Conformal(LDA(), coverage).fit(*contract.blobs()[:2])


def test_a_classifier_without_probabilities_is_sent_to_calibrated():
    with pytest.raises(ValueError, match="Wrap it in Calibrated"):
        Conformal(SVM()).fit(*contract.blobs()[:2])
