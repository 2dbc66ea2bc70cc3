"""A student's notebook, reduced to the text of its cells."""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from classif_tp.errors import Refusal

MAX_CELLS = 1000
MAX_TEXT = 10_000_000
MAX_REPEATS = 3  # Of one pasted image, since each is a copy.


@dataclass(frozen=True)
class Cell:
    """A code, markdown or raw cell, with whichever of its names survived."""

    kind: str
    source: str
    id: str = ""
    grade_id: str = ""


def read_cells(data: bytes) -> list[Cell]:
    """The cells of an .ipynb file. Editors break its schema, so that is not checked."""
    try:
        cells = [_cell(cell) for cell in json.loads(data)["cells"]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Refusal("is not a notebook, or is damaged") from None
    if len(cells) > MAX_CELLS:
        raise Refusal(f"has {len(cells):,} cells; the limit is {MAX_CELLS:,}")
    if sum(len(cell.source) for cell in cells) > MAX_TEXT:
        raise Refusal(f"has over {MAX_TEXT // 10**6} MB of text and pasted images")
    return cells


def valid_text(text: str) -> str:
    """Without the half characters that JSON and file names allow, and UTF-8 doesn't."""
    return text.encode(errors="replace").decode()


def with_images(cell: dict[str, Any]) -> str:
    """A cell's text, holding its pasted images: a photographed proof is an answer."""
    source = "".join(cell.get("source") or "").replace("\r\n", "\n")
    for name, formats in (cell.get("attachments") or {}).items():
        for mime, image in list(formats.items())[:1]:
            address = f"data:{mime};base64," + "".join("".join(image).split())
            spellings = "|".join(map(re.escape, [name, quote(name)]))
            link = rf"""(?<=[("'<=])attachment:(?:{spellings})(?=[)"'>\s])"""
            source = address.join(re.split(link, source, maxsplit=MAX_REPEATS))
    return source


def _cell(cell: dict[str, Any]) -> Cell:
    metadata = cell.get("metadata") or {}
    return Cell(
        kind=str(cell["cell_type"]),
        source=valid_text(with_images(cell)),
        id=str(cell.get("id") or metadata.get("id", "")),  # Colab moves it there.
        grade_id=str((metadata.get("nbgrader") or {}).get("grade_id", "")),
    )
