"""Stored packs, made by the release of their format. They are never regenerated."""

import csv
import itertools
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from tp.making import (
    FLAGS,
    answered,
    edit_source,
    entry,
    export,
    feedback,
    given,
    grade,
    killed,
    saved,
    tp,
)

from classif_tp.pack.folder import Pack

pytestmark = pytest.mark.usefixtures("quick")


def unpacked(name, folder):
    shutil.unpack_archive(Path(__file__).with_name(name), folder)
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def marks_of(rows):
    """Format 1 exported two decimals."""
    columns = ["grade", "double", "square", "essay"]
    return [
        [row["status"], *(row[c] and round(float(row[c]), 2) for c in columns)]
        for row in rows
    ]


@pytest.fixture
def teams(tmp_path):
    """Team A (7) and Team E (10) were replaced, and 11 withdrawn. Team C sent a PDF.

    Beside the pack are Moodle's first.zip, and the grades.csv that format 1 gave.
    """
    return unpacked("format-1-teams.zip", tmp_path) / "pack"


def as_before(pack):
    with (pack.parent / "grades.csv").open(encoding="utf-8") as file:
        return marks_of(export(pack).values()) == marks_of(csv.DictReader(file))


def test_a_pack_of_format_1_opens(tmp_path):
    pack = unpacked("format-1.zip", tmp_path / "pack")
    before = contents(pack)
    assert grade(pack, {entry("Late", 2): answered()})[0] == 0
    row = export(pack)["1"]
    assert (row["name"], row["auto_points"], row["grade"]) == ("Zoé", "5", "8.5")
    assert given(pack, "1", "essay").comment == "Say why."
    assert contents(pack / "format-1") == before


def test_the_upgrade_changes_no_grade_and_keeps_every_mark(teams):
    assert as_before(teams)
    kept = {key: given(teams, key, "essay") for key in ("7", "9", "10", "11", "31")}
    assert [(one.points, one.comment) for one in kept.values()] == [
        (4, "Bien vu, Zoé."),
        (None, "Only a comment"),
        (5, "Old"),
        (2, ""),
        (0.625, ""),
    ]


def test_moodle_s_zip_restores_names_and_files_but_no_old_notebook(teams):
    code, printed = tp("grade", teams, teams.parent / "first.zip", *FLAGS)
    assert code == 0 and "Kept 7's earlier notebook" in printed
    groups = ["Team A", "A & B", "Team C", "Default group"]
    rows = [
        [n, group, "", "10"] for n, group in zip([31, 7, 9, 8], groups, strict=True)
    ]
    (path := teams.parent / "in.csv").write_bytes(
        saved([["Identifier", "Group", "Grade", "Maximum Grade"], *rows])
    )
    grades = [row["grade"] for row in export(teams, "--worksheet", path).values()]
    assert grades[:4] == ["9", "4.625", "4", "8"]
    assert "tp.pdf" in tp("papers", teams, 8)[1]


def test_an_upgrade_killed_at_any_step_loses_nothing(teams):
    for step in itertools.count(1, 9):
        pack = unpacked("format-1-teams.zip", teams.parent / str(step)) / "pack"
        before = contents(pack / "submissions")
        if not killed(step, lambda pack=pack: Pack.open(pack)):
            break
        assert as_before(pack)
        assert contents(pack / "format-1" / "submissions") == before
    assert step > 50


def test_a_damaged_pack_of_format_1_is_left_as_it_was(teams):
    (teams / "gradebook.db").write_text("Not a database at all.")
    before = contents(teams)
    assert "gradebook.db cannot be used" in tp("papers", teams)[0]
    assert contents(teams).items() - before.items() == {(Path(".lock"), b"")}


def test_a_pack_of_format_2_opens(tmp_path):
    pack = unpacked("format-2.zip", tmp_path / "pack")
    listed = tp("papers", pack)[1]
    for words in ["for the group A & B", "version 2 (counts)", "withdrawn", "a.pdf"]:
        assert words in listed
    assert tp("grade", pack, *FLAGS)[0] == 0
    rows = [(row["name"], row["grade"]) for row in export(pack).values()]
    assert rows == [("Zoé", ""), ("A amp; B", "5.625")]
    log = [(c.field, c.value, c.version) for c in given(pack, "31", "essay").changes]
    assert log == [("points", 1, 1), ("points", 0.625, 1), ("comment", "Say why.", 1)]


def rows_of(pack):
    with closing(sqlite3.connect(pack / "pack.db")) as db:
        columns = "id, paper, question, field, value, version, time"
        tables = ["papers", "versions", "files", "choices"]
        queries = [f"{columns} FROM marks", *(f"* FROM {name}" for name in tables)]
        return [db.execute(f"SELECT {query}").fetchall() for query in queries]


def test_format_2_keeps_every_row_and_its_limit_wherever_it_is_killed(tmp_path):
    for step in itertools.count(1, 3):
        pack = unpacked("format-2.zip", tmp_path / str(step))
        (pack / "runs").mkdir()
        (pack / "runs" / "31.json").write_text('{"timeout": 120}')
        before, rows = contents(pack), rows_of(pack)
        died = killed(step, lambda pack=pack: Pack.open(pack))
        assert Pack.open(pack).timeout == 120 and rows_of(pack) == rows
        assert contents(pack / "format-2") == before
        if not died:
            break
    assert step > 20
    edit_source(pack, '"points": 5', '"points": 10')
    assert "essay waits" in tp("papers", pack)[1]


def test_a_pack_of_format_3_opens(tmp_path):
    pack = unpacked("format-3.zip", tmp_path / "pack")
    code, said = tp("grade", pack, *FLAGS)
    assert code == 0 and "moved" not in said and Pack.open(pack).timeout == 45
    rows = [(r["essay"], r["adjusted for"], r["grade"]) for r in export(pack).values()]
    assert rows == [("1.75", "", "6.75"), ("4", "Late", "7"), ("", "", "")]
    assert "A slip" in feedback(pack, 1) and "Say why." in feedback(pack, 1)
