"""Chapter 7: trees and ensembles.

`growing` defines how a tree is grown, and `tree` holds the result. The estimators get
the same trees sooner from `_fast_grower`, which grows a whole level at once.
"""

from classif.trees.adaboost import AdaBoost
from classif.trees.bagging import Bagging, RandomForest
from classif.trees.cart import DecisionTree
from classif.trees.gradient_boosting import GradientBoosting

__all__ = ["AdaBoost", "Bagging", "DecisionTree", "GradientBoosting", "RandomForest"]
