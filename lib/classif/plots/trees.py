"""A decision tree, drawn as a diagram."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from sklearn.utils.validation import check_is_fitted

from classif._checks import check_count
from classif.arrays import Floats
from classif.plots.style import CLASS_COLOURS, PAGE_WIDTH
from classif.trees import DecisionTree
from classif.trees.tree import Tree

MAX_LEAVES = 32


def tree(
    model: DecisionTree,
    feature_names: Sequence[str] | None = None,
    max_depth: int = 4,
    ax: Axes | None = None,
) -> Axes:
    """A fitted tree's questions and leaves, down to `max_depth`; "yes" goes left.

    A leaf shows its class, then that class's weight over the leaf's: counts of rows,
    if they were not weighted. A leaf that hides deeper splits ends with "…".
    A long threshold is rounded, but never past one of its node's training rows.
    """
    if not isinstance(model, DecisionTree):
        raise TypeError(
            f"Only a DecisionTree can be drawn, not a {type(model).__name__}. "
            "For a forest, draw one of its estimators_."
        )
    check_is_fitted(model)
    check_count(max_depth, "max_depth")
    names = _names(model, feature_names)
    top = model.tree_.subtree(np.flatnonzero(model.tree_.depth <= max_depth))
    n_leaves = int(top.is_leaf.sum())
    if n_leaves > MAX_LEAVES:
        raise ValueError(
            f"The drawing would have {n_leaves} leaves, and {MAX_LEAVES} is the most "
            "that can be read. Lower max_depth."
        )

    size = max(PAGE_WIDTH, 0.65 * n_leaves), 0.9 + 0.7 * top.depth[-1]
    ax = ax or plt.subplots(figsize=size, layout="constrained")[1]
    x, y = _positions(top), -top.depth
    for node, shares in enumerate(top.value):
        if top.is_leaf[node]:
            best, weight = shares.argmax(), top.weight[node]
            words = (
                f"class {model.classes_[best]}\n{shares[best] * weight:g}/{weight:g}"
            )
            words += "" if model.tree_.is_leaf[node] else " …"
            colour = _tint(shares)
        else:
            cut = _written(top.threshold[node], top.margin[node])
            words = f"{names[top.feature[node]]} ≤ {cut}"
            colour, pair = np.ones(3), top.left[node] + np.array([0, 0, 1, 1])
            heights = y[node] - np.array([1, 0, 0, 1])
            ax.plot(x[pair], heights, color="0.45", linewidth=0.9)
        box = {"boxstyle": "round", "facecolor": colour, "edgecolor": "0.45"}
        ax.text(x[node], y[node], words, ha="center", va="center", size=8, bbox=box)
    if n_leaves > 1:
        ax.text(x[1], -0.4, "yes ", ha="right", size=8)
        ax.text(x[2], -0.4, " no", ha="left", size=8)
    ax.set(xlim=(0, n_leaves), ylim=(y[-1] - 0.45, 0.3))
    ax.set_axis_off()
    return ax


def _names(model: DecisionTree, given: Sequence[str] | None) -> list[str]:
    d = model.n_features_in_
    default = getattr(
        model, "feature_names_in_", [f"$x_{{{j + 1}}}$" for j in range(d)]
    )
    names = list(default if given is None else given)
    if len(names) != d:
        raise ValueError(f"feature_names has {len(names)} names for {d} columns.")
    return names


def _written(threshold: float, margin: float) -> str:
    """The threshold in full if it is short, and else rounded by less than `margin`."""
    short = np.isclose(float(f"{threshold:.7g}"), threshold, rtol=1e-14, atol=0)
    whole_digits = len(f"{abs(threshold):.0f}")
    for digits in range(7 if short else 3, 17):
        text = f"{threshold:.{max(digits, min(whole_digits, 16))}g}"
        if abs(float(text) - threshold) <= 0.99 * margin:
            return text
    return repr(float(threshold))


def _positions(nodes: Tree) -> Floats:
    """Leaves one unit apart, and each other node half-way between its children."""
    leaves, before = np.ones(len(nodes.left)), np.zeros(len(nodes.left))
    for level in reversed(nodes.levels()):
        leaves[level] = leaves[nodes.left[level]] + leaves[nodes.left[level] + 1]
    for level in nodes.levels():
        left = nodes.left[level]
        before[left], before[left + 1] = before[level], before[level] + leaves[left]
    x = before + 0.5
    for level in reversed(nodes.levels()):
        x[level] = (x[nodes.left[level]] + x[nodes.left[level] + 1]) / 2
    return x


def _tint(shares: Floats) -> Floats:
    """The colour of the likeliest class, paler if the leaf is mixed."""
    plain = len(shares) > len(CLASS_COLOURS)
    colour = np.array(to_rgb("grey" if plain else CLASS_COLOURS[shares.argmax()]))
    return 1 - 0.45 * shares.max() ** 2 * (1 - colour)
