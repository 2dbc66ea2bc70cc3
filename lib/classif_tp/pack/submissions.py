"""Every version of what was handed in, and which one counts."""

import json
from dataclasses import asdict, dataclass, field
from sqlite3 import Connection

from classif_tp.pack.cells import Cell
from classif_tp.pack.files import digest


@dataclass(frozen=True)
class File:
    """A file handed in. It is `extra` if it may hold work that the notebook lacks."""

    name: str
    size: int
    sha256: str  # Empty if the file could not be kept.
    extra: bool = True

    @property
    def identity(self) -> str:
        """The same for a file that was only renamed."""
        return self.sha256 or f"{self.name} {self.size}"


@dataclass(frozen=True)
class Version:
    """What was handed in at one time, with any doubts for the teacher.

    `cells` is None if no notebook could be read; `files`, if format 1 dropped them.
    """

    origin: str
    cells: list[Cell] | None
    doubts: list[str]
    files: list[File] | None
    time: str = field(default="", compare=False)

    @property
    def extras(self) -> list[File]:
        """The files beside the notebook."""
        return [file for file in self.files or [] if file.extra]


@dataclass(frozen=True)
class Submission:
    """One student's or one team's work.

    `number` and `name` are as the files were labelled, and either may be empty. A
    team's number may also be a student's, so only `key` identifies a submission.
    `team` is its group in the worksheet, once that is known.
    """

    key: str
    number: str
    name: str
    team: str = ""
    versions: dict[int, Version] = field(default_factory=dict)
    counting: int | None = None  # None if it is withdrawn.

    @property
    def current(self) -> Version:
        """The version that counts."""
        assert self.counting is not None
        return self.versions[self.counting]

    @property
    def participant(self) -> str:
        """Its number, or else its name."""
        return self.number or self.name

    @property
    def title(self) -> str:
        """Its name, or else its number."""
        return self.name or self.team or self.number

    def describe(self) -> list[str]:
        """A line for the submission, and one for each version."""
        team = f", for the group {self.team}" if self.team else ""
        lines = [f"{self.key}  {self}{team}{'' if self.counting else ', withdrawn'}"]
        for number, version in self.versions.items():
            counts = " (counts)" if number == self.counting else ""
            names = "".join(f", {file.name}" for file in (version.files or [])[:5])
            lines.append(
                f"    version {number}{counts}: {version.time} UTC, "
                f"from {version.origin}{names}"
            )
        return lines

    def __str__(self) -> str:
        return f"{self.title} ({self.number})" if self.number else self.title


def load(db: Connection, key: str | None = None) -> list[Submission]:
    """All submissions, withdrawn ones too, by number; or the one with this key."""
    submissions = []
    rows = "SELECT key, number, name, team FROM papers WHERE key = coalesce(?, key)"
    for paper, number, name, team in db.execute(rows, [key]).fetchall():
        versions = db.execute(
            "SELECT version, origin, cells, doubts, files, time FROM versions "
            "WHERE paper = ? ORDER BY version",
            [paper],
        )
        kept = {version: _decoded(*columns) for version, *columns in versions}
        (counting,) = db.execute(
            "SELECT version FROM choices WHERE paper = ? ORDER BY id DESC", [paper]
        ).fetchone()
        submissions.append(Submission(paper, number, name, team, kept, counting))
    return sorted(submissions, key=lambda one: (one.participant.zfill(18), one.name))


def labels(db: Connection) -> list[tuple[str, str, str, str]]:
    """The key, number, name and team of each submission."""
    return db.execute("SELECT key, number, name, team FROM papers").fetchall()


def add(db: Connection, number: str, name: str, key: str = "") -> Submission:
    """A submission with no version yet. Its key is its number, if that is free."""
    taken = db.execute("SELECT 1 FROM papers WHERE key = ?", [number]).fetchone()
    key = key or (number if number and not taken else f"x{digest([number, name])}")
    db.execute("INSERT INTO papers VALUES (?, ?, ?, '')", [key, number, name])
    return Submission(key, number, name)


def rename(db: Connection, key: str, name: str) -> None:
    """Follow a change of name in Moodle."""
    db.execute("UPDATE papers SET name = ? WHERE key = ?", [name, key])


def set_team(db: Connection, key: str, team: str) -> None:
    """Record that a submission is this group's."""
    db.execute("UPDATE papers SET team = ? WHERE key = ?", [team, key])


def put_version(db: Connection, key: str, number: int, version: Version) -> None:
    """Add a version, or give one of format 1 the files that it lacks."""
    fields = asdict(version)
    columns = [json.dumps(fields[name]) for name in ("cells", "doubts", "files")]
    db.execute(
        "INSERT INTO versions (paper, version, origin, cells, doubts, files) "
        "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (paper, version) DO UPDATE "
        "SET cells = excluded.cells, files = excluded.files WHERE files = 'null'",
        [key, number, version.origin, *columns],
    )


def choose(db: Connection, key: str, version: int | None) -> None:
    """Make a version count; None withdraws the submission."""
    db.execute("INSERT INTO choices (paper, version) VALUES (?, ?)", [key, version])


def put_contents(db: Connection, contents: dict[str, bytes]) -> None:
    """Keep files under their SHA-256."""
    db.executemany("INSERT OR IGNORE INTO files VALUES (?, ?)", contents.items())


def content(db: Connection, file: File) -> bytes:
    """The bytes of a file that was kept."""
    query = "SELECT content FROM files WHERE sha256 = ?"
    return db.execute(query, [file.sha256]).fetchone()[0]


def _decoded(origin: str, cells: str, doubts: str, files: str, time: str) -> Version:
    return Version(
        origin,
        json.loads(cells, object_hook=lambda fields: Cell(**fields)),
        json.loads(doubts),
        json.loads(files, object_hook=lambda fields: File(**fields)),
        time,
    )
