"""Upgrade a pack of an earlier format, one format at a time.

Format 1 had a JSON file for each student, and nbgrader's marks. Format 2 had pack.db,
whose marks did not record their question.
"""

import itertools
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from classif_tp.errors import Refusal
from classif_tp.pack import database, submissions, wording
from classif_tp.pack.cells import Cell
from classif_tp.pack.files import read_json, write_json
from classif_tp.pack.source import Source
from classif_tp.pack.submissions import Version

ORIGIN = "format 1"
OLD = {
    1: ["pack.json", "source.ipynb", "gradebook.db", "submissions", "runs"],
    2: ["pack.json", "source.ipynb", "pack.db", "data", "runs"],
}
MARKS = """
SELECT student_id, cell.name, manual_score, needs_manual_grade, (
    SELECT manual_comment FROM comment JOIN base_cell ON base_cell.id = comment.cell_id
    WHERE comment.notebook_id = grade.notebook_id AND base_cell.name = cell.name
)
FROM grade
JOIN base_cell AS cell ON cell.id = grade.cell_id
JOIN submitted_notebook AS notebook ON notebook.id = grade.notebook_id
JOIN submitted_assignment AS assignment ON assignment.id = notebook.assignment_id
"""
Rows = list[tuple[str, str, float | None, int, str | None]]


def upgrade(root: Path) -> None:
    """The pack stays a whole one of its format until pack.json says otherwise."""
    with database.lock(root):
        settings = read_json(root / "pack.json")
        if (first := settings["format"]) > 2:
            return  # Another process got there first.
        source = Source.read(root / "source.ipynb")
        if first == 1:
            copy = _from_format_1(root, settings)
        else:
            with database.transaction(root) as db:
                (done,) = db.execute("PRAGMA user_version").fetchone()
            # A process may have been killed with only pack.json left to write.
            copy = max(root.glob("format-2*"), default=root) if done else _copy(root, 2)
        _from_format_2(root, source)
        write_json(root / "pack.json", settings | {"format": 3})
    note = f"Upgraded {root} to format 3; {copy} is the pack as it was."
    if first == 1:
        note += " Grade Moodle's zip again, to keep its files and to check each zero."
    print(note, file=sys.stderr)


def _from_format_2(root: Path, source: Source) -> None:
    """Marks are taken to have been given to the questions as they now stand."""
    limits = [0]
    for path in (root / "runs").glob("*.json"):
        with suppress(Refusal, KeyError, TypeError, ValueError):
            limits.append(int(read_json(path)["timeout"]))
    with database.transaction(root, write=True) as db:
        if db.execute("PRAGMA user_version").fetchone()[0]:
            return
        database.run(db, database.FORMAT_3)
        for name in source.questions:
            key = wording.put(db, wording.Wording.of(source, name))
            db.execute("UPDATE marks SET wording = ? WHERE question = ?", [key, name])
        if limit := max(limits):
            query = "INSERT INTO settings (name, value) VALUES ('timeout', ?)"
            db.execute(query, [str(limit)])
        # All that is known of a zip is that it was made before it was graded.
        db.execute(
            "INSERT INTO arrivals (paper, dated, made, fetched, by_hand) SELECT paper, "
            "'', strftime('%Y-%m-%dT%H:%M:%S', time, 'localtime'), "
            "strftime('%s', time), name = '' FROM versions JOIN papers ON key = paper"
        )


def _from_format_1(root: Path, settings: dict[str, Any]) -> Path:
    files = sorted((root / "submissions").glob("[!.]*.json"))
    papers = {path.stem: _submission(path) for path in files}
    given = _marks(root / "gradebook.db")

    copy = _copy(root, 1)
    for path in root.glob(f"{database.NAME}*"):  # From an upgrade killed or undone.
        path.rename(copy / path.name)
    database.create(root, database.FORMAT_2)
    with database.transaction(root, write=True) as db:
        _fill(db, papers, given)
    for path in (root / "runs").glob("*.json"):
        with suppress(Refusal, KeyError, TypeError):  # A damaged run is run again.
            _upgrade_run(path)
    write_json(root / "pack.json", settings | {"format": 2})
    (root / "gradebook.db").unlink(missing_ok=True)
    shutil.rmtree(root / "submissions", ignore_errors=True)
    return copy


def _submission(path: Path) -> tuple[str, str, Version]:
    """Its number, its name and its one version."""
    fields = read_json(path)
    try:
        participant, name, cells = (fields[k] for k in ("participant", "name", "cells"))
        cells = None if cells is None else [Cell(**cell) for cell in cells]
        version = Version(ORIGIN, cells, fields["doubts"], None)
        if re.fullmatch("[0-9]{1,18}", participant):
            return str(int(participant)), "" if name == participant else name, version
        return "", name.partition("_assignsubmission_")[0], version
    except (KeyError, TypeError) as error:
        raise Refusal(f"{path} is damaged: {error}.") from None


def _marks(path: Path) -> Rows:
    if not path.exists():
        return []
    with database.other(path) as book:
        # nbgrader leaves an empty file if it fails while making the tables.
        made = book.execute("SELECT 1 FROM sqlite_master WHERE name = 'grade'")
        return book.execute(MARKS).fetchall() if made.fetchone() else []


def _copy(root: Path, old: int) -> Path:
    """Nothing is overwritten, be it from an upgrade that was killed or undone."""
    names = (f"format-{old}{f'-{n}' if n > 1 else ''}" for n in itertools.count(1))
    copy = next(root / name for name in names if not (root / name).exists())
    draft = root / f"format-{old}.part"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    for path in (root / name for name in OLD[old]):
        if path.is_dir():
            shutil.copytree(path, draft / path.name)
        elif path.exists():
            shutil.copy2(path, draft)
    draft.rename(copy)
    return copy


def _fill(
    db: Connection, papers: dict[str, tuple[str, str, Version]], given: Rows
) -> None:
    for key, (number, name, version) in papers.items():
        submissions.add(db, number, name, key)
        submissions.put_version(db, key, 1, version)
        submissions.choose(db, key, 1)
    # Deleting its file withdrew a submission, and left its marks.
    for key in sorted({key for key, *_ in given} - papers.keys()):
        submissions.add(db, *((key, "") if key.isdigit() else ("", key)), key)
        submissions.choose(db, key, None)
    for key, question, points, waiting, comment in given:
        outdated = key not in papers or (waiting and points is not None)
        seen = None if outdated else 1
        db.executemany(
            "INSERT INTO marks (paper, question, field, value, version) "
            "VALUES (?, ?, ?, ?, ?)",
            [
                (key, question, field, value, seen)
                for field, value in [("points", points), ("comment", comment or None)]
                if value is not None
            ],
        )


def _upgrade_run(path: Path) -> None:
    """It gives the marks that it gave, until `tp grade` makes it again."""
    run, doubt = read_json(path), ""
    for result in run["results"]:
        if result["error"] == "ModuleNotFoundError":
            doubt = "It imports a module that is not installed here."
        result["doubt"] = doubt if result["error"] else ""
    write_json(path, run | {"timeout": 0})
