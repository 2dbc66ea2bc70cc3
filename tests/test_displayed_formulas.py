"""Each function that a chapter displays is called by its estimator, or equals it."""

import inspect
import json
import pkgutil
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classif
from classif import ERM, KNN, SVM, losses, metrics
from classif.arrays import one_hot
from classif.foundations.knn import nearest, vote
from classif.imbalance.pairs import all_pairs
from classif.imbalance.ranking import pairwise_objective
from classif.trees.bagging import random_forest
from classif.trees.growing import gini, grow, split_costs

CHAPTERS = Path(__file__).parents[1] / "chapters"
# Sixty rows on a grid of 27 points: distances, costs and scores all tie.
rng = np.random.default_rng(0)
X = rng.integers(3, size=(60, 3)).astype(float)
THREE = (X[:, 0].astype(int) + rng.integers(2, size=60)) % 3
Y = (X[:, 0] + rng.normal(size=60) > 1).astype(int)


def use(model, y=Y):
    return lambda: getattr(model.fit(X, y), "predict", None) and model.predict(X)


#: A use of the library, and the displayed functions that it must call.
CALLED = [
    (use(classif.LeastSquares()), "foundations.least_squares:least_squares"),
    (use(classif.HistogramRule()), "foundations.histogram:cell_frequencies"),
    (use(KNN()), "foundations.knn:vote"),
    (
        use(classif.BernoulliNaiveBayes()),
        "probabilities.naive_bayes:BernoulliNaiveBayes.fit "
        "probabilities.naive_bayes:BernoulliNaiveBayes._log_densities",
    ),
    (
        use(classif.LDA()),
        "probabilities.discriminant:pooled_moments "
        "probabilities.discriminant:linear_scores",
    ),
    (
        use(classif.MixtureDiscriminant(2, random_state=0)),
        "probabilities.em:e_step probabilities.em:m_step",
    ),
    (
        use(classif.LogisticRegression()),
        "probabilities.logistic_objective:Binomial newton:newton",
    ),
    (use(classif.DecisionTree(ccp_alpha=0.01)), "trees.growing:gini trees.cart:prune"),
    (use(classif.AdaBoost(3)), "trees.adaboost:adaboost_rounds"),
    (use(classif.GradientBoosting(3)), "trees.gradient_boosting:newton_tree"),
    (use(classif.Perceptron(), X[:, 0] > 0), "margins.perceptron:perceptron"),
    (use(SVM()), "margins.smo:smo margins.smo:best_partner kernels.kernel:gaussian"),
    (use(SVM(kernel="poly")), "kernels.kernel:polynomial"),
    (use(classif.KernelPCA()), "kernels.pca:centre kernels.pca:principal_axes"),
    (
        use(classif.NeuralNetwork(tol=1, random_state=0)),
        "networks.layers:forward networks.layers:backward",
    ),
    (use(ERM("hinge")), "losses:Hinge erm.objective:Objective.value"),
    (
        use(ERM(model=classif.erm.Network(tol=1), penalty="lasso")),
        "penalties:Lasso.shrink",
    ),
    (use(classif.Thresholded(KNN())), "imbalance.thresholded:Thresholded.predict"),
    (
        use(classif.AUCClassifier()),
        "imbalance.ranking:pairwise_objective metrics:roc_curve",
    ),
    (use(classif.OneVsRest(KNN()), THREE), "multiclass.reductions:OneVsRest.fit"),
    (use(classif.OneVsOne(KNN()), THREE), "multiclass.reductions:tournament"),
    *(
        (use(classif.MulticlassSVM(name), THREE), f"multiclass.losses:{name}")
        for name in ("lee", "naive", "vapnik", "crammer_singer")
    ),
    (
        use(classif.Calibrated(KNN(), "isotonic")),
        "calibration.maps:pool_adjacent_violators",
    ),
    (
        use(classif.Conformal(KNN(), random_state=0)),
        "calibration.conformal:conformal_threshold",
    ),
]
#: The others, which `equals` records: a faster route must give what they give.
EQUALLED = set()


def equals(*names):
    EQUALLED.update(names)
    return lambda test: test


def bodies(name):
    """The code of a function, or of each method that a class defines."""
    shown = inspect.unwrap(pkgutil.resolve_name(f"classif.{name}"))
    if not inspect.isclass(shown):
        return {shown.__code__}
    return {f.__code__ for key, f in vars(shown).items() if key[0] != "_"}


@pytest.mark.parametrize("run, names", CALLED, ids=[n.split()[0] for _, n in CALLED])
def test_the_estimator_calls_it(run, names):
    called, before = set(), sys.getprofile()
    sys.setprofile(lambda frame, *_: called.add(frame.f_code))
    try:
        run()
    finally:
        sys.setprofile(before)
    for name in names.split():
        assert bodies(name) <= called, name


@equals("foundations.knn:nearest")
@pytest.mark.parametrize("copies", [1, 4], ids=["k-d tree", "products"])
@pytest.mark.parametrize("k", [1, 4, 30])
def test_neighbours(k, copies):
    points = np.tile(X, copies)
    expected = vote(THREE[nearest(points, points + 0.5, k)], 3)
    assert_array_equal(KNN(k).fit(points, THREE).predict_proba(points + 0.5), expected)


@equals("trees.growing:grow", "trees.growing:split_costs")
def test_a_tree():
    targets, weights = one_hot(THREE, 3), np.ones(len(X))
    tree, plain = classif.DecisionTree().fit(X, THREE).tree_, grow(X, targets, weights)
    for field in "feature", "threshold", "left", "value":
        assert_allclose(getattr(tree, field), getattr(plain, field), atol=1e-12)
    cuts, costs = split_costs(X[:, tree.feature[0]], targets, weights, gini)
    assert tree.threshold[0] == cuts[costs.argmin()]


@equals("trees.bagging:random_forest")
def test_a_forest():
    def proba(n_trees, max_features):
        rng = np.random.default_rng(0)
        plain = random_forest(X, one_hot(Y, 2), n_trees, max_features, rng)
        forest = classif.RandomForest(n_trees, max_features, 0).fit(X, Y)
        return forest.predict_proba(X), np.array([tree.predict(X) for tree in plain])

    ours, plain = proba(5, None)
    assert_allclose(ours, plain.mean(axis=0), atol=1e-12)
    # Columns are drawn in another order, so then only the law is the same.
    ours, plain = proba(100, 1)
    assert (
        abs(ours - plain.mean(axis=0)) <= 4 * plain.std(axis=0) / 50**0.5 + 0.02
    ).all()


@equals("imbalance.pairs:all_pairs")
@pytest.mark.parametrize("name", ["logistic", "exponential", "hinge"])
def test_a_ranking(name):
    beta = classif.AUCClassifier(name, 0.01).fit(X, Y).coef_[0]
    pairwise = partial(all_pairs, losses.LOSSES[name])
    steps = np.vstack(
        [np.zeros(3), 0.03 * np.random.default_rng(0).normal(size=(50, 3))]
    )
    values = [
        pairwise_objective(beta + step, X[Y == 1], X[Y == 0], pairwise, 0.01)[0]
        for step in steps
    ]
    assert values[0] <= min(values) + (1e-4 if name == "hinge" else 0)


@equals("metrics:auc")
def test_the_area():
    gaps = X[Y == 1, 0][:, None] - X[Y == 0, 0]
    assert metrics.auc(Y, X[:, 0]) == pytest.approx(np.mean(np.sign(gaps) + 1) / 2)


def displayed():
    """The names that the chapters give to `notebook.source`."""
    names = []
    notebook = SimpleNamespace(source=lambda *given: names.extend(given))
    for path in CHAPTERS.glob("*.ipynb"):
        for cell in json.loads(path.read_text("utf-8"))["cells"]:
            code = "".join(cell["source"])
            if cell["cell_type"] == "code" and "notebook.source(" in code:
                exec(code, {"notebook": notebook})
    return set(names)


def test_no_displayed_function_is_left_out():
    tested = EQUALLED | {name for _, names in CALLED for name in names.split()}
    shown = displayed()
    assert len(shown) > 30 and shown - tested == set()
