"""A class's timed plan, read from the marks in its chapter and from its sheet.

The chapter's page, its deck and the teacher's guide all take the plan from here.
"""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

HEADING_OR_MARK = re.compile(
    r"^(?:\((?P<label>[\w-]+)\)=\n+)?##+ (?P<title>.+)"
    r"|^:::\{(?P<kind>core|further|exercise|break|questions|mistakes)\}"
    r" *(?P<number>\d*)\n(?P<advice>(?s:.*?))^:::$",
    re.M,
)
# "## Exercise 1: A title", then "*Prove, 10 minutes.*", in any language.
EXERCISE = re.compile(r"^## \w+\s(\d+)\s*:\s*(.+)\n+\*(\D*(\d+).*)\*$", re.M)
BOX = re.compile(r"^(:{3,})\{.*?^\1$", re.M | re.S)


@dataclass(frozen=True)
class Exercise:
    title: str
    task: str
    minutes: int
    passages: list[str]  # The statement's prose, which cells of code divide.


@dataclass(frozen=True)
class Step:
    """A mark, with the heading above it or, for an exercise, its title on the sheet."""

    kind: str
    minutes: int
    advice: str
    title: str
    label: str = ""
    number: int = 0


def exercises(sheet: NotebookNode) -> dict[int, Exercise]:
    found: dict[int, Exercise] = {}
    passages: list[str] = []
    for cell in sheet.cells:
        if cell.cell_type != "markdown" or "answer" in cell.metadata.get("tags", []):
            continue
        text = BOX.sub("", cell.source)
        if text.lstrip().startswith("#") or EXERCISE.search(text):
            passages = []
        if head := EXERCISE.search(text):
            found[int(head[1])] = Exercise(head[2], head[3], int(head[4]), passages)
            text = text[head.end() :]
        if text.strip():
            passages.append(text.strip())
    return found


def steps(chapter: NotebookNode, sheet: dict[int, Exercise]) -> list[Step]:
    prose = (cell.source for cell in chapter.cells if cell.cell_type == "markdown")
    found, title, label = [], "", ""
    for part in HEADING_OR_MARK.finditer("\n\n".join(prose)):
        if part["title"]:
            title, label = part["title"], part["label"] or ""
            continue
        kind, number = part["kind"], int(part["number"] or 0)
        advice = " ".join(part["advice"].split())
        if kind != "exercise":
            found.append(Step(kind, number, advice, title, label))
        elif exercise := sheet.get(number):
            found.append(
                Step(kind, exercise.minutes, advice, exercise.title, "", number)
            )
    return found
