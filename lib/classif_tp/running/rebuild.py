"""Put a student's answers and own cells back into the teacher's release."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

from nbgrader.utils import is_grade, is_solution

from classif_tp.pack.cells import Cell
from classif_tp.pack.source import Question, Source


@dataclass(frozen=True)
class Block:
    """A cell of the rebuilt notebook.

    `slot` is the grade id of the cell that it is, or that it follows. A `given` cell
    and a `test` are the teacher's; an `answer` and an `own` cell are the student's;
    `missing` stands for an answer that could not be located.
    """

    role: Literal["given", "test", "answer", "own", "missing"]
    kind: str
    source: str
    slot: str

    @property
    def theirs(self) -> bool:
        """Whether the student wrote it."""
        return self.role in ("answer", "own")


def rebuild(source: Source, cells: list[Cell]) -> list[Block]:
    """The release, in its own order, with the student's work in its place."""
    release = source.release.cells
    versions, following = _place(source, cells)
    blocks = [_own(cell, "") for cell in following[-1]]
    for position, original in enumerate(release):
        given = source.cells[position]
        slot, kind = given.grade_id, given.kind
        version = versions.get(position)
        if is_solution(original):
            # A written answer may sit in any kind of cell; code has to run.
            if version and (kind != "code" or version.kind == "code"):
                blocks.append(Block("answer", version.kind, version.source, slot))
            else:
                blocks.append(Block("missing", kind, "", slot))
                blocks += [_own(version, slot)] if version else []
        elif is_grade(original):
            blocks.append(Block("test", kind, given.source, slot))
        else:
            # Students add their imports to the teacher's cell, and notes to its text.
            if version and not _same(version, given):
                blocks.append(_own(version, slot))
            blocks.append(Block("given", kind, given.source, slot))
        blocks += [_own(cell, slot) for cell in following[position]]
    return blocks


def attempts(source: Source, cells: list[Cell]) -> int:
    """The number of answer cells that were found and differ from the release."""
    blank = {cell.grade_id: cell.source for cell in source.cells}
    return sum(
        block.role == "answer" and block.source.strip() != blank[block.slot].strip()
        for block in rebuild(source, cells)
    )


def section(blocks: list[Block], question: Question) -> list[int]:
    """Where a question's answer and test are, and the student's cells beside them.

    An answer may be in a new cell on either side, or typed into the statement.
    """
    slots = {question.id, question.answer} - {""}
    core = [at for at, b in enumerate(blocks) if b.role != "own" and b.slot in slots]
    above = core[0] - 1
    while above >= 0 and blocks[above].role == "own":
        above -= 1
    positions = set(range(above + 1, core[0]))
    if above > 0 and (statement := blocks[above]).role == "given":
        edited = blocks[above - 1]
        if edited.role == "own" and edited.slot == statement.slot:
            positions.add(above - 1)
    positions |= {at for at, block in enumerate(blocks) if block.slot in slots}
    return sorted(positions)


def _place(
    source: Source, cells: list[Cell]
) -> tuple[dict[int, Cell], dict[int, list[Cell]]]:
    """The student's version of each cell of the release, and the cells after it."""
    versions: dict[int, Cell] = {}
    following: dict[int, list[Cell]] = defaultdict(list)
    release, last = source.cells, -1
    for cell in _renamed(cells, release):
        position = _recognise(cell, release, last)
        if position is None:
            following[last] += [cell] if cell.source.strip() else []
        elif position not in versions or (
            position >= last and _same(versions[position], release[position])
        ):
            versions[position], last = cell, position
        elif not _same(cell, release[position]):
            # A copy of a written answer is read with it; copied code runs where it is.
            following[last if cell.kind == "code" else position].append(cell)

    # With no name left, an answer is known by its place after the previous cell.
    for position, original in enumerate(release):
        if is_solution(source.release.cells[position]) and position not in versions:
            loose = following[position - 1]
            kinds = [cell.kind for cell in loose]
            if position - 1 in versions and original.kind in kinds:
                at = kinds.index(original.kind)
                versions[position] = loose[at]
                following[position - 1] = loose[:at]
                following[position] = loose[at + 1 :] + following[position]
    return versions, following


def _renamed(cells: list[Cell], release: list[Cell]) -> list[Cell]:
    """The cells under the grade ids that the teacher has since given them.

    A cell's own id outlasts a renaming, unless it only tells its position.
    """
    now = {c.id: c.grade_id for c in release if not re.fullmatch(r"cell-\d+", c.id)}
    moved = {c.grade_id: now[c.id] for c in cells if c.grade_id and now.get(c.id)}
    # A grade id that has passed to another cell is no longer its first owner's.
    names = dict.fromkeys(moved.values(), "") | moved
    return [
        cell
        if (name := names.get(cell.grade_id, cell.grade_id)) == cell.grade_id
        else replace(cell, grade_id=name)
        for cell in cells
    ]


def _recognise(cell: Cell, release: list[Cell], last: int) -> int | None:
    """A cell's position in the release: by grade id, else cell id, else its text."""
    # Several blank answers have the same text, so the search starts from `last`.
    order = [*range(last + 1, len(release)), *range(last + 1)]
    for matches in (
        lambda original: cell.grade_id and cell.grade_id == original.grade_id,
        lambda original: cell.id == original.id,
        lambda original: cell.source.strip() and _same(cell, original),
    ):
        for position in order:
            if matches(release[position]):
                return position
    return None


def _same(cell: Cell, original: Cell) -> bool:
    return cell.source.strip() == original.source.strip()


def _own(cell: Cell, slot: str) -> Block:
    return Block("own", cell.kind, cell.source, slot)
