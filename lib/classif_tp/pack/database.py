"""pack.db, which holds the submissions and the marks. No row is ever deleted."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from sqlite3 import Connection

from classif_tp.errors import Refusal

NAME = "pack.db"
WAIT_SECONDS = 60
# docs/tp-pack.md describes each column. A new pack takes the same steps as an old one.
FORMAT_2 = """
CREATE TABLE papers (
    key TEXT PRIMARY KEY,
    number TEXT NOT NULL,
    name TEXT NOT NULL,
    team TEXT NOT NULL DEFAULT ''
);
CREATE TABLE files (sha256 TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE versions (
    paper TEXT NOT NULL REFERENCES papers,
    version INTEGER NOT NULL,
    origin TEXT NOT NULL,
    cells TEXT NOT NULL,
    doubts TEXT NOT NULL,
    files TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (paper, version)
);
CREATE TABLE choices (
    id INTEGER PRIMARY KEY,
    paper TEXT NOT NULL REFERENCES papers,
    version INTEGER,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    FOREIGN KEY (paper, version) REFERENCES versions
);
CREATE TABLE marks (
    id INTEGER PRIMARY KEY,
    paper TEXT NOT NULL REFERENCES papers,
    question TEXT NOT NULL,
    field TEXT NOT NULL CHECK (field IN ('points', 'comment')),
    value,
    version INTEGER,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    FOREIGN KEY (paper, version) REFERENCES versions
);
CREATE INDEX marks_by_paper ON marks (paper);
"""
FORMAT_3 = """
CREATE TABLE wordings (digest TEXT PRIMARY KEY, content TEXT NOT NULL);
ALTER TABLE marks RENAME TO marks_2;
CREATE TABLE marks (
    id INTEGER PRIMARY KEY,
    paper TEXT NOT NULL REFERENCES papers,
    question TEXT NOT NULL,
    field TEXT NOT NULL CHECK (field IN ('points', 'ticks', 'comment')),
    value,
    version INTEGER,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    wording TEXT REFERENCES wordings,
    cause TEXT NOT NULL DEFAULT '',
    FOREIGN KEY (paper, version) REFERENCES versions
);
INSERT INTO marks SELECT *, NULL, '' FROM marks_2;
DROP TABLE marks_2;
CREATE INDEX marks_by_paper ON marks (paper);
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    question TEXT NOT NULL,
    item TEXT NOT NULL,
    text TEXT NOT NULL,
    points REAL NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE adjustments (
    id INTEGER PRIMARY KEY,
    paper TEXT NOT NULL REFERENCES papers,
    points REAL NOT NULL,
    reason TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE settings (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE reports (
    id INTEGER PRIMARY KEY,
    paper TEXT NOT NULL REFERENCES papers,
    state TEXT NOT NULL,
    lines TEXT NOT NULL,
    told INTEGER NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX reports_by_paper ON reports (paper);
CREATE TABLE arrivals (
    id INTEGER PRIMARY KEY,
    paper TEXT NOT NULL REFERENCES papers,
    dated TEXT NOT NULL,
    made TEXT NOT NULL,
    fetched REAL NOT NULL,
    by_hand INTEGER NOT NULL
);
CREATE TABLE sightings (
    id INTEGER PRIMARY KEY,
    paper TEXT NOT NULL REFERENCES papers,
    participant TEXT NOT NULL,
    submitted TEXT NOT NULL,
    graded TEXT NOT NULL,
    late TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY,
    participant TEXT NOT NULL,
    paper TEXT NOT NULL REFERENCES papers,
    grade REAL NOT NULL,
    comment TEXT NOT NULL,
    seen INTEGER NOT NULL DEFAULT 0,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
PRAGMA user_version = 3
"""


def create(root: Path, *steps: str) -> None:
    """Make the empty tables."""
    with _connection(root / NAME, create=True) as db:
        db.execute("BEGIN")
        for step in steps:
            run(db, step)
        db.execute("COMMIT")


def run(db: Connection, script: str) -> None:
    """Unlike `executescript`, this stays inside the transaction."""
    for statement in script.split(";"):
        db.execute(statement)


@contextmanager
def transaction(root: Path, write: bool = False) -> Iterator[Connection]:
    """One state of the pack to read, or changes that are kept together or not at all.

    Writers take turns, so what one has read still holds when it writes.
    """
    with _connection(root / NAME) as db:
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield db
        db.execute("COMMIT")


@contextmanager
def lock(root: Path) -> Iterator[None]:
    """One process at a time. The system releases the lock if its holder is killed."""
    with _connection(root / ".lock", create=True) as db:
        db.execute("BEGIN EXCLUSIVE")
        yield


def other(path: Path) -> AbstractContextManager[Connection]:
    """An existing database that is not the pack's own."""
    return _connection(path)


@contextmanager
def _connection(path: Path, create: bool = False) -> Iterator[Connection]:
    # A lost file must not pass for a pack with no marks.
    if not (create or path.is_file()):
        raise Refusal(f"{path} cannot be used: it is missing.")
    try:
        # By its path: SQLite refuses the URI of a file on a Windows network drive.
        with closing(sqlite3.connect(path, WAIT_SECONDS, isolation_level=None)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        raise Refusal(f"{path} cannot be used: {error}.") from None
