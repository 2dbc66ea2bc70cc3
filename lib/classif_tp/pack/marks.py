"""The teacher's marks and comments: a log of changes, of which the last one holds."""

from collections import defaultdict
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any


@dataclass(frozen=True)
class Change:
    """A new value of "points" or "comment", and the version that the marker saw.

    `version` is None for a version that format 1 did not keep.
    """

    field: str
    value: Any
    version: int | None
    time: str


@dataclass(frozen=True)
class Mark:
    """All that the teacher has given to one answer, oldest first."""

    changes: tuple[Change, ...] = ()

    def last(self, field: str) -> Change | None:
        """The change that holds."""
        return next((c for c in reversed(self.changes) if c.field == field), None)

    @property
    def points(self) -> float | None:
        """None if there is no mark, or if it was emptied."""
        return change.value if (change := self.last("points")) else None

    @property
    def comment(self) -> str:
        """The comment for the student."""
        return change.value if (change := self.last("comment")) else ""


def load(db: Connection, key: str) -> dict[str, Mark]:
    """A submission's marks, by the question's id."""
    changes = defaultdict(list)
    for question, *change in db.execute(
        "SELECT question, field, value, version, time FROM marks "
        "WHERE paper = ? ORDER BY id",
        [key],
    ):
        changes[question].append(Change(*change))
    return {question: Mark(tuple(log)) for question, log in changes.items()}


def record(
    db: Connection, key: str, question: str, version: int | None, **values: Any
) -> None:
    """Log new values of `points`, `comment` or both."""
    db.executemany(
        "INSERT INTO marks (paper, question, field, value, version) "
        "VALUES (?, ?, ?, ?, ?)",
        [(key, question, field, value, version) for field, value in values.items()],
    )
