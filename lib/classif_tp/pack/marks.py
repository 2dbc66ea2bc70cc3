"""The teacher's marks and comments: a log of changes, of which the last one holds."""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, partial
from sqlite3 import Connection
from typing import Any

from classif_tp.pack import wording as wordings
from classif_tp.pack.wording import Wording

FIELDS = ("points", "ticks", "comment")


@dataclass(frozen=True)
class Change:
    """A new value of a field, with the version and the question that the marker saw.

    Either is None if an earlier format did not keep it. `cause` is empty unless the
    change came from settling a whole question.
    """

    field: str
    value: Any
    version: int | None
    time: str
    wording: Wording | None
    cause: str


@dataclass(frozen=True)
class Mark:
    """All that the teacher has given to one answer, oldest first."""

    changes: tuple[Change, ...] = ()

    def last(self, field: str) -> Change | None:
        """The change that holds."""
        return next((c for c in reversed(self.changes) if c.field == field), None)

    @property
    def standing(self) -> list[Change]:
        """The changes that hold, less those that emptied their field."""
        return [
            c for c in map(self.last, FIELDS) if c and c.value not in (None, "", ())
        ]

    @property
    def points(self) -> float | None:
        """The points that were typed, which add to those of the ticked items."""
        return change.value if (change := self.last("points")) else None

    @property
    def ticks(self) -> tuple[str, ...]:
        """The keys of the ticked items."""
        return change.value if (change := self.last("ticks")) else ()

    @property
    def comment(self) -> str:
        """The comment for the student."""
        return change.value if (change := self.last("comment")) else ""


def load(db: Connection, key: str) -> dict[str, Mark]:
    """A submission's marks, by the question's id."""
    changes, seen = defaultdict(list), cache(partial(wordings.load, db))
    for question, field, value, version, time, wording, cause in db.execute(
        "SELECT question, field, value, version, time, wording, cause FROM marks "
        "WHERE paper = ? ORDER BY id",
        [key],
    ):
        value = tuple(json.loads(value)) if field == "ticks" else value
        changes[question].append(
            Change(field, value, version, time, seen(wording), cause)
        )
    return {question: Mark(tuple(log)) for question, log in changes.items()}


def record(
    db: Connection,
    key: str,
    wording: Wording,
    version: int | None,
    cause: str = "",
    **values: Any,
) -> None:
    """Log new values of any of `points`, `ticks` and `comment`."""
    if "ticks" in values:
        values["ticks"] = json.dumps(sorted(set(values["ticks"] or ())))
    seen = wording.question, version, wordings.put(db, wording), cause
    db.executemany(
        "INSERT INTO marks (paper, field, value, question, version, wording, cause) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(key, field, value, *seen) for field, value in values.items()],
    )
