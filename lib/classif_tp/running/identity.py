"""Whether a notebook answers this TP. Its cells' ids don't tell: drawn TPs share them.

A release stamps its cells with its pack. Without a stamp, the questions are compared.
"""

import re
from dataclasses import replace
from itertools import pairwise

from classif_tp.pack.cells import Cell
from classif_tp.pack.folder import Pack
from classif_tp.pack.source import Question, Source
from classif_tp.pack.submissions import Version
from classif_tp.running.statements import split

OTHER = "This is not this TP"
# The share of a statement's pairs of words that is left after an ordinary rewording.
ALIKE = 0.6


def stamp(pack: Pack) -> str:
    """A tag of the pack, which does not reveal its secret."""
    return f"{pack.seed('the stamp'):016x}"[:12]


def examined(pack: Pack, version: Version) -> Version:
    """The version, with a first doubt if its notebook is of another TP."""
    if version.cells is None or not (why := _difference(pack, version.cells)):
        return version
    return replace(version, doubts=[f"{OTHER}: {why}.", *version.doubts])


def replaced(source: Source, cells: list[Cell], question: Question) -> bool:
    """Whether the notebook has another question under this one's id."""
    names = {name for cell in cells for name in (cell.id, cell.grade_id) if name}
    return question.answer in names and not _holds(source, cells, question)


def _difference(pack: Pack, cells: list[Cell]) -> str:
    source, stamps = pack.source, {cell.stamp for cell in cells} - {""}
    if stamp(pack) in stamps:
        return ""
    # The tests of one answer are one question.
    asked = list({q.answer or q.id: q for q in source.questions.values()}.values())
    absent = [question for question in asked if not _holds(source, cells, question)]
    # The teacher may have rewritten any statement, but hardly the names of an answer.
    others = any(q.automatic and replaced(source, cells, q) for q in absent)
    if len(absent) > len(asked) / 2 or (others and len(absent) > 1):
        return f"the notebook lacks {len(absent)} of its {len(asked)} questions"
    if stamps:
        return "the notebook was released from another pack, such as last year's"
    return ""


def _holds(source: Source, cells: list[Cell], question: Question) -> bool:
    """Whether the notebook has the statement, or every name that its answer sets."""
    texts = [cell.source for cell in cells if cell.kind != "code"]
    if any(question.statement in text for text in texts):
        return True
    pairs = _pairs(question.statement)
    if any(len(pairs & _pairs(text)) >= ALIKE * len(pairs) for text in texts):
        return True
    blank = next((c for c in source.cells if c.grade_id == question.answer), None)
    if not blank or blank.kind != "code":
        return False
    names = {name for statement in split(blank.source) for name in statement.binds}
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    return bool(names) and names <= set(re.findall(r"\w+", code))


def _pairs(text: str) -> set[tuple[str, str]]:
    words = re.findall(r"\w+", re.sub(r"data:image[^\s)\"']+", "", text).casefold())
    return set(pairwise(words))
