"""Compare the points that a TP announces with those that its cells carry."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import isclose

from nbgrader.utils import is_solution

from classif_tp.pack.source import Source

NUMBER = r"(\d+(?:[.,]\d+)?)"
TOTAL = re.compile(
    rf"\b(?:(?:marked|graded|scored)\s+out\s+of|notée?\s+sur)[\s*]+{NUMBER}"
    rf"|\b(?:out\s+of|sur|total\s*(?::|of|de))[\s*]+{NUMBER}[\s*]+points",
    re.IGNORECASE,
)
HEADING = re.compile(r"^(#+) +(.*?)\s*$", re.MULTILINE)
WORTH = re.compile(rf"\({NUMBER}\s*(?:points?|pts?)\)$", re.IGNORECASE)
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


@dataclass
class _Section:
    level: int
    title: str
    points: float = 0


def misstated_points(source: Source) -> Iterator[str]:
    """The first cell's total and table, and each heading that ends in "(2 points)"."""
    first = next((cell.source for cell in source.cells if cell.kind == "markdown"), "")
    carried = f"but the cells carry {source.total:g} points."
    if (total := TOTAL.search(first)) and _differs(total[1] or total[2], source.total):
        yield f'The first cell says "{" ".join(total[0].split())}", {carried}'
    if (column := _column(first)) and not isclose(sum(column), source.total):
        yield f"The first cell's table adds up to {sum(column):g}, {carried}"
    for section in _sections(source):
        if (worth := WORTH.search(section.title)) and _differs(
            worth[1], section.points
        ):
            yield f'The cells under "{section.title}" carry {section.points:g} in all.'


def _sections(source: Source) -> list[_Section]:
    sections: list[_Section] = []
    around: list[_Section] = []
    for cell, original in zip(source.cells, source.release.cells, strict=True):
        question = source.questions.get(cell.grade_id)
        if cell.kind == "markdown" and not is_solution(original):
            for marks, title in HEADING.findall(FENCED.sub("", cell.source)):
                sections.append(_Section(len(marks), title))
                around = [one for one in around if one.level < len(marks)]
                around.append(sections[-1])
        for section in around:
            section.points += question.points if question else 0
    return sections


def _column(text: str) -> list[float]:
    """The numbers under a table's heading "Points", less a row of totals."""
    numbers, at = [], None
    for line in text.lower().split("\n"):
        row = [cell.strip(" *") for cell in line.split("|")]
        if at is None or at >= len(row):
            at = row.index("points") if len(row) > 1 and "points" in row else None
        elif re.fullmatch(NUMBER, row[at]) and "total" not in line:
            numbers.append(_value(row[at]))
    return numbers


def _differs(stated: str, points: float) -> bool:
    return not isclose(_value(stated), points, abs_tol=0.005)


def _value(text: str) -> float:
    return float(text.replace(",", "."))
