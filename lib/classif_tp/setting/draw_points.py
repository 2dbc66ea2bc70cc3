"""Share a TP's 20 points among its questions, whose own points are weights."""

from dataclasses import replace
from math import ceil

from classif_tp.setting.bank import Item

TOTAL = 20


def rescaled(items: list[Item]) -> list[Item]:
    """Each question in halves of a point, and its tests or rubric in quarters."""
    weights = [[t.points for t in i.tests] + [p for p, _ in i.rubric] for i in items]
    least = [ceil(len(parts) / 2) for parts in weights]
    halves = _shares([item.points for item in items], 2 * TOTAL, least)
    return [
        _worth(item, [n / 4 for n in _shares(parts, 2 * share, [1] * len(parts))])
        for item, parts, share in zip(items, weights, halves, strict=True)
    ]


def _worth(item: Item, points: list[float]) -> Item:
    share = iter(points)
    tests = [replace(test, points=next(share)) for test in item.tests]
    rubric = [(next(share), text) for _, text in item.rubric]
    return replace(item, tests=tests, rubric=rubric)


def _shares(weights: list[float], units: int, least: list[int]) -> list[int]:
    """Whole numbers that add up to `units`: each goes to whoever is owed most."""
    due, shares = [units * weight / sum(weights) for weight in weights], list(least)
    for _ in range(units - sum(least)):
        shares[max(range(len(due)), key=lambda at: due[at] - shares[at])] += 1
    return shares
