"""Moodle's grading worksheet, as Moodle writes it or as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from classif_tp.errors import Refusal

MAX_BYTES = 10 * 10**6
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
HEADINGS = {
    "identifier": ("Identifier", "Identifiant"),
    "name": ("Full name", "Nom complet"),
    "group": ("Group", "Groupe"),
    "grade": ("Grade", "Note"),
    "maximum": ("Maximum Grade", "Note maximale"),
    "feedback": ("Feedback comments", "Feedback par commentaires"),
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

    def fill(self, share: float, feedback: str) -> None:
        """Write a share of the maximum grade, and a comment if there is a column."""
        grade = f"{share * self.maximum:.2f}".replace(".", self.decimal)
        self.cells[self.columns["grade"]] = grade
        if "feedback" in self.columns:
            self.cells[self.columns["feedback"]] = feedback


def read_worksheet(path: Path) -> tuple[list[str], list[Row]]:
    """The header and the students' rows, or a refusal that names the line at fault."""
    if path.stat().st_size > MAX_BYTES:
        raise Refusal(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    text = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1).best()
    try:
        (_, header), *lines = _table(str(text or ""))
        columns = _columns(header)
        if not lines:
            raise ValueError("it lists no student")
        french = _fold(header[columns["identifier"]]) == "identifiant"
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


def _table(text: str) -> list[tuple[int, list[str]]]:
    """The numbered lines from the header on, less empty lines and margins."""
    wanted = {_fold(heading) for heading in HEADINGS["identifier"]}
    for separator in ",;\t|":
        file = io.StringIO(text, newline="")
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
        lines = [(reader.line_num, row) for row in reader if "".join(row).strip()]
        for start, (_, header) in enumerate(lines):
            named = [at for at, heading in enumerate(header) if heading.strip()]
            if len(named) > 1 and wanted & set(map(_fold, header)):
                return [
                    (number, _trimmed(cells[named[0] :], named[-1] + 1 - named[0]))
                    for number, cells in lines[start:]
                ]
    raise ValueError(
        "no line has the heading 'Identifier' or 'Identifiant'. Give Moodle's grading "
        "worksheet, in English or French, saved as CSV"
    )


def _trimmed(cells: list[str], width: int) -> list[str]:
    """Exactly `width` cells, unless there is text beyond them."""
    if "".join(cells[width:]).strip():
        return cells
    return (cells + [""] * width)[:width]


def _columns(header: list[str]) -> dict[str, int]:
    columns = {}
    for column, headings in HEADINGS.items():
        wanted = set(map(_fold, headings))
        found = [at for at, heading in enumerate(header) if _fold(heading) in wanted]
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
    participant = re.fullmatch(r"(?:participant)?([0-9]+)", _fold(identifier))
    if not participant:
        raise ValueError(f"the identifier {identifier!r} is not like 'Participant 123'")
    # Three decimals could be thousands, as in 1,000.
    number = re.fullmatch(r"\d+([.,](?!\d{3}$)\d+)?([eE]\+?\d\d?)?", maximum.strip())
    if not number or not (value := float(number[0].replace(",", "."))):
        raise ValueError(f"the maximum grade {maximum!r} is not a number like 20.00")
    return Row(cells, columns, str(int(participant[1])), value, "," if french else ".")


def _fold(text: str) -> str:
    return re.sub(r"[\s_\ufeff]", "", text).casefold()
