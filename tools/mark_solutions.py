"""Tag the solutions of sheets and mock exams that only head them "### Solution".

    python tools/mark_solutions.py

It cuts cells at those headings and at each exercise, and runs nothing.
"""

import re
from collections.abc import Iterator
from copy import deepcopy

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from book.cell_ids import fresh
from book.quotes import add_printers
from book.sheet_marks import SOLUTION, WRITTEN, tags
from book.stored_outputs import NeedsRun, carry_over
from notebooks import ROOT, normalise, written

SOURCES = "exercises/solutions/*.ipynb", "exercises/exams/sources/*.ipynb"
OPENS = {
    SOLUTION: re.compile(r"### Solution"),
    WRITTEN: re.compile(r"## .*\s+\*.*(prove|interpret).* minutes\.\*", re.I),
}


def pieces(text: str) -> Iterator[str]:
    start = 0
    for mark in re.finditer(r"^```.*?^```|^## |^### Solution", text, re.M | re.S):
        if mark[0].startswith("#") and text[start : mark.start()].strip():
            yield text[start : mark.start()].strip()
            start = mark.start()
    yield text[start:].strip()


def marked(stored: NotebookNode) -> NotebookNode:
    notebook = deepcopy(stored)
    notebook.cells, taken = [], {cell.id for cell in stored.cells}
    for cell in deepcopy(written(stored)):
        if cell.cell_type != "markdown":
            notebook.cells.append(cell)
            continue
        for i, text in enumerate(pieces(cell.source)):
            piece = new_markdown_cell(text, metadata=deepcopy(cell.metadata))
            piece.id = fresh(text, taken) if i else cell.id
            taken.add(piece.id)
            if marks := [tag for tag, opens in OPENS.items() if opens.match(text)]:
                piece.metadata.tags = [*tags(cell), *marks]
            notebook.cells.append(piece)
    add_printers(notebook)
    carry_over(notebook, stored)
    normalise(notebook)
    return notebook


def main() -> None:
    for path in sorted(path for pattern in SOURCES for path in ROOT.glob(pattern)):
        stored = nbformat.read(path, as_version=4)
        if not any(SOLUTION in tags(cell) for cell in stored.cells):
            try:
                nbformat.write(marked(stored), path)
            except NeedsRun as reason:
                raise SystemExit(f"{path} must be run first: {reason}.") from None
            print("marked", path)


if __name__ == "__main__":
    main()
