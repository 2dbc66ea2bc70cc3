"""Save what a marker changed, unless their page was out of date."""

import re
from collections.abc import Mapping
from typing import Any

from classif_tp.errors import Refusal
from classif_tp.pack import marks, submissions
from classif_tp.pack.folder import Pack
from classif_tp.pack.marks import Mark
from classif_tp.pack.source import Question
from classif_tp.pages.render import number
from classif_tp.results.papers import same_answer

FIELDS = ("points", "comment")


class BadMark(Refusal):
    """What was typed is not a mark for this question."""


def save(
    pack: Pack, key: str, question: Question, form: Mapping[str, str]
) -> list[str]:
    """Write all the fields that the form holds, or none and say what is stale.

    The form may give the `version` that the page shows and, as `was_points` and
    `was_comment`, the values that it means to replace. What is stale is "answer", or
    the fields that someone has changed since.
    """
    values: dict[str, Any] = {name: form[name] for name in FIELDS if name in form}
    if "points" in values:
        values["points"] = _points(values["points"], question)
    with pack.transaction(write=True) as db:
        (one,) = submissions.load(db, key)
        version = form.get("version", str(one.counting))
        seen = int(version) if version.isdecimal() else None
        if not (one.counting and same_answer(pack.source, question, one, seen)):
            return ["answer"]
        mark = marks.load(db, key).get(question.id, Mark())
        held, wanted = shown(mark.points, mark.comment), shown(**values)
        if stale := [
            name
            for name in values
            if held[name] not in (form.get(f"was_{name}", held[name]), wanted[name])
        ]:
            return stale
        marks.record(db, key, pack.wording(question.id), seen, **values)
    return []


def shown(points: float | None = None, comment: str = "") -> dict[str, str]:
    """The fields as a page holds them."""
    return {"points": number(points), "comment": comment.replace("\r\n", "\n").strip()}


def _points(text: str, question: Question) -> float | None:
    if not text:
        return None
    if re.fullmatch(r"[0-9]+[.,]?[0-9]*|[.,][0-9]+", text):
        points = round(float(text.replace(",", ".")), 6)
        if points <= question.points:
            return points
    raise BadMark(f"give a mark from 0 to {number(question.points)}")
