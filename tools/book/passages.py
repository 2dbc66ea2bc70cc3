"""A page's prose as passages, and the text file that holds their translations.

In that file a line `<!-- KEY DIGEST -->` opens each passage. The key says which one it
is, and the digest which English it translates.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from docutils.nodes import make_id
from nbformat import NotebookNode

OPENING = re.compile(r"^<!-- +(\S+) +([0-9a-f]{8}) +--> *$", re.M)
# Outside a fence, a heading with its label, or a term with its definition below.
START = re.compile(
    r"^(`{3,}|:{3,})(?s:.*?)^\1$|^(?:\([\w-]+\)=\n+)?#+ (.+)|^(\S.*)(?=\n: )", re.M
)


@dataclass(frozen=True)
class Passage:
    key: str
    digest: str
    text: str

    def __str__(self) -> str:
        return f"<!-- {self.key} {self.digest} -->\n{self.text}\n"


def original(key: str, text: str) -> Passage:
    digest = hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:8]
    return Passage(key, digest, text.strip())


def places(cell: NotebookNode) -> Iterator[tuple[str, dict[str, str], str]]:
    """Where a cell holds prose: a passage's key, a mapping, and its field."""
    if cell.cell_type == "markdown" and cell.source.strip():
        yield cell.id, cell, "source"
    options = cell.metadata.get("mystnb", {})
    for holder, field in (
        (cell.metadata, "slide"),
        (options.get("figure", {}), "caption"),
        (options.get("image", {}), "alt"),
    ):
        if field in holder:
            yield f"{cell.id}/{field}", holder, field


def of_notebook(notebook: NotebookNode) -> list[Passage]:
    return [
        original(key, holder[field])
        for cell in notebook.cells
        for key, holder, field in places(cell)
    ]


def of_text(text: str) -> list[Passage]:
    """A Markdown page is cut at each heading, and at each entry of a glossary."""
    starts = {0: "top"} | {
        found.start(): make_id(found[2] or found[3]) or "part"
        for found in START.finditer(text)
        if not found[1]
    }
    cut: dict[str, str] = {}
    for (start, key), end in zip(starts.items(), [*starts, None][1:], strict=True):
        while key in cut:
            key += "+"
        cut[key] = text[start:end]
    return [original(key, part) for key, part in cut.items() if part.strip()]


def read(text: str) -> list[Passage]:
    """The passages of a translation's file."""
    before, *parts = OPENING.split(text)
    for part in (before, *parts[2::3]):
        if line := re.search(r"^<!--.*", part, re.M):
            raise ValueError(f"{line[0]} is not of the form <!-- KEY DIGEST -->.")
    if before.strip():
        raise ValueError("The file must begin with a line <!-- KEY DIGEST -->.")
    keys = parts[::3]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise ValueError(f"The passage {twice[0]} is there twice.")
    texts = map(str.strip, parts[2::3])
    return list(map(Passage, keys, parts[1::3], texts))
