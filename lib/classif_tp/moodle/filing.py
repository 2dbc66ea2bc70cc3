"""File what was handed in: under which submission, and whether it now counts."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection

from classif_tp.errors import Refusal
from classif_tp.moodle import intake
from classif_tp.moodle.archive import Entry
from classif_tp.moodle.labels import BLIND, Label, cleaned, spellings
from classif_tp.pack import exchanges, migration, submissions
from classif_tp.pack.cells import valid_text
from classif_tp.pack.exchanges import Arrival
from classif_tp.pack.folder import Pack
from classif_tp.pack.submissions import Submission, Version


def take_in(pack: Pack, path: Path) -> Iterator[str]:
    """Add a zip's or a folder's submissions, and tell of each change as it is made."""
    if pack.root.is_relative_to(path.resolve()):
        raise Refusal(f"{path} holds the pack. Name a folder of submissions alone.")
    origin = valid_text(path.resolve().name)
    given = set(pack.data.sha256.values())
    with intake.collect(path) as (labelled, ignored):
        for name in ignored:
            yield f"Ignored {name}, which is nobody's submission."
        with pack.transaction() as db:
            first = not submissions.labels(db)
        arrivals = _arrivals(path, labelled)
        # A replacement that lies among Moodle's own files comes after them.
        for label in sorted(labelled, key=lambda one: not (one.name and one.number)):
            version, contents = intake.read(labelled[label], pack.source, origin, given)
            with pack.transaction(write=True) as db:
                key, notes = _file(db, label, version, labelled.keys(), first)
                if key:
                    exchanges.arrive(db, key, arrivals[label])
                submissions.put_contents(db, contents)
            yield from notes
        if first:
            yield f"Took in the submissions of {origin}."


def _arrivals(path: Path, labelled: dict[Label, list[Entry]]) -> dict[Label, Arrival]:
    fetched = path.stat().st_mtime
    dates = {
        label: max(
            e.date or datetime.fromtimestamp(fetched) for e in entries
        ).isoformat(timespec="seconds")
        for label, entries in labelled.items()
    }
    # A replacement that lies among Moodle's files says nothing of the zip's age.
    made = max((d for label, d in dates.items() if label.from_moodle), default="")
    return {
        label: Arrival(date, max(made, date), fetched, not label.from_moodle)
        for label, date in dates.items()
    }


def _file(
    db: Connection, label: Label, new: Version, batch: Collection[Label], quiet: bool
) -> tuple[str, list[str]]:
    """The key under which it was filed, if any; and what to say."""
    near = [
        submissions.load(db, key)[0]
        for key, number, name, team in submissions.labels(db)
        if _may_be(label, Label(number, name), team)
    ]
    owners = _owners(label, new, near, batch)
    if len(owners) > 1:
        return "", [
            f"Left out {label}, which could be for {' or '.join(map(str, owners))}. "
            "Put it in a folder named as in Moodle's zip."
        ]
    if not owners:
        one = submissions.add(db, label.number, label.name)
        submissions.put_version(db, one.key, 1, new)
        submissions.choose(db, one.key, 1)
        if near:
            return one.key, [f"{one} is new, and is kept apart from {near[0]}."]
        return one.key, [] if quiet else [f"{one} is new."]

    (one,) = owners
    notes = _add_version(db, one, new, label)
    if label.number and label.name not in ("", BLIND, one.name):
        submissions.rename(db, one.key, label.name)
        notes.append(f"{one} is named {label.name} from now on.")
    return one.key, notes


def _may_be(label: Label, known: Label, team: str) -> bool:
    """By number if there is one. A name alone never finds a student who has one."""
    if label.number:
        return label.number == known.number
    if team and cleaned(label.name) in spellings(team):
        return True
    return not known.number and (
        label.name == known.name or label.name in spellings(known.name)
    )


def _owners(
    label: Label, new: Version, near: list[Submission], batch: Collection[Label]
) -> list[Submission]:
    """One number under two names is a team and a student, unless a name was changed."""
    if exact := [one for one in near if Label(one.number, one.name) == label]:
        return exact
    if not (label.number and label.name):
        return near
    return [
        one
        for one in near
        if not one.name or Label(one.number, one.name) not in batch
        if one.name in ("", BLIND)
        or any(_same(old, new) for old in one.versions.values())
    ]


def _add_version(
    db: Connection, one: Submission, new: Version, label: Label
) -> list[str]:
    seen = next((n for n, old in one.versions.items() if _same(old, new)), None)
    number = seen or len(one.versions) + 1
    submissions.put_version(db, one.key, number, new)
    if number == one.counting:
        return []
    reason = "was seen before" if seen else _objection(one, new, label)
    if not reason:
        submissions.choose(db, one.key, number)
        old = f"version {one.counting}" if one.counting else "a withdrawn paper"
        return [f"{one}: version {number}, from {new.origin}, replaces {old}."]
    kept = f"Kept {one.title}'s earlier notebook, version {one.counting}"
    return [
        f"{kept if one.counting else f'{one} stays withdrawn'}: version {number}, in "
        f"{new.origin}, {reason}. To count it: tp papers PACK {one.key} --use {number}"
    ]


def _objection(one: Submission, new: Version, label: Label) -> str:
    """Why a set of files that is new should not displace the version that counts."""
    if not one.counting or new.cells == one.current.cells:
        return ""
    if new.cells is None:
        return f"cannot be read ({' '.join(new.doubts)})"
    if any(old.cells == new.cells for old in one.versions.values()):
        return "holds a notebook that was seen before"
    # Format 1 kept a replacement and forgot the file from Moodle that it replaced.
    if one.current.origin == migration.ORIGIN and label.name and not one.name:
        return "may be the one that it replaced"
    return ""


def _same(old: Version, new: Version) -> bool:
    if old.files is not None:
        return {f.identity for f in old.files} == {f.identity for f in new.files or []}
    if old.cells is None or new.cells is None:
        return (old.cells, old.doubts) == (new.cells, new.doubts)
    # Format 1 kept the cells alone, and of their images only some.
    image = re.compile(r"(?:attachment|data):[^)\"'>]*")
    first, second = (
        [replace(cell, source=image.sub("", cell.source)) for cell in cells]
        for cells in (old.cells, new.cells)
    )
    return first == second
