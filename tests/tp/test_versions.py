"""Every version is kept, and none takes another's place without a word."""

import pytest
from tp.making import answered, entry, export, feedback, given, grade, mark, tp

pytestmark = pytest.mark.usefixtures("quick")
ANN, PDF = entry("Ann Lee", 105), entry("Ann Lee", 105, "proof.pdf")
FIRST, SECOND = answered(essay="First."), answered(essay="Second.")


def essay(pack):
    export(pack)
    return [word for word in ("First.", "Second.") if word in feedback(pack, 105)]


@pytest.fixture
def replaced(pack):
    grade(pack, {ANN: FIRST})
    said = grade(pack, {"105.ipynb": SECOND})[1]
    assert "Ann Lee (105): version 2, from moodle.zip, replaces version 1." in said
    return pack


def test_a_replacement_keeps_the_name(replaced):
    assert export(replaced)["105"]["name"] == "Ann Lee"


@pytest.mark.parametrize(
    "again",
    [
        {ANN: FIRST},
        {entry("Ann Lee", 105, "renamed.ipynb"): FIRST},
        {ANN: FIRST | {"metadata": {"saved": "again"}}},
        {ANN: FIRST, PDF: b"%PDF"},
    ],
    ids=["same", "renamed", "saved again", "with a PDF"],
)
def test_a_notebook_seen_before_never_displaces_a_newer_one(replaced, again):
    assert "seen before. To count it: tp papers PACK 105" in grade(replaced, again)[1]
    assert essay(replaced) == ["Second."]


def test_the_teacher_can_go_back_or_withdraw(replaced):
    assert "version 1 (counts)" in tp("papers", replaced, 105, "--use", 1)[1]
    assert tp("grade", replaced, "--no-sandbox")[0] == 0
    assert essay(replaced) == ["First."]
    mark(replaced, "105", "essay", 4)
    tp("papers", replaced, 105, "--withdraw")
    said = grade(replaced, {ANN: FIRST, entry("Kim", 1): FIRST})[1]
    assert "stays withdrawn" in said and "Kim (1) is new." in said
    assert list(export(replaced)) == ["1"]
    tp("papers", replaced, 105, "--use", 1)
    assert export(replaced)["105"]["grade"] == "9"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("105 --use 3", "no version 3"), ("9", "No paper"), ("--withdraw", "paper's key")],
)
def test_a_wrong_choice_is_refused(replaced, arguments, cause):
    assert cause in tp("papers", replaced, *arguments.split())[0]
    assert essay(replaced) == ["Second."]


def test_a_replacement_among_moodle_s_files_counts(pack):
    grade(pack, {"105.ipynb": SECOND, ANN: FIRST})
    assert essay(pack) == ["Second."]


def test_a_name_revealed_or_changed_keeps_its_marks(pack):
    grade(pack, {entry("Participant", 105): FIRST})
    mark(pack, "105", "essay", 4)
    for name in ("Ann Lee", "Ann Smith"):
        assert f"is named {name}" in grade(pack, {entry(name, 105): FIRST})[1]
        assert [(r["name"], r["grade"]) for r in export(pack).values()] == [(name, "9")]


def test_a_number_that_two_papers_share_replaces_neither(pack):
    grade(pack, {ANN: FIRST})
    assert "kept apart" in grade(pack, {entry("Team A", 105): SECOND})[1]
    assert "Left out 105" in grade(pack, {"105.ipynb": answered()})[1]
    assert "version 2" not in tp("papers", pack)[1]


def test_a_mark_waits_when_the_file_beside_the_answer_changes(pack):
    grade(pack, {ANN: FIRST, PDF: b"%PDF one"})
    mark(pack, "105", "essay", 4, comment="About the first proof.")
    grade(pack, {ANN: FIRST, PDF: b"%PDF two"})
    assert export(pack)["105"]["grade"] == ""
    assert "first proof" not in feedback(pack, 105)
    mark(pack, "105", "essay", 2)
    log = [(c.value, c.version) for c in given(pack, "105", "essay").changes]
    assert log == [(4, 1), ("About the first proof.", 1), (2, 2)]
