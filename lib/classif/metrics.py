"""How good predictions and rankings are, measured on a sample."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import unique_labels

from classif._checks import check_weights
from classif.arrays import Floats

__all__ = ["auc", "error_rate", "roc_curve"]


def error_rate(y: ArrayLike, predicted: ArrayLike) -> float:
    """The share of the labels `y` that `predicted` gets wrong."""
    truth, guess = column_or_1d(y), column_or_1d(predicted)
    check_consistent_length(truth, guess)
    if len(truth) == 0:
        raise ValueError("An error rate needs at least one row; y has none.")
    unique_labels(truth, guess)  # Refuses NaN, scores, and text against numbers.
    return float(np.mean(truth != guess))


def roc_curve(
    y: ArrayLike, score: ArrayLike, sample_weight: ArrayLike | None = None
) -> tuple[Floats, Floats, Floats]:
    """The error rates of the rule "positive where score ≥ t", for every t.

    Parameters
    ----------
    y : n labels of two classes
        The positive class is the second in sorted order, as in `classes_`.
    score : n finite numbers
        Larger for the rows that are likelier to be positive. Only the order counts.
    sample_weight : n non-negative numbers, optional

    Returns
    -------
    fpr, tpr, thresholds : arrays
        The shares of the negatives and of the positives that reach each threshold.
        The thresholds are infinity, then the distinct scores from the largest down.
    """
    levels, negatives, positives = _tally(y, score, sample_weight)
    false, true = np.r_[0, negatives.cumsum()], np.r_[0, positives.cumsum()]
    return false / false[-1], true / true[-1], np.r_[np.inf, levels]


def auc(
    y: ArrayLike, score: ArrayLike, sample_weight: ArrayLike | None = None
) -> float:
    """The area under the ROC curve, with the arguments of `roc_curve`.

    It is the share of (positive, negative) pairs in which the positive has the
    larger score. A tie counts ½.
    """
    _, negatives, positives = _tally(y, score, sample_weight)
    right = negatives @ (positives.cumsum() - positives / 2)
    wrong = positives @ (negatives.cumsum() - negatives / 2)
    return float(right / (right + wrong))


def _tally(
    y: ArrayLike, score: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Floats, Floats, Floats]:
    """The distinct scores from the largest down, and each class's weight at each."""
    labels = column_or_1d(y)
    # Integers stay integers: beyond 2⁵³, floats would tie scores that differ.
    scores = check_array(score, ensure_2d=False, input_name="score")
    if scores.shape[1:] not in [(), (1,)]:
        raise ValueError(
            f"score has shape {scores.shape}; give one number for each row, such as "
            "predict_proba(X)[:, 1]."
        )
    check_consistent_length(labels, scores)
    weights = check_weights(sample_weight, len(labels), "sample_weight")
    kept = weights > 0
    classes = unique_labels(labels[kept])
    if len(classes) != 2:
        found = "only one class" if len(classes) == 1 else f"{len(classes)} classes"
        raise ValueError(f"A ROC curve needs two classes; y holds {found}.")

    levels, ranks = np.unique(scores.ravel()[kept], return_inverse=True)
    sums = (np.bincount(ranks, weights[kept] * (labels[kept] == c)) for c in classes)
    # Dividing by a power of two is exact, and keeps products of weights in range.
    negatives, positives = (np.ldexp(s, -np.frexp(s.max())[1]) for s in sums)
    return levels[::-1], negatives[::-1], positives[::-1]
