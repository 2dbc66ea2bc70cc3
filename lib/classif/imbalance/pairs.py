"""A loss averaged over all (positive, negative) pairs, without storing the pairs."""

from collections.abc import Callable

from classif.arrays import Floats, in_blocks
from classif.losses import Loss

#: The mean of φ(positive − negative), and its derivatives in the two classes' scores.
PairRisk = tuple[float, Floats, Floats]
Pairwise = Callable[[Floats, Floats], PairRisk]
Curve = Callable[[Floats], Floats]


def mean_against(function: Curve, points: Floats, others: Floats) -> Floats:
    """For each point, the mean of function(point − other) over the others."""
    return in_blocks(
        lambda block: function(block[:, None] - others).mean(axis=1),
        points,
        width=len(others),
    )


def all_pairs(
    loss: Loss,
    positives: Floats,
    negatives: Floats,
    mean: Callable[[Curve, Floats, Floats], Floats] = mean_against,
) -> PairRisk:
    """The mean of φ(positive − negative), and its derivatives in each score."""
    risk = mean(loss.value, positives, negatives).mean()
    up = mean(loss.derivative, positives, negatives)
    down = mean(lambda gaps: loss.derivative(-gaps), negatives, positives)
    return risk, up / len(positives), -down / len(negatives)
