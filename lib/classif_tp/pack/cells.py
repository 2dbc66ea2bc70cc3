"""A student's notebook, reduced to the text of its cells."""

import json
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

import nbformat

from classif_tp.errors import Refusal
from classif_tp.pack import first_cell

MAX_CELLS = 1000
MAX_TEXT = 10_000_000
MAX_REPEATS = 3  # Of one pasted image, since each is a copy.
DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
    nbformat.ValidationError,
)


@dataclass(frozen=True)
class Cell:
    """A code, markdown or raw cell, with whichever of its names survived."""

    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    stamp: str = field(default="", compare=False)  # Of the pack that released it.


def read_cells(data: bytes) -> list[Cell]:
    """The cells of an .ipynb file. Editors break its schema, so that is not checked."""
    try:
        cells = [_cell(cell) for cell in _stored_cells(json.loads(data))]
    except DAMAGE:
        raise Refusal("is not a notebook, or is damaged") from None
    if len(cells) > MAX_CELLS:
        raise Refusal(f"has {len(cells):,} cells; the limit is {MAX_CELLS:,}")
    if sum(len(cell.source) for cell in cells) > MAX_TEXT:
        raise Refusal(f"has over {MAX_TEXT // 10**6} MB of text and pasted images")
    return [cell for cell in cells if not first_cell.is_untouched(cell.source)]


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


def _stored_cells(notebook: dict[str, Any]) -> list[dict[str, Any]]:
    if "worksheets" not in notebook:
        return list(notebook["cells"])
    # Format 3 has no ids, and its upgrade draws new ones each time.
    upgraded = nbformat.reads(json.dumps(notebook), as_version=4)
    return [dict(cell, id="") for cell in upgraded.cells]


def _cell(cell: dict[str, Any]) -> Cell:
    metadata = cell.get("metadata") or {}
    return Cell(
        kind=str(cell["cell_type"]),
        source=valid_text(with_images(cell)),
        id=str(cell.get("id") or metadata.get("id", "")),  # Colab moves it there.
        grade_id=str((metadata.get("nbgrader") or {}).get("grade_id", "")),
        stamp=str(metadata.get("tp_stamp", "")),
    )
