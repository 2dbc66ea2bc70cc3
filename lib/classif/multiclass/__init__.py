"""Chapter 11: more than two classes."""

from classif.multiclass.reductions import OneVsOne, OneVsRest
from classif.multiclass.svm import MulticlassSVM

__all__ = ["MulticlassSVM", "OneVsOne", "OneVsRest"]
