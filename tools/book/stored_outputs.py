"""The outputs of a stored notebook, carried over an edit that changes no code."""

from collections.abc import Iterator
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_output

from book.quotes import TAG


class NeedsRun(Exception):
    """The stored run does not hold all that the edited notebook shows."""


def is_generated(cell: NotebookNode) -> bool:
    return TAG in cell.metadata.get("tags", [])


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    cells = notebook.cells
    return [c for c in cells if c.cell_type == "code" and not is_generated(c)]


def code(notebook: NotebookNode) -> list[str]:
    return [cell.source.strip() for cell in code_cells(notebook)]


def printers(notebook: NotebookNode) -> Iterator[tuple[int, NotebookNode, list[str]]]:
    """Each cell of quoted values, with the count of code cells above it, and its lines.

    A name may take a new value in any code cell, so a value holds only at its count.
    """
    above = 0
    for cell in notebook.cells:
        if is_generated(cell):
            lines = cell.source.splitlines()
            yield above, cell, [line for line in lines if not line.startswith("#")]
        elif cell.cell_type == "code":
            above += 1


def quoted_values(notebook: NotebookNode) -> dict[tuple[int, str], str]:
    values: dict[tuple[int, str], str] = {}
    for above, cell, lines in printers(notebook):
        printed = "".join(out.get("text", "") for out in cell.outputs).splitlines()
        if len(printed) == len(lines):
            values |= {(above, a): b for a, b in zip(lines, printed, strict=True)}
    return values


def carry_over(notebook: NotebookNode, stored: NotebookNode) -> None:
    """Give the notebook the outputs that running it would give, or raise NeedsRun."""
    if code(notebook) != code(stored):
        raise NeedsRun("its code has changed")
    for cell, old in zip(code_cells(notebook), code_cells(stored), strict=True):
        if old.execution_count is None:
            raise NeedsRun("a cell has no stored output")
        cell.outputs = deepcopy(old.outputs)
    values = quoted_values(stored)
    for above, cell, lines in printers(notebook):
        if new := [line for line in lines if (above, line) not in values]:
            raise NeedsRun(f"it quotes a new value, {new[0].partition('  #')[0]}")
        text = "".join(f"{values[above, line]}\n" for line in lines)
        cell.outputs = [new_output("stream", name="stdout", text=text)]
    run = (cell for cell in notebook.cells if cell.cell_type == "code")
    for count, cell in enumerate(run, start=1):
        for numbered in cell, *cell.outputs:
            if "execution_count" in numbered:
                numbered.execution_count = count
