"""Changes to more than one answer. Each gives the lines that its page then shows."""

from collections.abc import Callable, Mapping
from sqlite3 import Connection

from classif_tp.marking.saving import Gone, Invalid, parse
from classif_tp.marking.states import rubric_digest
from classif_tp.pack import adjustments, rubric, submissions
from classif_tp.pack.folder import Pack
from classif_tp.pack.wording import Wording
from classif_tp.pages.render import number
from classif_tp.results import moves, settling

Form = Mapping[str, str]
STALE = "it was changed elsewhere. Reload the page, which keeps what you typed."


def item(pack: Pack, form: Form) -> list[str]:
    """Add an item to a rubric, or change one."""
    points = _points(form["points"])
    with moves.watching(pack) as moved, pack.transaction(write=True) as db:
        wording = _seen(pack, db, form)
        if form["item"]:
            rubric.change(db, wording, form["item"], form["text"], points)
        else:
            rubric.add(db, wording, form["text"], points)
        items = rubric.load(db, wording)
    lines = _told(f"The item is {'changed' if form['item'] else 'added'}.", moved)
    if (earned := round(sum(max(one.points, 0) for one in items), 6)) != wording.points:
        most = number(wording.points)
        lines[0] += f" The items add up to {number(earned)}, and the maximum is {most}."
    return lines


def settle(pack: Pack, form: Form) -> list[str]:
    """Keep, scale or empty the marks that wait on a changed question."""
    how = next((how for how in settling.CAUSES if how == form["how"]), None)
    if how is None:
        raise Invalid("keep the marks, scale them, or mark again.")
    with pack.transaction() as db:
        name = _seen(pack, db, form).question
    with moves.watching(pack) as moved:
        settling.settle(pack, name, how)
    return _told(f"{name} is settled.", moved)


def adjust(pack: Pack, form: Form) -> list[str]:
    """Set or remove a paper's adjustment."""
    key, points = form["student"], _points(form["points"].strip() or "0")
    with moves.watching(pack) as moved, pack.transaction(write=True) as db:
        if not submissions.load(db, key):
            raise Gone("there is no such paper.")
        held = adjustments.load(db, key)
        if form["was"] != f"{number(held.points)} {held.reason}".strip():
            raise Invalid(STALE)
        if not points and not held:
            raise Invalid("give the points to add, such as -1 or 0.5.")
        adjustments.record(db, key, points, form["reason"])
    return [f"The adjustment is {'saved' if points else 'removed'}.", *map(str, moved)]


def showing(pack: Pack, form: Form) -> list[str]:
    """Choose whether students see their items."""
    pack.remember(show_rubric="show" in form)
    return [f"The next export {'shows' if 'show' in form else 'hides'} the items."]


def _seen(pack: Pack, db: Connection, form: Form) -> Wording:
    """The question, provided that the page shows it as it is."""
    if form["question"] not in pack.source.questions:
        raise Gone("the TP no longer has this question.")
    wording = pack.wording(form["question"])
    if form["rubric"] != rubric_digest(wording, rubric.load(db, wording)):
        raise Invalid(STALE)
    return wording


def _points(text: str) -> float:
    if (points := parse(text)) is None:
        raise Invalid("give a number of points, such as 0.5 or -1.")
    return points


def _told(done: str, moved: list[moves.Move]) -> list[str]:
    count = f"{len(moved)} paper{'s' * (len(moved) > 1)}" if moved else "No mark"
    return [f"{done} {count} moved.", *map(str, moved)]


ACTIONS: dict[str, Callable[[Pack, Form], list[str]]] = {
    action.__name__: action for action in (item, settle, adjust, showing)
}
