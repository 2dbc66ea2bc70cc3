"""What passed between the pack and Moodle: its zips and worksheets, and our grades."""

from dataclasses import dataclass
from sqlite3 import Connection


@dataclass(frozen=True)
class Arrival:
    """A paper's files were in a zip or a folder.

    `dated` is their latest date there, and `made` that of anyone's file: both are in
    ISO form, by Moodle's clock. `fetched` is the zip's own date, by this computer's
    clock, in seconds. `by_hand` says that the teacher named them, not Moodle.
    """

    dated: str
    made: str
    fetched: float
    by_hand: bool


@dataclass(frozen=True)
class Upload:
    """A grade and a comment that were written for one participant."""

    id: int
    paper: str
    grade: float
    comment: str
    seen: bool  # Whether a worksheet has shown them since.


def arrivals(db: Connection, key: str) -> list[Arrival]:
    """Oldest first."""
    rows = db.execute(
        "SELECT dated, made, fetched, by_hand FROM arrivals WHERE paper = ? "
        "ORDER BY id",
        [key],
    )
    return [Arrival(*row) for row in rows]


def arrive(db: Connection, key: str, arrival: Arrival) -> None:
    """Note that a paper's files came, whether or not they were new."""
    db.execute(
        "INSERT INTO arrivals (paper, dated, made, fetched, by_hand) "
        "VALUES (?, ?, ?, ?, ?)",
        [key, arrival.dated, arrival.made, arrival.fetched, arrival.by_hand],
    )


def uploads(db: Connection, participant: str) -> list[Upload]:
    """What Moodle may hold of ours: the last one seen there, and all since."""
    rows = db.execute(
        "SELECT id, paper, grade, comment, seen FROM uploads WHERE participant = ?1 "
        "AND id >= (SELECT coalesce(max(id), 0) FROM uploads "
        "WHERE participant = ?1 AND seen) ORDER BY id",
        [participant],
    )
    return [Upload(*row) for row in rows]


def upload(
    db: Connection, participant: str, key: str, grade: float, comment: str
) -> None:
    """Note what is written for a participant."""
    db.execute(
        "INSERT INTO uploads (participant, paper, grade, comment) VALUES (?, ?, ?, ?)",
        [participant, key, grade, comment],
    )


def confirm(db: Connection, one: Upload) -> None:
    """Note that Moodle has it."""
    db.execute("UPDATE uploads SET seen = 1 WHERE id = ?", [one.id])


def sight(
    db: Connection, key: str, participant: str, submitted: str, graded: str, late: str
) -> None:
    """Note a row's two dates, in ISO form or empty, and how late it says a paper is."""
    db.execute(
        "INSERT INTO sightings (paper, participant, submitted, graded, late) "
        "VALUES (?, ?, ?, ?, ?)",
        [key, participant, submitted, graded, late],
    )


def first_sighted(db: Connection, key: str, submitted: str) -> float | None:
    """When a worksheet first gave that date to the paper, in seconds."""
    query = (
        "SELECT min(strftime('%s', time) + 0) FROM sightings "
        "WHERE paper = ? AND submitted = ?"
    )
    return db.execute(query, [key, submitted]).fetchone()[0]


def latest(db: Connection, participant: str) -> str:
    """The latest date that any worksheet has shown in a participant's row."""
    query = "SELECT max(max(submitted, graded)) FROM sightings WHERE participant = ?"
    return db.execute(query, [participant]).fetchone()[0] or ""


def late(db: Connection, key: str) -> str:
    """How late the last worksheet said that a paper was, in Moodle's words."""
    query = "SELECT late FROM sightings WHERE paper = ? ORDER BY id DESC"
    return (db.execute(query, [key]).fetchone() or [""])[0]
