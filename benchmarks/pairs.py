"""Each estimator beside its scikit-learn counterpart, with the same settings."""

from typing import Any, NamedTuple

import numpy as np
from sklearn import (
    decomposition,
    discriminant_analysis,
    ensemble,
    linear_model,
    mixture,
    model_selection,
    multiclass,
    naive_bayes,
    neighbors,
    neural_network,
    svm,
    tree,
)

import classif
from benchmarks.samples import Sample
from classif.networks.training import BATCH_SIZE, STEPS_PER_ROUND

#: The methods whose times on Spambase make the headline figure.
NINE = (
    "9-NN",
    "Gaussian naive Bayes",
    "LDA",
    "Logistic regression",
    "Full tree",
    "Random forest",
    "AdaBoost",
    "Gradient boosting",
    "Gaussian SVM",
)


class Pair(NamedTuple):
    """Two unfitted estimators that solve the same problem."""

    ours: Any
    theirs: Any


def pairs(sample: Sample, n_trees: int = 100) -> dict[str, Pair]:
    """Every pair by name. Some of scikit-learn's settings depend on the sample."""
    return (
        _probabilities(sample)
        | _trees(sample, n_trees)
        | _margins(sample)
        | _wrappers()
    )


def _logistic() -> Pair:
    return Pair(
        classif.LogisticRegression(),
        linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky"),
    )


def _probabilities(sample: Sample) -> dict[str, Pair]:
    em = {"n_components": 3, "max_iter": 20, "tol": 0, "random_state": 0}
    alpha = 0.01
    return {
        "Least squares": Pair(
            classif.LeastSquares(), linear_model.RidgeClassifier(alpha=1e-8)
        ),
        "9-NN": Pair(classif.KNN(9), neighbors.KNeighborsClassifier(9)),
        "Gaussian naive Bayes": Pair(
            classif.GaussianNaiveBayes(), naive_bayes.GaussianNB()
        ),
        "Bernoulli naive Bayes": Pair(
            classif.BernoulliNaiveBayes(), naive_bayes.BernoulliNB()
        ),
        "LDA": Pair(classif.LDA(), discriminant_analysis.LinearDiscriminantAnalysis()),
        "QDA": Pair(
            classif.QDA(reg_param=0.1),
            discriminant_analysis.QuadraticDiscriminantAnalysis(reg_param=0.1),
        ),
        "Gaussian mixture": Pair(
            classif.GaussianMixture().set_params(**em),
            mixture.GaussianMixture(init_params="k-means++", **em),
        ),
        "Logistic regression": _logistic(),
        "Logistic lasso": Pair(
            classif.ERM(penalty="lasso", alpha=alpha),
            # liblinear penalises the intercept, but hardly at this scaling.
            linear_model.LogisticRegression(
                C=1 / (alpha * len(sample.X_train)),
                l1_ratio=1,
                solver="liblinear",
                intercept_scaling=100,
                random_state=0,
            ),
        ),
    }


def _trees(sample: Sample, n_trees: int) -> dict[str, Pair]:
    # With more than two classes, a round of gradient boosting grows a tree for each.
    rounds = n_trees if sample.n_classes == 2 else n_trees // sample.n_classes
    return {
        "Full tree": Pair(
            classif.DecisionTree(random_state=0),
            tree.DecisionTreeClassifier(random_state=0),
        ),
        "Bagging": Pair(
            classif.Bagging(n_estimators=n_trees // 5, random_state=0),
            ensemble.BaggingClassifier(n_estimators=n_trees // 5, random_state=0),
        ),
        "Random forest": Pair(
            classif.RandomForest(n_trees, random_state=0),
            ensemble.RandomForestClassifier(n_trees, random_state=0),
        ),
        "AdaBoost": Pair(
            classif.AdaBoost(n_trees),
            ensemble.AdaBoostClassifier(n_estimators=n_trees, random_state=0),
        ),
        "Gradient boosting": Pair(
            classif.GradientBoosting(rounds),
            ensemble.GradientBoostingClassifier(n_estimators=rounds, random_state=0),
        ),
    }


def _margins(sample: Sample) -> dict[str, Pair]:
    n, d = sample.X_train.shape
    gamma = 1 / (d * sample.X_train.var())
    # Three rounds are never cut short, so both networks take the same number of steps.
    rounds, steps_per_epoch = 3, -(-n // BATCH_SIZE)

    def machine(kernel: str) -> Pair:
        ours = classif.SVM(kernel=kernel)
        many = sample.n_classes > 2  # SVC then votes by pairs of classes
        return Pair(classif.OneVsOne(ours) if many else ours, svm.SVC(kernel=kernel))

    return {
        "Perceptron": Pair(
            classif.Perceptron(max_iter=20),
            linear_model.Perceptron(max_iter=20, tol=None, shuffle=False),
        ),
        "Linear SVM": machine("linear"),
        "Linear SVM by ERM": Pair(
            classif.ERM(loss="hinge", alpha=1 / (2 * n)), svm.SVC(kernel="linear")
        ),
        "Gaussian SVM": machine("rbf"),
        "Kernel PCA": Pair(
            classif.KernelPCA(2, gamma=gamma),
            decomposition.KernelPCA(2, kernel="rbf", gamma=gamma, random_state=0),
        ),
        "Neural network": Pair(
            classif.NeuralNetwork(alpha=0, max_iter=rounds, random_state=0),
            neural_network.MLPClassifier(
                (32,),
                alpha=0,
                batch_size=-(-n // steps_per_epoch),
                learning_rate_init=0.01,
                max_iter=rounds * STEPS_PER_ROUND // steps_per_epoch,
                n_iter_no_change=np.inf,
                random_state=0,
            ),
        ),
    }


def _wrappers() -> dict[str, Pair]:
    ours, theirs = _logistic()
    return {
        "Thresholded logistic": Pair(
            classif.Thresholded(ours, 0.3),
            model_selection.FixedThresholdClassifier(theirs, threshold=0.3),
        ),
        "One-vs-rest logistic": Pair(
            classif.OneVsRest(ours), multiclass.OneVsRestClassifier(theirs)
        ),
        "One-vs-one logistic": Pair(
            classif.OneVsOne(ours), multiclass.OneVsOneClassifier(theirs)
        ),
    }
