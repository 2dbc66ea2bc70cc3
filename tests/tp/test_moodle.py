"""Our files, taken through a stand-in for Moodle; and matches that are in doubt."""

import pytest
from tp.making import answered, entry, export, grade, mark, saved, tp
from tp.moodle import Moodle

from classif_tp.moodle.upload import BOX
from classif_tp.pack.folder import Pack
from classif_tp.results.papers import load_papers

pytestmark = pytest.mark.usefixtures("quick")
STUDENTS = {7: "Zoé D'Été", 29: "김민준", 30: "Kim", 31: "Kim", 32: "A_B", 33: "Ann"}
# Each group's number is also that of a student in another group.
TEAMS = {31: ("A & B", [29, 30]), 7: ("L'équipe_2", [31]), 29: ("Late", [33])}


def hand_in(pack, moodle, marks):
    """These students hand in, and the essay of each gets the mark."""
    files = {moodle.path(s): answered(essay=f"Essay {s}.") for s in marks}
    assert grade(pack, files)[0] == 0
    for paper in load_papers(Pack.open(pack)):
        student = int(paper.cells[-1][0].source[6:-1])
        mark(pack, paper.submission.key, "essay", marks[student])


def exported(pack, worksheet):
    (path := pack.parent / "in.csv").write_bytes(worksheet)
    code, printed = tp(
        "export", pack, "--out", pack.parent / "out", "--worksheet", path
    )
    assert code == 0
    return printed


def upload(pack, moodle, ticked=True):
    moodle.upload_worksheet(pack.parent / "out" / "worksheet.csv", ticked)
    moodle.upload_feedback(pack.parent / "out" / "feedback.zip")


@pytest.mark.parametrize("french", [False, True])
@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("teams", [None, TEAMS], ids=["individuals", "teams"])
def test_everyone_gets_their_own_grade_and_feedback(pack, teams, blind, french):
    moodle = Moodle(STUDENTS, teams, blind, french)
    hand_in(pack, moodle, {7: 1, 30: 2.25, 31: 3})
    printed = exported(pack, moodle.worksheet())
    upload(pack, moodle)
    grades, authors = {7: 12, 30: 14.5, 31: 16}, {7: 7, 30: 30, 31: 31}
    if teams:
        grades, authors = grades | {29: 14.5, 32: 12}, {29: 30, 30: 30, 31: 31}
    assert moodle.grades == grades and moodle.feedback.keys() == authors.keys()
    assert all(f"Essay {n}." in moodle.feedback[s] for s, n in authors.items())
    assert ("send it by hand" in printed) == bool(teams)


def test_a_second_upload_needs_the_box_and_a_fresh_worksheet(pack):
    moodle = Moodle(STUDENTS, french=True)
    hand_in(pack, moodle, {7: 1, 30: 2, 33: 3})
    assert "afresh" not in exported(pack, first := moodle.worksheet())
    upload(pack, moodle)
    mark(pack, "7", "essay", 5)
    mark(pack, "30", "essay", None)
    for question in ("double", "square", "essay"):
        mark(pack, "33", question, 0)
    assert "download the worksheet afresh" in exported(pack, first)
    said = exported(pack, moodle.worksheet())
    assert BOX in said and said.endswith(
        "Look at:\n  Kim (30): Moodle keeps its grade of 14,00, but the paper is not "
        "fully marked.\n"
    )
    upload(pack, moodle, ticked=False)
    assert moodle.grades == {7: 12, 30: 14, 33: 16}
    upload(pack, moodle, ticked=True)
    assert moodle.grades == {7: 20, 30: 14, 33: 0}


def test_a_team_s_replacement_goes_to_the_team(pack):
    moodle = Moodle(STUDENTS, TEAMS)
    hand_in(pack, moodle, {31: 1})
    assert "Léquipe 2 (7): version 2" in grade(pack, {"7.ipynb": answered()})[1]
    mark(pack, "7", "essay", 4)
    exported(pack, moodle.worksheet())
    upload(pack, moodle)
    assert moodle.grades == {31: 18}
    # The worksheet has shown that this is a team, so its name will do too.
    renamed = {"L'équipe_2.ipynb": answered(essay="Third.")}
    assert "Léquipe 2 (7): version 3" in grade(pack, renamed)[1]


def owners(pack, files, groups):
    """The automatic points that participants 1, 2… get, and what export says."""
    assert grade(pack, files)[0] == 0
    rows = [[f"Participant {n}", f"S{n}", g, "", "20"] for n, g in enumerate(groups, 1)]
    header = ["Identifier", "Full name", "Group", "Grade", "Maximum Grade"]
    printed = exported(pack, saved([header, *rows]))
    lines = list(export(pack, "--worksheet", pack.parent / "in.csv").values())
    return [line["auto_points"] or line["status"] for line in lines], printed


GOOD, POOR = answered(), answered(double="def double(x):\n    return x + 3")
DOUBT, ABSENT = "needs review", "absent"
# The zip, each participant's group, and the lines of grades.csv.
MATCHES = {
    "a team that is not listed": (
        {entry("A", 9): GOOD, entry("Old name", 1): POOR},
        "A B",
        ["5", DOUBT, DOUBT],
    ),
    "no team is listed": ({entry("Old name", 1): GOOD}, "A B", [DOUBT] * 3),
    "a bare number": (
        {entry("A", 9): GOOD, "2.ipynb": POOR},
        "A B",
        ["5", DOUBT, DOUBT],
    ),
    "groups spelt alike": (
        {entry("AB", 3): GOOD},
        "A/B AB C",
        [DOUBT, DOUBT, ABSENT, DOUBT],
    ),
    "one name twice": ({entry("A", 1): GOOD, entry("A", 2): POOR}, "A A", [DOUBT] * 4),
    "a copy for each member": (
        {entry("A", 1): GOOD, entry("A", 2): GOOD},
        "A A",
        ["5"] * 2,
    ),
    "a team and a student": (
        {entry("A", 2): GOOD, entry("S2", 2): POOR},
        "A B",
        ["5", "3"],
    ),
    "individuals in groups": (
        {entry("S1", 1): GOOD, "2.ipynb": POOR},
        "A A",
        ["5", "3"],
    ),
    "a late team": ({entry("A", 2): GOOD, "B.ipynb": POOR}, "A B B", ["5", "3", "3"]),
}


@pytest.mark.parametrize("name", MATCHES)
def test_a_match_in_doubt_gives_no_mark(pack, name):
    files, groups, expected = MATCHES[name]
    points, printed = owners(pack, files, groups.split())
    assert points == expected
    assert ("No mark was given" in printed) == (DOUBT in expected)


def test_the_teacher_can_say_whose_it_is(pack):
    files = MATCHES["a team that is not listed"][0]
    assert "tp papers PACK 1 --team NAME" in owners(pack, files, "AB")[1]
    assert tp("papers", pack, 1, "--team", "B")[0] == 0
    assert owners(pack, files, "AB")[0] == ["5", "3"]


def test_a_known_team_s_number_never_finds_a_student(pack):
    files = {entry("B", 1): GOOD}
    assert owners(pack, files, ["A", "B"])[0] == [ABSENT, "5"]
    assert owners(pack, files, ["", ""])[0] == [DOUBT] * 3
