"""Points added to a whole paper or taken from it, such as a late penalty."""

import math
from dataclasses import dataclass
from sqlite3 import Connection

from classif_tp.errors import Refusal

MAX_REASON = 1000


@dataclass(frozen=True)
class Adjustment:
    """The student reads the reason."""

    points: float = 0.0
    reason: str = ""

    def __bool__(self) -> bool:
        return bool(self.points)


def load(db: Connection, key: str) -> Adjustment:
    """A paper has one adjustment: the last that was recorded."""
    query = "SELECT points, reason FROM adjustments WHERE paper = ? ORDER BY id DESC"
    return Adjustment(*db.execute(query, [key]).fetchone() or ())


def record(db: Connection, key: str, points: float, reason: str = "") -> None:
    """Replace a paper's adjustment; 0 removes it."""
    if not math.isfinite(points):
        raise Refusal("An adjustment is a number of points, such as -1 or 0.5.")
    points = round(points, 6)
    reason = " ".join(reason.split()) if points else ""
    if points and not 0 < len(reason) <= MAX_REASON:
        raise Refusal(
            f"An adjustment needs a reason, of {MAX_REASON:,} characters at most. "
            "The student reads it."
        )
    db.execute(
        "INSERT INTO adjustments (paper, points, reason) VALUES (?, ?, ?)",
        [key, points, reason],
    )
