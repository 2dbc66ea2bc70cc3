"""The methods of the book, written to be read."""

from classif import datasets, laws, metrics
from classif.calibration import Calibrated, Conformal
from classif.erm import ERM
from classif.foundations import KNN, HistogramRule, LeastSquares, knn_error_path
from classif.imbalance import AUCClassifier, Thresholded
from classif.kernels import KernelLogisticRegression, KernelPCA
from classif.margins import SVM, Perceptron
from classif.multiclass import MulticlassSVM, OneVsOne, OneVsRest
from classif.networks import NeuralNetwork
from classif.probabilities import (
    LDA,
    QDA,
    BernoulliNaiveBayes,
    GaussianMixture,
    GaussianNaiveBayes,
    LogisticRegression,
    MixtureDiscriminant,
)
from classif.trees import (
    AdaBoost,
    Bagging,
    DecisionTree,
    GradientBoosting,
    RandomForest,
)

__all__ = [
    "AUCClassifier",
    "AdaBoost",
    "Bagging",
    "BernoulliNaiveBayes",
    "Calibrated",
    "Conformal",
    "DecisionTree",
    "ERM",
    "GaussianMixture",
    "GaussianNaiveBayes",
    "GradientBoosting",
    "HistogramRule",
    "KNN",
    "KernelLogisticRegression",
    "KernelPCA",
    "LDA",
    "LeastSquares",
    "LogisticRegression",
    "MixtureDiscriminant",
    "MulticlassSVM",
    "NeuralNetwork",
    "OneVsOne",
    "OneVsRest",
    "Perceptron",
    "QDA",
    "RandomForest",
    "SVM",
    "Thresholded",
    "knn_error_path",
    "datasets",
    "laws",
    "metrics",
]
