"""Chapter 11: more than two classes."""

from classif.multiclass.losses import largest_hinge, sum_of_hinges
from classif.multiclass.reductions import OneVsOne, OneVsRest
from classif.multiclass.svm import MulticlassSVM

__all__ = ["MulticlassSVM", "OneVsOne", "OneVsRest", "largest_hinge", "sum_of_hinges"]
