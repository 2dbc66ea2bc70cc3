"""Write chosen entries out as an ordinary source notebook, in one language."""

import re
import tomllib
from copy import deepcopy
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase
from typing import Any

import nbformat
import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from classif_tp.pack.folder import SAMPLE
from classif_tp.pack.source import METADATA, Source
from classif_tp.setting.bank import KINDS, Entry, Item, Test, blaming, fill
from classif_tp.setting.draw_points import rescaled

FRAME = tomllib.loads(Path(__file__).with_name("draw_frame.toml").read_text("utf-8"))

Part = list[tuple[Entry, list[Item]]]


def assemble(drawn: list[tuple[Entry, int]], language: str, salt: str) -> NotebookNode:
    """The TP made of these entries, each in the variant given beside it."""
    writer = _Writer(language)
    asked = [(entry, entry.items(variant, language, salt)) for entry, variant in drawn]
    worth = iter(rescaled([item for _, items in asked for item in items]))
    asked = [(entry, [next(worth) for _ in items]) for entry, items in asked]
    parts = ([one for one in asked if one[0].kind == kind] for kind in KINDS)
    lettered = dict(zip(ascii_uppercase, filter(None, parts), strict=False))
    cells = [writer.title(lettered), _cell("imports", writer.imports, code=True)]
    for letter, part in lettered.items():
        cells += writer.opening(letter, part[0][0].kind)
        for entry, items in part:
            with blaming(entry.path):
                cells += writer.entry(items)
    metadata = METADATA | {"tp": {"language": language}}
    return new_notebook(cells=cells, metadata=nbformat.from_dict(metadata))


class _Writer:
    def __init__(self, language: str) -> None:
        self._language, self._number = language, 0
        sample = {cell.id: cell.source for cell in nbformat.read(SAMPLE, 4).cells}
        self._student_number, self.imports = sample["student-number"], sample["imports"]

    def title(self, parts: dict[str, Part]) -> NotebookNode:
        rows, total = [], 0.0
        for letter, part in parts.items():
            points = sum(item.points for _, items in part for item in items)
            minutes = sum(entry.minutes for entry, _ in part)
            work = self._say(f"{part[0][0].kind}_work")
            figures = f"{self._figure(points)} | {self._figure(minutes)} minutes"
            rows.append(f"| {letter} | {work} | {figures} |")
            total += points
        entries = [entry for part in parts.values() for entry, _ in part]
        chapters = sorted({number for entry in entries for number in entry.chapters})
        text = self._say(
            "title",
            minutes=self._figure(sum(entry.minutes for entry in entries)),
            chapters=", ".join(map(str, chapters)),
            total=self._figure(total),
            rows="\n".join(rows),
        )
        return _cell("title", text)

    def opening(self, letter: str, kind: str) -> list[NotebookNode]:
        cells = [_cell(f"part-{letter.lower()}", self._say(kind, letter=letter))]
        if kind == "analysis":
            cells += [
                _cell("student-number", self._student_number, code=True, solution=True),
                _cell("whose-data", self._say("whose_data"), code=True),
            ]
        return cells

    def entry(self, items: list[Item]) -> list[NotebookNode]:
        cells = [cell for item in items for cell in self._item(item)]
        Source(new_notebook(cells=deepcopy(cells)))  # It refuses a faulty marker.
        return cells

    def _item(self, item: Item) -> list[NotebookNode]:
        if item.points:
            self._number += 1
            plural = item.points >= 2 if self._language == "fr" else item.points != 1
            worth = f"{self._figure(item.points)} point{'s' * plural}"
            name, title = f"q{self._number}", f"Question {self._number}. {item.title}"
            heading, setup = f"{title} ({worth})", f"{name}-setup"
        else:
            name, heading, setup = "data", item.title, "data"
        cells = [_cell(f"{name}-text", f"### {heading}\n\n{item.statement}")]
        if item.setup:
            cells.append(_cell(setup, item.setup, code=True))
        if item.rubric:
            text = self._written(item)
            cells.append(_cell(name, text, solution=True, points=item.points))
        if item.tests:
            cells.append(_cell(f"{name}-answer", item.answer, code=True, solution=True))
        for at, test in enumerate(item.tests):
            letter = ascii_lowercase[at] if len(item.tests) > 1 else ""
            code = self._test(item, test)
            cells.append(_cell(name + letter, code, code=True, points=test.points))
        return cells

    def _written(self, item: Item) -> str:
        rows = [f"| {text} | {self._figure(points)} |" for points, text in item.rubric]
        return self._say(
            "answer", number=self._number, answer=item.answer, rows="\n".join(rows)
        )

    def _test(self, item: Item, test: Test) -> str:
        used = f"{item.reference}\n{test.hidden}"
        tools = [
            fill(code, self._language, {}, styled=True)
            for name, code in FRAME["tools"].items()
            if re.search(rf"(?<![\w.]){name}\b", used)
        ]
        hidden = "\n\n\n".join(filter(None, [*tools, item.reference, test.hidden]))
        lines = [test.check, test.example and self._check(item, test.example)]
        lines += ["### BEGIN HIDDEN TESTS", hidden, "### END HIDDEN TESTS"]
        return "\n".join(filter(None, lines))

    def _check(self, item: Item, example: str) -> str:
        """A visible check that expects what the model answer gives."""
        names: dict[str, Any] = {}
        try:
            exec("\n".join([self.imports, item.setup, item.answer]), names)
            expected = np.round(eval(example, names), 4) + 0  # Not -0.0.
        except Exception as error:
            raise ValueError(f"its `answer` or `example` raised {error!r}") from None
        if np.isnan(expected).any():
            raise ValueError(f"its `example` gives NaN: {example}")
        text = repr(expected.tolist()).replace("inf", "np.inf")
        call = example.strip().replace("\n", "\n    ")
        return f"self_check(\n    lambda: {call},\n    {text},\n)"

    def _say(self, key: str, **names: object) -> str:
        return fill(FRAME[key], self._language, names, styled=True)

    def _figure(self, number: float) -> str:
        return f"{number:g}".replace(".", "," if self._language == "fr" else ".")


def _cell(
    name: str, text: str, code: bool = False, solution: bool = False, points: float = 0
) -> NotebookNode:
    grading = {
        "grade": points > 0,
        "grade_id": name,
        "locked": not solution,
        "schema_version": 3,
        "solution": solution,
        "task": False,
    } | ({"points": points} if points else {})
    new = new_code_cell if code else new_markdown_cell
    return new(text, id=name, metadata=nbformat.from_dict({"nbgrader": grading}))
