"""A CSV file as a program writes it, or as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from charset_normalizer import from_bytes

from classif_tp.errors import Refusal

MAX_BYTES = 10 * 10**6
ENCODINGS = ["utf_8", "utf_16", "cp1252"]

Lines = list[tuple[int, list[str]]]


def read(path: Path, headings: Iterable[str]) -> Lines:
    """The numbered lines from the header on, less empty lines and margins.

    The header is the first line with one of these headings. Without it, no lines.
    """
    if path.stat().st_size > MAX_BYTES:
        raise Refusal(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    found = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1).best()
    text, wanted = str(found or ""), set(map(fold, headings))
    for separator in ",;\t|":
        file = io.StringIO(text, newline="")
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
        lines = [(reader.line_num, row) for row in reader if "".join(row).strip()]
        for start, (_, header) in enumerate(lines):
            named = [at for at, heading in enumerate(header) if heading.strip()]
            if len(named) > 1 and wanted & set(map(fold, header)):
                return [
                    (number, _trimmed(cells[named[0] :], named[-1] + 1 - named[0]))
                    for number, cells in lines[start:]
                ]
    return []


def fold(text: str) -> str:
    """Without what differs between two ways of typing the same words."""
    return re.sub(r"[\s_'’\ufeff]", "", unicodedata.normalize("NFKC", text)).casefold()


def _trimmed(cells: list[str], width: int) -> list[str]:
    """Exactly `width` cells, unless there is text beyond them."""
    if "".join(cells[width:]).strip():
        return cells
    return (cells + [""] * width)[:width]
