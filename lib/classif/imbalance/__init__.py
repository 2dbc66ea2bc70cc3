"""Chapter 11: unequal costs, and ranking."""

from classif.imbalance.ranking import AUCClassifier
from classif.imbalance.thresholded import Thresholded

__all__ = ["AUCClassifier", "Thresholded"]
