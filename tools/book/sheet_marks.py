"""Which cells of a sheet or a mock exam are solutions, in any language.

An exercise begins at a cell that opens with a "## " heading, and its solution at the
cell tagged `solution`. Words decide nothing: they only reveal a forgotten tag.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import pairwise

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from sphinx.locale import get_translation

_ = get_translation("book")

SOLUTION, WRITTEN, NO_SOLUTION, ANSWER = "solution", "written", "no-solution", "answer"
# The others are the languages of an exam, and the tags of MyST-NB and nbval.
KNOWN_TAG = re.compile(
    rf"{SOLUTION}|{WRITTEN}|{NO_SOLUTION}|quoted|en|fr"
    r"|(remove|hide|scroll)-(cell|input|output|stdout|stderr)"
    r"|nbval-.*|raises-exception|skip-execution|output_scroll|full-width|margin"
)
WORD = r"(solutions?|corrig[ée]s?|corrections?|answers?|r[ée]ponses?)"
# The word as a heading, or as a label: "**Solution.**", "Réponse 2 :".
LIKE_A_SOLUTION = re.compile(
    rf"^[ >]*#+[ *_]*(\w+ )?{WORD}\b.*"
    rf"|^(<\w+>|[ >*_=-])*(begin[ _-])?{WORD}( \d+)?[ \u00a0]*([.:*_=<].*)?$",
    re.I | re.M,
)
LIKE_A_MARKER = re.compile(
    rf"#[ #=*-]*((begin|end)[ _-]*({WORD}|hidden|tests?)\b.*|{WORD}\W*$)", re.I | re.M
)
LIKE_AN_EXERCISE = re.compile(r"^(#+[ *]*|\*\*)exerci[sc]e \d+.*", re.I | re.M)
FENCED = re.compile(r"^```.*?^```", re.M | re.S)


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def prose(cell: NotebookNode) -> str:
    return "" if cell.cell_type == "code" else FENCED.sub("", cell.source).strip()


def first_line(cell: NotebookNode) -> str:
    return cell.source.strip().partition("\n")[0]


def check_marks(cell: NotebookNode) -> None:
    opens = prose(cell).startswith("## ")
    for tag in tags(cell):
        if not KNOWN_TAG.fullmatch(tag):
            raise ValueError(
                f'The cell "{first_line(cell)}" has the unknown tag `{tag}`. '
                f"The marks are `{SOLUTION}`, `{WRITTEN}` and `{NO_SOLUTION}`."
            )
        if tag in (WRITTEN, NO_SOLUTION) and not opens:
            raise ValueError(
                f'Move the tag `{tag}` from "{first_line(cell)}" to the cell with '
                'the "## " heading.'
            )
        if tag == SOLUTION and opens:
            raise ValueError(
                f'"{first_line(cell)}" opens an exercise, and is tagged `{SOLUTION}`. '
                'Give the solution a cell of its own, headed "### ".'
            )
    if inner := re.search(r"\n(## .*)", prose(cell)):
        raise ValueError(f'Begin a new cell at "{inner[1]}".')


def check_shown(cell: NotebookNode) -> None:
    """Refuse a cell that students would get, if it reads like a solution."""
    found = LIKE_A_SOLUTION.search(prose(cell))
    if cell.cell_type == "code":
        found = LIKE_A_MARKER.search(cell.source)
    if found:
        raise ValueError(
            f'"{found[0].strip()}" looks like a solution, and students would see it. '
            f"Reword it, or begin a cell there and tag it `{SOLUTION}`."
        )


def shown(cell: NotebookNode) -> NotebookNode:
    """A copy with the same id, and no output."""
    new = new_code_cell if cell.cell_type == "code" else new_markdown_cell
    return new(cell.source, id=cell.id, metadata=deepcopy(cell.metadata))


def question(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    """What students get of one exercise."""
    head = cells[0]
    end = next((i for i, c in enumerate(cells) if SOLUTION in tags(c)), len(cells))
    if end == len(cells) and NO_SOLUTION not in tags(head):
        raise ValueError(
            f'"{first_line(head)}" has no solution. Tag the first cell of its solution '
            f"`{SOLUTION}` or, if it is no exercise, its heading `{NO_SOLUTION}`."
        )
    for cell in cells[end:]:
        if found := LIKE_AN_EXERCISE.search(prose(cell)):
            raise ValueError(
                f'"{found[0]}" would be hidden with the solution above it. '
                'An exercise begins a cell, with "## ".'
            )
    yield from map(shown, cells[:end])
    if WRITTEN in tags(head):
        prompt = f"*{_('Write your answer here.')}*"
        yield new_markdown_cell(prompt, id=f"{head.id}-a", metadata={"tags": [ANSWER]})


def without_solutions(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Copies of the cells that ask the questions. A doubtful mark is a ValueError."""
    if not any(SOLUTION in tags(cell) for cell in cells):
        raise ValueError(
            f"No cell is tagged `{SOLUTION}`. If the solutions are headed "
            '"### Solution", `python tools/mark_solutions.py` adds the tags.'
        )
    for cell in cells:
        check_marks(cell)
    # A removed cell may be the one that opens the solution.
    cells = [c for c in cells if "remove-cell" not in tags(c) or SOLUTION in tags(c)]
    starts = [i for i, cell in enumerate(cells) if prose(cell).startswith("## ")]
    bounds = [*starts, len(cells)]
    for cell in cells[: bounds[0]]:
        if SOLUTION in tags(cell):
            raise ValueError(f'No "## " heading stands above "{first_line(cell)}".')
    kept = [shown(cell) for cell in cells[: bounds[0]]]
    for start, end in pairwise(bounds):
        kept += question(cells[start:end])
    return kept
