"""The teacher's notebook, in nbgrader's cell format, and what is generated from it."""

import re
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import nbformat
from nbformat import NotebookNode
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.nbgraderformat.common import SchemaMismatchError
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearSolutions,
    LockCells,
)
from nbgrader.utils import is_grade, is_solution, is_task

from classif_tp.errors import Refusal
from classif_tp.language import LANGUAGES, _, speaking
from classif_tp.pack import markers, self_checks
from classif_tp.pack.cells import Cell, with_images
from classif_tp.pack.markers import MARKER

COLUMNS = ["participant", "name", "status", "auto_points", "auto_max", "grade"]
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


@dataclass(frozen=True)
class Question:
    """A cell that carries points: a test if `automatic`, else an answer to mark."""

    id: str
    points: float
    automatic: bool
    answer: str  # The id of the answer cell that it judges.
    hidden: str
    statement: str
    rubric: str
    scheme: str = ""  # The part of the rubric between its markers.


class Source:
    """The TP as the teacher wrote it, as students get it, and as its questions."""

    def __init__(self, notebook: NotebookNode) -> None:
        MetadataValidator().validate_nb(notebook)
        for cell in notebook.cells:
            markers.check(cell)
        self.language = _language(notebook)
        with speaking(self.language):
            self._notebook = _clean(deepcopy(notebook))
            self.release = self._release()
        # The release's cells, in the form in which a student's are read.
        self.cells = [
            Cell(cell.cell_type, with_images(cell), cell.id, grade_id(cell))
            for cell in self.release.cells
        ]
        self.model_code = {
            grade_id(cell): cell.source
            for cell in self._notebook.cells
            if is_solution(cell) and cell.cell_type == "code"
        }
        self.questions = self._questions()
        self.total = sum(question.points for question in self.questions.values())
        if self.total <= 0:
            raise ValueError("no cell carries any points")
        heading = re.match(r"# (.+)", notebook.cells[0].source)
        self.title = heading[1] if heading else "TP"

    @classmethod
    def read(cls, path: Path) -> Self:
        """The source in a file, or a refusal that says what is wrong with it."""
        try:
            return cls(nbformat.read(path, as_version=4))
        except nbformat.ValidationError as error:
            raise Refusal(f"{path} cannot be used: {error.message}") from None
        except (ValueError, RuntimeError, SchemaMismatchError) as error:
            raise Refusal(f"{path} cannot be used: {error}") from None

    def model_answer(self) -> NotebookNode:
        """The notebook with its solutions and rubrics, but no hidden test."""
        notebook = ClearHiddenTests().preprocess(deepcopy(self._notebook), {})[0]
        for cell in notebook.cells:
            cell.source = MARKER.sub("", cell.source).strip("\n")
        with speaking(self.language):
            label = _("model answer")
        first = notebook.cells[0]
        first.source = re.sub(r"\A# .+", rf"\g<0> ({label})", first.source)
        return notebook

    def _release(self) -> NotebookNode:
        notebook = deepcopy(self._notebook)
        for step in (
            ClearMarkScheme(enforce_metadata=False),
            ClearHiddenTests(),
            # nbgrader's own stub raises an error, which would stop "Run All".
            ClearSolutions(
                code_stub={"python": "# " + _("YOUR CODE HERE")},
                text_stub=_("YOUR ANSWER HERE"),
            ),
            LockCells(),
        ):
            notebook = step.preprocess(notebook, {})[0]
        for cell in notebook.cells:
            cell.source = cell.source.strip("\n")
            if is_solution(cell):
                cell.metadata.pop("mystnb", None)  # A caption describes the answer.
            for name in list(cell.get("attachments", {})):
                if f"attachment:{name}" not in cell.source:
                    del cell.attachments[name]
        return notebook

    def _questions(self) -> dict[str, Question]:
        questions, statement, answer = {}, "", ""
        for cell, released in zip(self._notebook.cells, self.cells, strict=True):
            name = grade_id(cell)
            answer = name if is_solution(cell) else answer
            if is_task(cell):
                raise ValueError(f"make the task {name!r} a manually graded answer")
            if not is_grade(cell):
                if cell.cell_type == "markdown":
                    statement = released.source
                continue
            if name in COLUMNS:
                raise ValueError(f"the id {name!r} is taken by a column of grades.csv")
            rubric = MARKER.sub("", with_images(cell))
            if cell.cell_type == "code":
                rubric = f"```python\n{rubric.rstrip()}\n```"
            hidden = re.findall(
                r"BEGIN HIDDEN TESTS.*?\n(.*?)^[^\n]*END HIDDEN TESTS",
                cell.source,
                re.DOTALL | re.MULTILINE,
            )
            scheme = re.findall(
                r"BEGIN MARK SCHEME.*?\n(.*?)^[^\n]*END MARK SCHEME",
                cell.source,
                re.DOTALL | re.MULTILINE,
            )
            questions[name] = Question(
                id=name,
                points=float(cell.metadata.nbgrader.points),
                automatic=not is_solution(cell),
                answer=answer,
                hidden="".join(hidden),
                statement=statement,
                rubric=rubric if is_solution(cell) else "",
                scheme="".join(scheme),
            )
        return questions


def grade_id(cell: NotebookNode) -> str:
    """The name that the teacher gave a cell, if any."""
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def _language(notebook: NotebookNode) -> str:
    settings = notebook.metadata.get("tp", {})
    language = settings.get("language", "en") if isinstance(settings, dict) else None
    if language not in LANGUAGES:
        choices = " or ".join(f'"tp": {{"language": "{one}"}}' for one in LANGUAGES)
        raise ValueError(f"its metadata must say {choices}")
    return language


def _clean(notebook: NotebookNode) -> NotebookNode:
    """Without outputs or an editor's metadata, either of which may hold an answer."""
    notebook.metadata = nbformat.from_dict(METADATA)
    notebook.nbformat_minor = 5
    for position, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"cell-{position}")
        kept = cell.metadata.keys() & {"nbgrader", "mystnb", "tags"}
        cell.metadata = nbformat.from_dict({key: cell.metadata[key] for key in kept})
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
            cell.source = self_checks.translated(cell.source)
    return notebook
