"""The automatic marks of a notebook that has run: full, zero or undecided."""

import re
from dataclasses import dataclass

from classif_tp.pack.source import Question, Source
from classif_tp.pack.submissions import Version
from classif_tp.running.autograde import Result
from classif_tp.running.rebuild import Block, section
from classif_tp.running.statements import substance

CODE = re.compile(r"\.(py|r|rmd|qmd|ipynb)(\.json|\.txt)?$", re.IGNORECASE)
Cells = list[tuple[Block, Result]]


@dataclass(frozen=True)
class Verdict:
    """`points` is None if undecided, and `doubt` may then tell the teacher why."""

    points: float | None = None
    hint: str = ""
    doubt: str = ""


def judge(source: Source, version: Version, cells: Cells) -> dict[str, Verdict]:
    """A failed test is a zero only if the answer ran and was wrong, or is blank."""
    verdicts = {}
    trusted, upset = not version.doubts, ""
    for block, result in cells:
        if block.role == "missing":
            trusted = trusted and block.kind != "code"
        elif block.role == "given" and result.error:
            upset = upset or f"One of the TP's own cells failed. {result.hint}"
        elif block.role == "test" and result.passed:
            verdicts[block.slot] = Verdict(source.questions[block.slot].points)
        elif block.role == "test" and result.error:
            question = source.questions[block.slot]
            doubt = upset or result.doubt
            doubt = doubt or _elsewhere(source, question, version, cells, result)
            points = 0.0 if trusted and not doubt else None
            verdicts[block.slot] = Verdict(points, result.hint, doubt)
    return verdicts


def _elsewhere(
    source: Source, question: Question, version: Version, cells: Cells, test: Result
) -> str:
    """Where else the answer may be, if not in the code that ran."""
    near = [cells[at] for at in section([block for block, _ in cells], question)]
    theirs = [(block, result) for block, result in near if block.theirs]
    given = next((c.source for c in source.cells if c.grade_id == question.answer), "")
    blank = all(
        substance(block.source) in (substance(given), [])
        for block, _ in theirs
        if block.role == "answer"
    )
    idle = blank or test.error == "NameError" or any(r.error for _, r in theirs)
    if names := [f.name for f in version.extras if idle or CODE.search(f.name)]:
        return f"The answer may be in {', '.join(names[:5])}."
    texts = [block.source for block, _ in theirs if block.kind != "code"]
    if blank and any(re.search(r"\bdef |\breturn |=|data:image", t) for t in texts):
        return "The answer may be in a text cell."
    return ""
