"""What the pages' script knows of one answer: what counts, and what waits."""

import itertools
import time
from collections.abc import Collection
from dataclasses import astuple
from typing import Any

from classif_tp.pack import rubric
from classif_tp.pack.files import digest
from classif_tp.pack.rubric import Item
from classif_tp.pack.source import Source
from classif_tp.pack.wording import Wording
from classif_tp.pages.render import comment, number, signed
from classif_tp.results.papers import Paper, same_answer
from classif_tp.results.scores import Score

# A form has three parts, each saved or refused as a whole. A part maps fields to texts.
Part = dict[str, str]
# Orders the states that this server gives, and puts them after an earlier server's.
_revisions = itertools.count(time.time_ns() // 1000)


def state(source: Source, paper: Paper, score: Score) -> dict[str, Any]:
    """For scripts/mark.js. `values` fill the fields, and are what would be exported."""
    key, name = paper.submission.key, score.question.id
    return {
        "id": f"{key}/{name}",
        "student": key,
        "question": name,
        "revision": next(_revisions),
        "basis": basis(source, paper, score),
        "values": values(score),
        "old": _old(score),
        "holds": _words(score, score.points, not score.held_back, score.comment),
        "most": score.question.points,
        "counts": number(score.points),
        "test": number(score.verdict.points),
        "drawn": comment(score.comment),
        "total": _total(source, paper),
    }


def basis(source: Source, paper: Paper, score: Score) -> str:
    """Changes with the answer, the question or its items, which outdates a page."""
    one = paper.submission
    first = next(n for n in one.versions if same_answer(source, score.question, one, n))
    return f"{first} {rubric_digest(score.wording, score.items)}"


def rubric_digest(wording: Wording, items: Collection[Item]) -> str:
    """Changes with the question or its items."""
    return digest([wording.digest, *map(astuple, items)])[:16]


def values(score: Score) -> dict[str, Part]:
    """The parts of a form. A mark or a comment that waits is in neither field."""
    ticks, given = ((), None) if score.held_back else (score.mark.ticks, score.given)
    return {
        "mark": mark_part(score, ticks, given),
        "comment": {"comment": score.comment},
        "waiting": {"waiting": _waiting(score)},
    }


def mark_part(score: Score, ticks: Collection[str], mark: float | None) -> Part:
    """The mark is in its field only if the ticks alone do not give it."""
    ticks = sorted(item.key for item in score.items if item.key in ticks)
    follows = mark == rubric.total(score.items, ticks, None, score.question.points)
    return {"ticks": " ".join(ticks), "points": "" if follows else number(mark)}


def _old(score: Score) -> dict[str, Part]:
    """What waits and could be kept."""
    old = {}
    if score.held_back and (score.given or 0) <= score.question.points:
        old["mark"] = mark_part(score, score.mark.ticks, score.given)
    if "comment" in score.outdated:
        old["comment"] = {"comment": score.mark.comment}
    return old


def _waiting(score: Score) -> str:
    if not score.unconfirmed:
        return ""
    given = score.given if score.held_back else None
    remark = score.mark.comment if "comment" in score.outdated else ""
    words = f"Not counted, as {score.waiting}: {_words(score, given, True, remark)}."
    if score.held_back and score.verdict.points is not None:
        test = f"{number(score.verdict.points)} / {number(score.question.points)}"
        words += f" The test now gives {test}, which counts if you drop your mark."
    return words


def _words(score: Score, mark: float | None, ticks: bool, remark: str) -> str:
    said = []
    if mark is not None:
        items = enumerate(score.items if ticks else (), 1)
        ticked = ", ".join(str(n) for n, item in items if item.key in score.mark.ticks)
        said.append(f"the mark {number(mark)}" + f" (ticked: {ticked})" * bool(ticked))
    if remark:
        said.append(f"the comment “{remark}”")
    return " and ".join(said) or "no mark and no comment"


def _total(source: Source, paper: Paper) -> str:
    if paper.grade is None:
        left = sum(score.points is None for score in paper.scores.values())
        so_far = f"{number(paper.so_far)} / {number(source.total)} so far"
        return f"{so_far}, with {left} left to mark"
    adjusted = f", adjusted by {signed(paper.adjustment.points)}"
    total = f"{number(paper.grade)} / {number(source.total)}"
    return total + adjusted * bool(paper.adjustment)
