"""Cell ids that last through edits, so that merges and translations find their cell."""

import hashlib
from difflib import SequenceMatcher
from itertools import count

from nbformat import NotebookNode

# The share of words in common below which a cell is a new one, and not an edit.
ALIKE = 0.4


def likeness(first: NotebookNode, second: NotebookNode) -> float:
    if first.cell_type != second.cell_type:
        return 0
    if first.source == second.source:
        return 1
    words = first.source.split(), second.source.split()
    return SequenceMatcher(None, *words, autojunk=False).ratio()


def fresh(text: str, taken: set[str]) -> str:
    """An id that depends on the text alone, unless another cell has it."""
    digests = (hashlib.sha256(f"{n} {text}".encode()).hexdigest()[:8] for n in count(1))
    return next(digest for digest in digests if digest not in taken)


def inherit(cells: list[NotebookNode], stored: list[NotebookNode]) -> None:
    """Give each cell, read from text, the id of the stored cell that it edits.

    The closest pairs go first, and cells with the same text pair off in their order.
    """
    ids: dict[int, str] = {}
    left = list(stored)
    for i, cell in enumerate(cells):
        if same := next((old for old in left if old.source == cell.source), None):
            ids[i] = same.id
            left.remove(same)
    pairs = [
        (-likeness(cell, old), i, old.id)
        for i, cell in enumerate(cells)
        if i not in ids
        for old in left
    ]
    for score, i, name in sorted(pairs):
        if -score >= ALIKE and i not in ids and name not in ids.values():
            ids[i] = name
    taken = {old.id for old in stored}
    for i, cell in enumerate(cells):
        cell.id = ids.get(i) or fresh(cell.source, taken)
        taken.add(cell.id)
