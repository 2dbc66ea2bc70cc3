"""The automatic marks of a notebook that has run: full, zero or undecided."""

import re
from dataclasses import dataclass

from classif_tp import language
from classif_tp.pack.source import Question, Source
from classif_tp.pack.submissions import Version
from classif_tp.running.allowed import forbidden
from classif_tp.running.autograde import Result
from classif_tp.running.identity import replaced
from classif_tp.running.rebuild import Block, section
from classif_tp.running.statements import substance

CODE = re.compile(r"\.(py|r|rmd|qmd|ipynb)(\.json|\.txt)?$", re.IGNORECASE)
Cells = list[tuple[Block, Result]]


@dataclass(frozen=True)
class Verdict:
    """`points` is None if undecided. A `doubt` is for the teacher, points or not."""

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
            remark = _remark(source, block.slot, result)
            points = source.questions[block.slot].points
            verdicts[block.slot] = Verdict(points, doubt=remark)
        elif block.role == "test" and result.error:
            question = source.questions[block.slot]
            theirs, blank = _answer(source, question, cells)
            doubt = upset or result.doubt or _elsewhere(version, theirs, blank, result)
            if trusted and replaced(source, version.cells or [], question):
                doubt = "The notebook has another question in its place."
            zero = 0.0 if trusted and not doubt else None
            with language.speaking(source.language):
                hint = _hint(theirs, blank, result)
            verdicts[block.slot] = Verdict(zero, hint, doubt)
    return verdicts


def _remark(source: Source, test: str, result: Result) -> str:
    """What the marker should know of an answer that passed."""
    if result.anonymous:
        return "Passed with a blank student number, so not on the student's own data."
    if used := forbidden(source, test, result.libraries):
        return f"Passed with {' and '.join(used)}, which the statement does not allow."
    return ""


def _answer(source: Source, question: Question, cells: Cells) -> tuple[Cells, bool]:
    """The student's cells for a question, and whether its answer cell is untouched."""
    near = [cells[at] for at in section([block for block, _ in cells], question)]
    theirs = [(block, result) for block, result in near if block.theirs]
    given = next((c.source for c in source.cells if c.grade_id == question.answer), "")
    blank = all(
        substance(block.source) in (substance(given), [])
        for block, _ in theirs
        if block.role == "answer"
    )
    return theirs, blank


def _hint(theirs: Cells, blank: bool, test: Result) -> str:
    """The first cause: a test's own hint misleads if there was nothing to test."""
    if blank and not any(block.role == "own" for block, _ in theirs):
        return language._("The answer cell is as it was given.")
    if test.error == "NameError":
        return next((r.hint for _, r in theirs if r.error), test.hint)
    return test.hint


def _elsewhere(version: Version, theirs: Cells, blank: bool, test: Result) -> str:
    """Where else the answer may be, if not in the code that ran."""
    idle = blank or test.error == "NameError" or any(r.error for _, r in theirs)
    if names := [f.name for f in version.extras if idle or CODE.search(f.name)]:
        return f"The answer may be in {', '.join(names[:5])}."
    texts = [block.source for block, _ in theirs if block.kind != "code"]
    if blank and any(re.search(r"\bdef |\breturn |=|data:image", t) for t in texts):
        return "The answer may be in a text cell."
    return ""
