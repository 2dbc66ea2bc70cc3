"""A question as the marker saw it. A mark counts only while that is the question."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from sqlite3 import Connection
from typing import Self

from classif_tp.pack.files import digest
from classif_tp.pack.source import Source


@dataclass(frozen=True)
class Wording:
    """`scheme` is the part of the rubric between its markers.

    Two tests may share a statement and a maximum, so a test is also known by its
    `cell`'s id and by a fingerprint of its code, `test`.
    """

    question: str
    statement: str
    rubric: str
    scheme: str
    points: float
    cell: str
    test: str

    @classmethod
    def of(cls, source: Source, name: str) -> Self:
        """A question as the source has it now."""
        one = source.questions[name]
        cell = next(cell for cell in source.cells if cell.grade_id == name)
        test = digest((cell.source + one.hidden).split()) if one.automatic else ""
        texts = one.statement, one.rubric, one.scheme
        return cls(name, *texts, one.points, cell.id, test)

    @cached_property
    def digest(self) -> str:
        """Its key in pack.db."""
        return digest(asdict(self))

    def changes(self, old: "Wording | None") -> list[str]:
        """What is no longer as in `old`. A test that was mended is the same test."""
        if old is None or (old.test != self.test and old.cell != self.cell):
            return ["its id was another question's"]
        differences = {
            f"its maximum went from {old.points:g} to {self.points:g}": (
                old.points != self.points
            ),
            "its statement changed": old.statement.split() != self.statement.split(),
            "its rubric changed": old.rubric.split() != self.rubric.split(),
        }
        return [words for words, differs in differences.items() if differs]


def put(db: Connection, wording: Wording) -> str:
    """Keep a wording; gives its key."""
    row = wording.digest, json.dumps(asdict(wording))
    db.execute("INSERT OR IGNORE INTO wordings VALUES (?, ?)", row)
    return wording.digest


def load(db: Connection, key: str | None) -> Wording | None:
    """None for a mark whose question had left the source before format 3."""
    row = db.execute("SELECT content FROM wordings WHERE digest = ?", [key]).fetchone()
    return Wording(**json.loads(row[0])) if row else None
