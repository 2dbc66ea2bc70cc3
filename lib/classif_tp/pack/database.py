"""pack.db, which holds the submissions and the marks. No row is ever deleted."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from sqlite3 import Connection

from classif_tp.errors import Refusal

NAME = "pack.db"
WAIT_SECONDS = 60
# docs/tp-pack.md describes each column.
SCHEMA = """
BEGIN;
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
COMMIT;
"""


def create(root: Path) -> None:
    """Make the empty tables."""
    with _connection(root / NAME, "rwc") as db:
        db.executescript(SCHEMA)


@contextmanager
def transaction(root: Path, write: bool = False) -> Iterator[Connection]:
    """One state of the pack to read, or changes that are kept together or not at all.

    Writers take turns, so what one has read still holds when it writes.
    """
    # A lost file must not pass for a pack with no marks, so it is never created here.
    with _connection(root / NAME, "rw") as db:
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield db
        db.execute("COMMIT")


@contextmanager
def lock(root: Path) -> Iterator[None]:
    """One process at a time. The system releases the lock if its holder is killed."""
    with _connection(root / ".lock", "rwc") as db:
        db.execute("BEGIN EXCLUSIVE")
        yield


def other(path: Path) -> AbstractContextManager[Connection]:
    """An existing database that is not the pack's own."""
    return _connection(path, "rw")


@contextmanager
def _connection(path: Path, mode: str) -> Iterator[Connection]:
    address = f"{path.resolve().as_uri()}?mode={mode}"
    try:
        with closing(
            sqlite3.connect(address, WAIT_SECONDS, isolation_level=None, uri=True)
        ) as db:
            yield db
    except sqlite3.DatabaseError as error:
        raise Refusal(f"{path} cannot be used: {error}.") from None
