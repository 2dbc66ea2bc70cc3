"""One step for all the marks that wait because their question has changed."""

from dataclasses import replace
from sqlite3 import Connection
from typing import Literal

from classif_tp.errors import Refusal
from classif_tp.pack import marks, rubric, submissions
from classif_tp.pack.folder import Pack
from classif_tp.pack.marks import Mark
from classif_tp.pack.wording import Wording
from classif_tp.results.papers import Paper

How = Literal["keep", "scale", "again"]
CAUSES: dict[How, str] = {
    "keep": "you kept the marks",
    "scale": "you scaled the marks",
    "again": "you chose to mark it again",
}


def unsettled(papers: list[Paper]) -> dict[str, str]:
    """For each question with marks that wait on it, a sentence that says why."""
    notes = {}
    for name in papers[0].scores if papers else ():
        waiting = [p.scores[name] for p in papers if p.scores[name].reworded]
        causes = {
            w: None for s in waiting for each in s.reworded.values() for w in each
        }
        if waiting:
            count = f"{len(waiting)} paper{'s' * (len(waiting) > 1)}"
            notes[name] = f"{name} waits on {count}: {' and '.join(causes)}."
    return notes


def advice(papers: list[Paper]) -> list[str]:
    """The commands that would settle each question that waits, or was renamed."""
    waiting, old = unsettled(papers), renamed(papers)
    lines = [
        f"{name} seems to be the former {was}. To give it those marks: "
        f"tp settle PACK {name} --from {was}"
        for name, was in old.items()
    ]
    return lines + [
        f"{why} Settle it: tp settle PACK {name} --keep, --scale or --again"
        for name, why in waiting.items()
    ]


def renamed(papers: list[Paper]) -> dict[str, str]:
    """For a question, the id under which marks for that very question are stranded."""
    found = {}
    for paper in papers:
        for old, mark in paper.given.items():
            here = paper.scores.get(old)
            for change in mark.standing if not here or here.reworded else ():
                for name, score in paper.scores.items():
                    if name != old and _same_text(score.wording, change.wording):
                        found[name] = old
    return found


def _same_text(new: Wording, old: Wording | None) -> bool:
    texts = new.statement, new.rubric, new.test
    return old is not None and (old.statement, old.rubric, old.test) == texts


def settle(pack: Pack, name: str, how: How, origin: str | None = None) -> None:
    """Keep, scale or empty a question's waiting marks, withdrawn papers' too.

    With an `origin`, the marks filed under that id move to this question instead.
    """
    if name not in pack.source.questions:
        listed = ", ".join(pack.source.questions)
        raise Refusal(f"The TP has no question {name}, only {listed}.")
    new, origin = pack.wording(name), origin or name
    cause = CAUSES[how] if origin == name else f"you took the marks of {origin}"
    with pack.transaction(write=True) as db:
        given = {key: marks.load(db, key) for key, *_ in submissions.labels(db)}
        here = pack.wording(origin) if origin in pack.source.questions else None
        waiting = {
            key: mark
            for key, each in given.items()
            if _waits(mark := each.get(origin, Mark()), here)
        }
        if not waiting:
            raise Refusal(f"No mark of {origin} waits on a change to its question.")
        in_use = any(
            each[name].ticks and not _waits(each[name], new)
            for each in given.values()
            if name in each
        )
        carry = _Carry(db, new, how, list(waiting.values()), in_use)
        for key, each in given.items():
            if origin != name and _waits(mark := each.get(name, Mark()), new):
                _empty(db, key, new, mark, cause)
        for key, mark in waiting.items():
            if how == "again" or origin != name:
                _empty(db, key, here or replace(new, question=origin), mark, cause)
            # A mark that was given to the question as it stands is newer.
            own = marks.load(db, key).get(name, Mark()).standing
            if how != "again" and (origin == name or not own):
                carry.record(key, mark, cause)


def _waits(mark: Mark, now: Wording | None) -> bool:
    if now is None:
        return bool(mark.standing)
    too_high = not mark.ticks and (mark.points or 0) > now.points
    return too_high or any(now.changes(change.wording) for change in mark.standing)


def _empty(db: Connection, key: str, wording: Wording, mark: Mark, cause: str) -> None:
    nothing = {"points": None, "ticks": (), "comment": ""}
    for change in mark.standing:
        if change.field != "comment" or wording.changes(change.wording):
            value = {change.field: nothing[change.field]}
            marks.record(db, key, wording, change.version, cause, **value)


class _Carry:
    """Takes marks to a new wording, each to the same or to a proportional number."""

    def __init__(
        self, db: Connection, new: Wording, how: How, waiting: list[Mark], in_use: bool
    ) -> None:
        self._db, self._new, self._how = db, new, how
        ticked = [c for mark in waiting for c in mark.standing if c.field == "ticks"]
        olds = {change.wording: None for change in ticked if change.wording}
        self._was = {old: rubric.load(db, old) for old in olds}
        # A mark that does not wait must not move, so items that one has are not scaled.
        ratios = set(map(self._ratio, olds))
        self._factor = ratios.pop() if len(ratios) == 1 and not in_use else 1.0
        self._keys = {old: self._follow(old) for old in olds if how != "again"}
        self._items = rubric.load(db, new)

    def _ratio(self, old: Wording | None) -> float:
        scaled = self._how == "scale" and old and old.points
        return self._new.points / old.points if old and scaled else 1.0

    def _follow(self, old: Wording) -> dict[str, str]:
        """The new key of each item. One whose points the source kept is scaled."""
        before, after = rubric.written(old), rubric.written(self._new)
        texts = {item.text for item in before}
        twins = {}
        for at, item in enumerate(before):
            same = [one for one in after if one.key == item.key]
            same += [one for one in after if one.text == item.text]
            if len(after) == len(before) and after[at].text not in texts:
                same.append(after[at])  # Reworded in its place.
            if same:
                twins[item.key] = same[0], same[0].points == item.points
        keys = {}
        for item in self._was[old] if not self._new.test else ():
            twin, untouched = twins.get(item.key, (item, item.added))
            if untouched:
                text = item.text if twin.key == item.key else twin.text
                points = round(item.points * self._factor, 3)
                scaled = replace(twin, text=text, points=points)
                rubric.put(self._db, self._new, scaled)
            if item.added or item.key in twins:
                keys[item.key] = twin.key
        return keys

    def record(self, key: str, mark: Mark, cause: str) -> None:
        """A field keeps the version that was seen: a changed answer still waits."""
        standing = {change.field: change for change in mark.standing}
        if comment := standing.get("comment"):
            seen = self._new, comment.version, cause
            marks.record(self._db, key, *seen, comment=comment.value)
        if not (change := standing.get("ticks") or standing.get("points")):
            return
        old, most = change.wording, self._new.points
        items = self._was.get(old, ()) if old else ()
        keys = self._keys.get(old, {}) if old else {}
        was = rubric.total(items, mark.ticks, mark.points, old.points if old else most)
        wanted = was or 0.0
        if (ratio := self._ratio(old)) != 1:
            wanted = min(round(wanted * ratio, 3), most)
        if wanted > most:
            raise Refusal(
                f"A mark of {wanted:g} cannot be kept out of {most:g}. Scale the "
                f"marks of {self._new.question}, or mark it again."
            )
        ticks = [keys[tick] for tick in mark.ticks if tick in keys]
        points = rubric.beyond(self._items, ticks, wanted)
        seen = self._new, change.version, cause
        marks.record(self._db, key, *seen, points=points, ticks=ticks)
