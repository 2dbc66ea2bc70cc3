"""Write chosen entries out as an ordinary source notebook, in one language."""

import re
import tomllib
from copy import deepcopy
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import nbformat
import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from classif_tp.pack.folder import SAMPLE
from classif_tp.pack.source import METADATA, Source
from classif_tp.setting.bank import KINDS, Entry, Item, Test, blaming, fill

FRAME = tomllib.loads(Path(__file__).with_name("draw_frame.toml").read_text("utf-8"))


def assemble(drawn: list[tuple[Entry, int]], language: str, salt: str) -> NotebookNode:
    """The TP made of these entries, each in the variant given beside it."""
    writer = _Writer(language)
    entries = [entry for entry, _ in drawn]
    cells = [writer.title(entries), _cell("imports", writer.imports, code=True)]
    for kind in KINDS:
        cells += writer.opening(kind)
        for entry, variant in drawn:
            if entry.kind == kind:
                with blaming(entry.path):
                    cells += writer.entry(entry.items(variant, language, salt))
    metadata = METADATA | {"tp": {"language": language}}
    return new_notebook(cells=cells, metadata=nbformat.from_dict(metadata))


class _Writer:
    def __init__(self, language: str) -> None:
        self._language, self._number = language, 0
        sample = {cell.id: cell.source for cell in nbformat.read(SAMPLE, 4).cells}
        self._student_number, self.imports = sample["student-number"], sample["imports"]

    def title(self, entries: list[Entry]) -> NotebookNode:
        chapters = sorted({number for entry in entries for number in entry.chapters})
        names = {"chapters": ", ".join(map(str, chapters))}
        for kind in KINDS:
            part = [entry for entry in entries if entry.kind == kind]
            names[f"{kind}_points"] = self._figure(sum(e.points for e in part))
            names[f"{kind}_minutes"] = self._figure(sum(e.minutes for e in part))
        names["total"] = self._figure(sum(entry.points for entry in entries))
        return _cell("title", self._say("title", **names))

    def opening(self, kind: str) -> list[NotebookNode]:
        cells = [_cell(f"part-{ascii_lowercase[KINDS.index(kind)]}", self._say(kind))]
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
            fill(code, self._language, {})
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
        text = re.sub(r"\b(inf|nan)\b", r"np.\1", repr(expected.tolist()))
        call = example.strip().replace("\n", "\n    ")
        return f"self_check(\n    lambda: {call},\n    {text},\n)"

    def _say(self, key: str, **names: object) -> str:
        return fill(FRAME[key], self._language, names)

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
