"""Save what a marker changed, unless their page was out of date."""

import json
import re
from collections.abc import Mapping
from typing import Any

from classif_tp.errors import Refusal
from classif_tp.marking.states import Part, basis, mark_part, values
from classif_tp.pack import marks, rubric
from classif_tp.pack.folder import Pack
from classif_tp.pack.source import Question
from classif_tp.pages.render import number
from classif_tp.results.papers import read_papers
from classif_tp.results.scores import Score

PARTS = {"mark": ("ticks", "points"), "comment": ("comment",), "waiting": ("waiting",)}
NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)")


class Invalid(Refusal):
    """What was typed cannot be stored."""


class Gone(Refusal):
    """The paper or the question is no longer there to be marked."""


def save(pack: Pack, key: str, question: Question, form: Mapping[str, str]) -> str:
    """Write all the parts that the form holds, or none and say what is out of date.

    The form may give the `basis` that its page shows and, as the JSON `was`, the values
    that each part may replace. An empty `waiting` drops what waits.
    """
    with pack.transaction(write=True) as db:
        if not (papers := read_papers(pack, db, key)):
            raise Gone("the paper was withdrawn")
        paper, score = papers[0], papers[0].scores[question.id]
        now = basis(pack.source, paper, score)
        if form.get("basis", now) != now:
            return "the answer or the rubric has changed. Reload the page"
        held, was = values(score), json.loads(form.get("was", "{}"))
        wanted = {
            part: _tidied(score, part, form)
            for part, fields in PARTS.items()
            if any(field in form for field in fields)
        }
        wanted = {part: new for part, new in wanted.items() if new != held[part]}
        for part in wanted.keys() & was.keys():
            if not any(_is(score, part, old, held[part]) for old in was[part]):
                return "it was changed on another page"
        seen = score.wording, paper.submission.counting
        if changes := _changes(score, wanted):
            marks.record(db, key, *seen, **changes)
    return ""


def parse(text: str) -> float | None:
    """A number with a decimal point or comma; None if it is anything else."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    return round(float(text.replace(",", ".")), 6) if NUMBER.fullmatch(text) else None


def _tidied(score: Score, part: str, typed: Mapping[str, str]) -> Part:
    """A part as a page would show it, once saved."""
    if part != "mark":
        return {part: typed[part].replace("\r\n", "\n").strip()}
    ticks, most = typed.get("ticks", "").split(), score.question.points
    if not set(ticks) <= {item.key for item in score.items}:
        raise Invalid("the rubric has no such item")
    if not typed.get("points", "").strip():
        return mark_part(score, ticks, rubric.total(score.items, ticks, None, most))
    if (mark := parse(typed["points"])) is None or not 0 <= mark <= most:
        raise Invalid(f"give a mark from 0 to {number(most)}")
    return mark_part(score, ticks, abs(mark))


def _is(score: Score, part: str, typed: Part, held: Part) -> bool:
    try:
        return typed == held or _tidied(score, part, typed) == held
    except Invalid:
        return False


def _changes(score: Score, wanted: dict[str, Part]) -> dict[str, Any]:
    """The fields to record. One that waits is recorded even with the same value."""
    new: dict[str, Any] = {}
    if "waiting" in wanted:
        new |= {"ticks": (), "points": None} if score.held_back else {}
        new |= {"comment": ""} if "comment" in score.outdated else {}
    if part := wanted.get("mark"):
        ticks, mark = tuple(part["ticks"].split()), parse(part["points"])
        typed = None if mark is None else rubric.beyond(score.items, ticks, mark)
        new |= {"ticks": ticks, "points": typed}
    new |= wanted.get("comment", {})
    return {
        field: value
        for field, value in new.items()
        if field in score.outdated or value != getattr(score.mark, field)
    }
