import csv
import errno
import itertools
import os
import zipfile

import pytest
from tp.making import ENGLISH, FRENCH, export, feedback, mark, saved, tp

from classif_tp import spreadsheet
from classif_tp.errors import Refusal
from classif_tp.moodle.worksheet import read_worksheet
from classif_tp.pack.folder import Pack
from classif_tp.pages.render import render
from classif_tp.results.papers import load_papers

COMMENT = "double: 2/2, square: 3/3, essay: 3.5/5"


def table(french=False):
    maximum = "20,00" if french else "20.00"
    return [
        (FRENCH if french else ENGLISH).split(","),
        ["Participant 1", "Zoé D’Été", "Remis; à l'heure", "", maximum, ""],
        ["Participant2", "=1+1 <i>", 'Said "hi",\nleft', "", maximum, ""],
        ["Participant 3", "김민준", "-", "", maximum, ""],
        ["Participant 4", "Noël", "", "12", maximum, "Excused"],
    ]


def filled(pack, content):
    (pack.parent / "in.csv").write_bytes(content)
    grades = export(pack, "--worksheet", pack.parent / "in.csv")
    return grades, (pack.parent / "out" / "worksheet.csv").read_bytes()


@pytest.fixture
def marked(graded):
    mark(graded, "1", "essay", 3.5, comment="Say <why>.")
    return graded


@pytest.mark.parametrize(("french", "grade"), [(False, "17.00"), (True, "17,00")])
def test_only_complete_grades_and_their_comments_are_filled(marked, french, grade):
    grades, written = filled(marked, saved(table(french)))
    expected = table(french)
    expected[1][3], expected[1][5] = grade, COMMENT
    assert written == saved(expected[:2])
    assert [(row["status"], row["grade"]) for row in grades.values()] == [
        ("graded", "8.5"),
        ("graded", ""),
        ("unreadable", ""),
        ("absent", ""),
    ]
    assert list(grades["1"]) == [
        *("participant", "name", "status", "auto_points", "auto_max", "grade"),
        *("double", "square", "essay"),
    ]


SAVERS = {
    "semicolons": lambda rows: saved(rows, delimiter=";"),
    "Windows": lambda rows: saved(rows, "cp1252", delimiter=";"),
    "Unicode text": lambda rows: saved(rows, "utf-16", delimiter="\t"),
    "no BOM": lambda rows: saved(rows, "utf-8", lineterminator="\n"),
    "all quoted": lambda rows: saved(rows, quoting=csv.QUOTE_ALL, delimiter=";"),
    "sep line": lambda rows: b"sep=;\r\n" + saved(rows, "utf-8", delimiter=";"),
    "title": lambda rows: saved([["Notes, TP 1", ""], [], *rows]),
    "empty rows": lambda rows: saved([*rows[:2], [""] * 6, *rows[2:], []]),
    "margins": lambda rows: saved([["", *row, "", ""] for row in rows]),
}


@pytest.mark.parametrize("french", [False, True])
@pytest.mark.parametrize("saver", SAVERS)
def test_a_spreadsheet_s_copy_reads_like_moodle_s_own(tmp_path, saver, french):
    del (lines := table(french))[3]  # Windows-1252 has no Hangul.
    (tmp_path / "moodle.csv").write_bytes(saved(lines))
    (tmp_path / "copy.csv").write_bytes(SAVERS[saver](lines))
    header, rows = read_worksheet(tmp_path / "copy.csv")
    assert (header, rows) == read_worksheet(tmp_path / "moodle.csv")
    assert [header, *(row.cells for row in rows)] == lines


@pytest.mark.parametrize("maximum", ["100", "100,00", "100.000", "1.000E+02"])
def test_columns_are_found_in_any_case_and_order_and_scaled(marked, maximum):
    rows = [["MAXIMUM GRADE", "grade ", "identifier"], [maximum, "", "participant 1"]]
    written = filled(marked, saved(rows))[1]
    assert written == saved([rows[0], [maximum, "85.00", "participant 1"]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "'Identifier' or 'Identifiant'"),
        (ENGLISH, "lists no student"),
        ("PK\x03\x04\0\0", "saved as CSV"),
        ("Identifier,Grade\nParticipant 1,", "no column 'Maximum Grade'"),
        (f"{ENGLISH},Grade", "two columns called 'Grade'"),
        (f"{ENGLISH}\nZoé,,,,20,", "line 2, the identifier 'Zoé'"),
        (f'{ENGLISH}\nParticipant 1,,,,"1,000",', "line 2, the maximum grade '1,000'"),
        (f"{ENGLISH}\nParticipant 1,,,,0,", "maximum grade '0'"),
        (f"{ENGLISH}\nParticipant 1,,,,20,00,Good", "7 cells under 6"),
        (f"{ENGLISH}\n1,,,,20,\n1,,,,20,", "line 3, participant 1 appears twice"),
        (f"{ENGLISH}\nParticipant 77,,,,20,", "is it the right worksheet"),
    ],
)
def test_a_faulty_worksheet_is_explained_and_nothing_is_written(graded, text, cause):
    (path := graded / "in.csv").write_text(text, encoding="utf-8")
    assert cause in tp("export", graded, "--out", graded / "o", "--worksheet", path)[0]
    assert not (graded / "o").exists()


def test_a_worksheet_past_the_limit_is_refused(tmp_path):
    (tmp_path / "in.csv").write_bytes(bytes(spreadsheet.MAX_BYTES + 1))
    with pytest.raises(Refusal, match="limit of 10 MB"):
        read_worksheet(tmp_path / "in.csv")


def test_the_worksheet_that_was_given_is_never_overwritten(graded):
    (path := graded / "worksheet.csv").write_bytes(saved(table()))
    assert "overwrite" in tp("export", graded, "--out", graded, "--worksheet", path)[0]


def test_a_name_that_looks_like_a_formula_stays_text(marked):
    assert export(marked)["2"]["name"] == "'=1+1 <i>"
    mark(marked, "2", "essay", 1)
    assert b"Participant2,'=1+1 <i>," in filled(marked, saved(table()))[1]


def test_only_finished_feedback_is_zipped_and_as_moodle_names_it(marked):
    export(marked)
    with zipfile.ZipFile(marked.parent / "out" / "feedback.zip") as archive:
        parts = [name.split("_", 4)[1:] for name in archive.namelist()]
    assert parts == [["1", "assignsubmission", "file", "feedback.html"]]
    assert "8.5 / 10" in feedback(marked, 1) and "Say &lt;why&gt;." in feedback(
        marked, 1
    )


def test_a_student_s_html_is_text_even_without_the_page_s_policy(graded):
    pack = Pack.open(graded)
    paper = load_papers(pack)[1]
    page = render("feedback.html", source=pack.source, paper=paper, to="<i>")
    assert "&lt;script&gt;" in page and "<msup>" in page
    for live in ["<script", "<img src=x", "<i>", 'href="javascript']:
        assert live not in page


def test_a_hint_goes_with_the_mark_that_the_teacher_replaced(graded):
    export(graded)
    assert "The cell raised NameError." in feedback(graded, 2)
    mark(graded, "2", "square", 2.5)
    export(graded)
    assert "raised NameError" not in feedback(graded, 2)


def test_a_mark_is_exported_as_it_was_given(graded):
    mark(graded, "1", "essay", 0.625)
    row = export(graded)["1"]
    assert (row["essay"], row["grade"]) == ("0.625", "5.625")


def contents(folder):
    return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_a_failed_export_changes_nothing_wherever_it_fails(marked, monkeypatch, call):
    filled(marked, saved(table()))
    out, real = marked.parent / "out", getattr(os, call)
    (out / "mine.txt").write_text("The teacher's own file.")
    before = contents(out)
    mark(marked, "1", "essay", 5)
    command = ["export", marked, "--out", out, "--worksheet", marked.parent / "in.csv"]
    for failing in itertools.count():
        left = itertools.count(failing, -1)

        def full_disk(*arguments, left=left):
            if next(left) == 0:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments)

        monkeypatch.setattr(os, call, full_disk)
        if (message := tp(*command)[0]) == 0:
            break
        assert "No space left" in message and contents(out) == before
    assert failing == 7 and contents(out).keys() == before.keys()
    assert b"20.00,20.00" in (out / "worksheet.csv").read_bytes()
