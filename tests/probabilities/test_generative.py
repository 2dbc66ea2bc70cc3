import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array, csr_matrix
from sklearn.base import clone, is_classifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from classif import (
    LDA,
    QDA,
    BernoulliNaiveBayes,
    GaussianMixture,
    GaussianNaiveBayes,
    MixtureDiscriminant,
)

GAUSSIAN = [GaussianNaiveBayes(), LDA(), QDA()]
CLOSED_FORM = [*GAUSSIAN, BernoulliNaiveBayes()]
MIXTURE = MixtureDiscriminant(tol=1e-3, random_state=0)


def inapplicable(estimator):
    reason = "The check takes whatever has predict_proba for a classifier."
    checks = "check_estimator_sparse_array", "check_estimator_sparse_matrix"
    return {} if is_classifier(estimator) else dict.fromkeys(checks, reason)


@parametrize_with_checks(
    [*CLOSED_FORM, MIXTURE, GaussianMixture(2, tol=1e-3)],
    expected_failed_checks=inapplicable,
)
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("sparse", [csr_array, csr_matrix])
def test_a_mixture_takes_a_sparse_table_as_it_takes_a_dense_one(sparse):
    X = np.random.default_rng(0).normal(size=(60, 3)).clip(-0.5) + 0.5
    fits = [GaussianMixture(2, random_state=0).fit(A) for A in (X, sparse(X))]
    assert_allclose(fits[1].predict_proba(sparse(X)), fits[0].predict_proba(X))


@pytest.mark.parametrize("check", contract.COMMON)
@pytest.mark.parametrize("model", [*CLOSED_FORM, MIXTURE], ids=repr)
def test_common_properties(model, check):
    check(model)


@pytest.mark.parametrize("model", CLOSED_FORM, ids=repr)
def test_row_order_and_units_are_ignored(model):
    contract.check_ignores_row_order(model)
    contract.check_ignores_units(model)


@pytest.mark.parametrize("model", GAUSSIAN, ids=repr)
def test_shift_is_ignored(model):
    contract.check_ignores_shift(model)


@pytest.mark.parametrize("kind", ["full", "tied", "diag", "spherical"])
def test_mixtures_ignore_shift_and_units(kind):
    model = clone(MIXTURE).set_params(covariance_type=kind)
    contract.check_ignores_shift(model)
    # A sphere stays a sphere only if all the columns change units together.
    for units in [1e-9, 1e9] if kind == "spherical" else [(1e-9, 1.0, 1e9)]:
        contract.check_ignores_units(model, units)


@pytest.mark.parametrize("model", CLOSED_FORM, ids=repr)
def test_priors_shift_the_log_odds_and_nothing_else(model):
    X, y, new = contract.blobs()
    scores = [
        clone(model).set_params(priors=priors).fit(X, y).decision_function(new)
        for priors in ([0.5, 0.5], [0.1, 0.9], None)
    ]
    assert_allclose(scores[1] - scores[0], np.log(9))
    assert_allclose(scores[2] - scores[0], np.log(y.mean() / (1 - y.mean())))


@pytest.mark.parametrize(
    "priors", [[0.5, 0.6], [1.0], [-0.5, 1.5], [0, 1], [np.nan, 1]]
)
@pytest.mark.parametrize("model", CLOSED_FORM, ids=repr)
def test_bad_priors_are_named(model, priors):
    with pytest.raises(ValueError, match="priors"):
        clone(model).set_params(priors=priors).fit(*contract.blobs()[:2])


@pytest.mark.parametrize("model", [*CLOSED_FORM, MIXTURE], ids=repr)
def test_probabilities_stay_finite_far_from_the_data(model):
    X, y, new = contract.blobs(3)
    assert_allclose(clone(model).fit(X, y).predict_proba(1e8 * new).sum(axis=1), 1)


@pytest.mark.parametrize("model", [LDA(), QDA(), MIXTURE], ids=repr)
def test_a_huge_covariance_is_refused(model):
    with pytest.raises(ValueError, match="covariance matrix would be 20,000"):
        clone(model).fit(np.eye(4, 20_000), [0, 0, 1, 1])
