"""Chapter 8: the perceptron and the support vector machine."""

from classif.margins.perceptron import Perceptron
from classif.margins.svm import SVM

__all__ = ["Perceptron", "SVM"]
