import contract
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import LinearConstraint, minimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from classif import MulticlassSVM
from classif.multiclass import solver
from classif.multiclass.losses import LOSSES

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")


@parametrize_with_checks(
    [MulticlassSVM(), MulticlassSVM("crammer_singer", 0.01, "linear")]
)
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [*contract.COMMON, contract.check_ignores_row_order, contract.check_ignores_shift],
)
def test_common_properties(check):
    check(MulticlassSVM(gamma=0.3))


@pytest.mark.parametrize(
    ("loss", "expected"),
    [
        ("lee", [1.5, 1.75, 2.75]),
        ("naive", [0.5, 0.75, 1.75]),
        ("vapnik", [0.75, 1.25, 4.25]),
        ("crammer_singer", [0.75, 1.25, 2.25]),
    ],
)
def test_losses_worked_by_hand(loss, expected):
    scores, y = np.tile([0.5, 0.25, -0.75], (3, 1)), np.arange(3)
    assert_allclose(LOSSES[loss](scores, y), expected)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_solvers_pieces_are_the_loss(loss):
    rng = np.random.default_rng(0)
    scores, y = rng.normal(size=(50, 5)), rng.integers(5, size=50)
    offsets, slopes = LOSSES[loss].affine_pieces(5)
    pieces = offsets + np.einsum("igkc,ic->igk", slopes[y], scores)
    assert_allclose(pieces.max(axis=2).sum(axis=1), LOSSES[loss](scores, y))


def margins_by_slack(loss, label, unit):
    """For each slack of a row, the vectors v of its constraints ξ ≥ 1 − v·scores."""
    wrong = np.delete(unit, label, axis=0)
    return {
        "lee": [[-other] for other in wrong],
        "naive": [[unit[label]]],
        "vapnik": [[unit[label] - other] for other in wrong],
        "crammer_singer": [unit[label] - wrong],
    }[loss]


def by_slsqp(loss, gram, y, alpha):
    """The textbook programme, with slacks and an explicit sum-to-zero constraint."""
    values, vectors = np.linalg.eigh(gram)
    kept = values > 1e-10
    Z = np.column_stack([np.ones(len(y)), vectors[:, kept] * np.sqrt(values[kept])])
    unit, width = np.eye(y.max() + 1), Z.shape[1]
    slacks = [
        (i, vs) for i in range(len(y)) for vs in margins_by_slack(loss, y[i], unit)
    ]
    m, size = len(slacks), len(unit) * width
    above = [
        np.r_[np.kron(v, Z[i]), np.eye(m)[k]]
        for k, (i, vs) in enumerate(slacks)
        for v in vs
    ]
    sums = np.hstack([np.tile(np.eye(width), len(unit)), np.zeros((width, m))])
    ridge = np.r_[np.tile(alpha * (np.arange(width) > 0), len(unit)), np.zeros(m)]
    price = np.r_[np.zeros(size), np.full(m, 1 / len(y))]
    result = minimize(
        lambda v: (price @ v + ridge @ v**2, price + 2 * ridge * v),
        np.r_[np.zeros(size), np.ones(m)],
        jac=True,
        method="SLSQP",
        bounds=[(None, None)] * size + [(0, None)] * m,
        constraints=[LinearConstraint(above, lb=1), LinearConstraint(sums, 0, 0)],
        options={"ftol": 1e-11, "maxiter": 1000},
    )
    assert result.success
    return result.fun


@pytest.mark.parametrize(
    ("kernel", "n_classes", "n"), [("linear", 4, 30), ("poly", 3, 30), ("rbf", 3, 20)]
)
@pytest.mark.parametrize("loss", LOSSES)
def test_the_objective_is_that_of_an_independent_solver(loss, kernel, n_classes, n):
    X, y, _ = contract.blobs(n_classes, n, d=2)
    model = MulticlassSVM(loss, 0.02, kernel, gamma=0.5).fit(X, y)
    gram = pairwise_kernels(X, X, kernel, filter_params=True, gamma=0.5, coef0=0)
    assert model.objective_ == pytest.approx(by_slsqp(loss, gram, y, 0.02), rel=1e-6)
    assert_allclose(model.decision_function(X).sum(axis=1), 0, atol=1e-9)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("loss", LOSSES)
def test_two_classes_give_libsvms_scores(loss, kernel):
    # The scores are (−f, f), and the last two losses see the margin 2yf.
    X, y, new = contract.blobs()
    stretch, alpha = (1 if loss in ("lee", "naive") else 2), 0.01
    C = stretch**2 / (4 * len(y) * alpha)
    theirs = SVC(C=C, kernel=kernel, tol=1e-9).fit(X, y).decision_function(new)
    ours = MulticlassSVM(loss, alpha, kernel).fit(X, y).decision_function(new)
    assert_allclose(stretch * ours, theirs, atol=1e-3)


@pytest.mark.parametrize(
    ("loss", "expected"),
    [
        ("lee", [2, -1, -1]),
        ("naive", [1, 1, -2]),
        ("vapnik", [1 / 3, 1 / 3, -2 / 3]),
        ("crammer_singer", [0, 0, 0]),
    ],
)
def test_a_constant_input_gives_the_population_minimiser(loss, expected):
    y = np.repeat([0, 1, 2], [8, 7, 5])
    model = MulticlassSVM(loss).fit(np.ones((20, 1)), y)
    assert_allclose(model.decision_function([[1]]), [expected], atol=1e-6)


@pytest.mark.parametrize("units", [1e-6, 1e6])
@pytest.mark.parametrize("loss", LOSSES)
def test_a_change_of_units_is_a_change_of_alpha(loss, units):
    X, y, _ = contract.blobs(3)
    plain = MulticlassSVM(loss, 0.01, "linear").fit(X, y)
    scaled = MulticlassSVM(loss, 0.01 * units**2, "linear").fit(X * units, y)
    assert scaled.objective_ == pytest.approx(plain.objective_, rel=1e-7)


@pytest.mark.parametrize("alpha", [1e-4, 1e-10])
def test_separable_classes_get_the_widest_margins(alpha):
    # Unit gaps at −1, 0 and 1 need the slopes (−2, 0, 2).
    model = MulticlassSVM("vapnik", alpha, "linear").fit([[-1], [0], [1]], [0, 1, 2])
    assert model.objective_ == pytest.approx(8 * alpha, rel=1e-6)


def test_stopping_short_warns(monkeypatch):
    monkeypatch.setattr(solver, "MAX_STEPS", 2)
    with pytest.warns(ConvergenceWarning, match="not converged"):
        MulticlassSVM().fit(*contract.blobs(3)[:2])


@pytest.mark.parametrize(
    ("settings", "n", "n_classes", "words"),
    [
        ({"loss": "hinge"}, 9, 3, "loss.* must be one of"),
        ({"alpha": 0}, 9, 3, "alpha"),
        ({}, 6_001, 3, "6,001 × 6,001"),
        ({"gamma": 9}, 500, 10, "4,509 × 4,509"),
        ({"kernel": "linear"}, 1_000, 50, "2,401,000"),
    ],
)
def test_bad_settings_and_sizes_are_refused(settings, n, n_classes, words):
    X, y = np.arange(n)[:, None], np.arange(n) % n_classes
    with pytest.raises(ValueError, match=words):
        MulticlassSVM(**settings).fit(X, y)
