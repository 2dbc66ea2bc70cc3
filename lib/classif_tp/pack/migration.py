"""Upgrade a pack of format 1: a JSON file for each student, and nbgrader's marks."""

import itertools
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from classif_tp.errors import Refusal
from classif_tp.pack import database, marks, submissions
from classif_tp.pack.cells import Cell
from classif_tp.pack.files import read_json, write_json
from classif_tp.pack.submissions import Version

ORIGIN = "format 1"
OLD = ["pack.json", "source.ipynb", "gradebook.db", "submissions", "runs"]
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


def from_format_1(root: Path) -> None:
    """The pack stays a whole one of format 1 until pack.json says otherwise."""
    with database.lock(root):
        settings = read_json(root / "pack.json")
        if settings["format"] != 1:
            return  # Another process got there first.
        files = sorted((root / "submissions").glob("[!.]*.json"))
        papers = {path.stem: _submission(path) for path in files}
        given = _marks(root / "gradebook.db")

        copy = _copy(root)
        database.create(root)
        with database.transaction(root, write=True) as db:
            _fill(db, papers, given)
        for path in (root / "runs").glob("*.json"):
            with suppress(Refusal, KeyError, TypeError):  # A damaged run is run again.
                _upgrade_run(path)
        write_json(root / "pack.json", settings | {"format": 2})
        (root / "gradebook.db").unlink(missing_ok=True)
        shutil.rmtree(root / "submissions", ignore_errors=True)
    note = f"Upgraded {root} to format 2; {copy} is the pack as it was."
    if papers:
        note += " Grade Moodle's zip again, to keep its files and to check each zero."
    print(note, file=sys.stderr)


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


def _copy(root: Path) -> Path:
    """Nothing is overwritten, be it from an upgrade that was killed or undone."""
    names = (f"format-1{f'-{n}' if n > 1 else ''}" for n in itertools.count(1))
    copy = next(root / name for name in names if not (root / name).exists())
    draft = root / "format-1.part"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    for path in (root / name for name in OLD):
        if path.is_dir():
            shutil.copytree(path, draft / path.name)
        elif path.exists():
            shutil.copy2(path, draft)
    draft.rename(copy)
    for path in root.glob(f"{database.NAME}*"):
        path.rename(copy / path.name)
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
        if points is not None:
            marks.record(db, key, question, seen, points=points)
        if comment:
            marks.record(db, key, question, seen, comment=comment)


def _upgrade_run(path: Path) -> None:
    """It gives the marks that it gave, until `tp grade` makes it again."""
    run, doubt = read_json(path), ""
    for result in run["results"]:
        if result["error"] == "ModuleNotFoundError":
            doubt = "It imports a module that is not installed here."
        result["doubt"] = doubt if result["error"] else ""
    write_json(path, run | {"timeout": 0})
