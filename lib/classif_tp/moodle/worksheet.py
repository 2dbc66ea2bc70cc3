"""Moodle's grading worksheet, as Moodle writes it or as a spreadsheet saves it."""

import csv
import html
import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from classif_tp import spreadsheet
from classif_tp.errors import Refusal
from classif_tp.moodle import status
from classif_tp.spreadsheet import fold

HEADINGS = {
    "identifier": ("Identifier", "Identifiant"),
    "name": ("Full name", "Nom complet"),
    "group": ("Group", "Groupe"),
    "grade": ("Grade", "Note"),
    "maximum": ("Maximum Grade", "Note maximale"),
    "feedback": ("Feedback comments", "Feedback par commentaires"),
    "status": ("Status", "Statut"),
    "changeable": ("Grade can be changed", "La note peut être modifiée"),
    "submitted": (
        "Last modified (submission)",
        "Dernière modification (travail remis)",
    ),
    "graded": ("Last modified (grade)", "Dernière modification (note)"),
    "workflow": ("Marking workflow state", "Statut du flux d'évaluation"),
}


@dataclass
class Row:
    """A student's line. Only `fill` changes its cells."""

    cells: list[str]
    columns: dict[str, int]
    participant: str
    maximum: float
    decimal: str

    def get(self, column: str) -> str:
        """A cell's text, or nothing if the worksheet lacks the column."""
        text = self.cells[self.columns[column]] if column in self.columns else ""
        return unicodedata.normalize("NFC", text.strip())

    @property
    def state(self) -> status.State:
        """Whether Moodle has a submission, and of what kind."""
        return status.state(self.get("status"))

    @property
    def late(self) -> str:
        """How late Moodle says that it is."""
        return status.lateness(self.get("status"))

    @property
    def locked(self) -> bool:
        """Whether Moodle would skip the row, whatever is ticked."""
        return fold(self.get("changeable")) in ("no", "non", "false", "faux")

    @property
    def grade(self) -> float | None:
        """The grade that Moodle has, if it is a number."""
        return _number(self.get("grade"))

    def date(self, column: str) -> datetime | None:
        """One of the two dates, if it can be read."""
        return status.date(self.get(column))

    def scaled(self, share: float) -> float:
        """A share of the maximum grade, as it is written."""
        return round(share * self.maximum, 2)

    def has_grade(self, grade: float) -> bool:
        """Whether Moodle has that grade."""
        return self.grade is not None and abs(self.grade - grade) < 1e-6

    def has_comment(self, comment: str) -> bool:
        """Moodle gives back as text what it took as HTML."""
        ours, theirs = (
            unicodedata.normalize("NFC", html.unescape(text)).split()
            for text in (comment, self.get("feedback"))
        )
        return ours == theirs

    def fill(self, grade: float, feedback: str) -> None:
        """Write a grade, and a comment if there is a column."""
        self.cells[self.columns["grade"]] = f"{grade:.2f}".replace(".", self.decimal)
        if "feedback" in self.columns:
            self.cells[self.columns["feedback"]] = feedback


def read_worksheet(path: Path) -> tuple[list[str], list[Row]]:
    """The header and the students' rows, or a refusal that names the line at fault."""
    try:
        if not (table := spreadsheet.read(path, HEADINGS["identifier"])):
            raise ValueError(
                "no line has the heading 'Identifier' or 'Identifiant'. Give Moodle's "
                "grading worksheet, in English or French, saved as CSV"
            )
        (_, header), *lines = table
        columns = _columns(header)
        if not lines:
            raise ValueError("it lists no student")
        french = fold(header[columns["identifier"]]) == "identifiant"
        rows: dict[str, Row] = {}
        for number, cells in lines:
            try:
                row = _row(cells, len(header), columns, french)
                if rows.setdefault(row.participant, row) is not row:
                    raise ValueError(f"participant {row.participant} appears twice")
            except ValueError as error:
                raise ValueError(f"on line {number}, {error}") from None
    except (ValueError, csv.Error) as error:
        raise Refusal(f"{path} cannot be used: {error}.") from None
    return header, list(rows.values())


def _columns(header: list[str]) -> dict[str, int]:
    columns = {}
    for column, headings in HEADINGS.items():
        wanted = set(map(fold, headings))
        found = [at for at, heading in enumerate(header) if fold(heading) in wanted]
        if len(found) > 1:
            raise ValueError(f"it has two columns called {header[found[0]]!r}")
        if found:
            columns[column] = found[0]
        elif column in ("grade", "maximum"):
            raise ValueError(f"it has no column {headings[0]!r} or {headings[1]!r}")
    return columns


def _row(cells: list[str], width: int, columns: dict[str, int], french: bool) -> Row:
    if len(cells) > width:
        raise ValueError(f"there are {len(cells)} cells under {width} headings")
    identifier, maximum = cells[columns["identifier"]], cells[columns["maximum"]]
    participant = re.fullmatch(r"(?:participant)?([0-9]+)", fold(identifier))
    if not participant:
        raise ValueError(f"the identifier {identifier!r} is not like 'Participant 123'")
    decimal = "," if french else "."
    # Moodle writes three decimals if told to, and allows no maximum above 10,000.
    thousands = re.fullmatch(r"(?:\d|10)([.,])\d{3}", maximum.strip())
    if not (value := _number(maximum)) or (thousands and thousands[1] != decimal):
        raise ValueError(f"the maximum grade {maximum!r} is not a number like 20.00")
    return Row(cells, columns, str(int(participant[1])), value, decimal)


def _number(text: str) -> float | None:
    found = re.fullmatch(
        r"\d+([.,]\d+)?(e[+-]?\d\d?)?",
        unicodedata.normalize("NFKC", text).strip().lower(),
    )
    return float(found[0].replace(",", ".")) if found else None
