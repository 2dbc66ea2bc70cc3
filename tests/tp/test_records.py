"""A mark judges one answer to one question, and no grade moves unannounced."""

import sqlite3
from dataclasses import replace

import nbformat
import pytest
from tp.making import (
    FLAGS,
    answered,
    edit_source,
    entry,
    export,
    feedback,
    find,
    given,
    grade,
    mark,
    tp,
)

from classif_tp.errors import Refusal
from classif_tp.pack import rubric
from classif_tp.pack.folder import SAMPLE, Pack
from classif_tp.pack.source import Source
from classif_tp.pack.wording import Wording
from classif_tp.results import moves
from classif_tp.running import autograde

pytestmark = pytest.mark.usefixtures("quick")
TABLE = r"| Rubric | Points |\n|---|---|\n| Names him | 2 |\n| Says why | 3 |"


@pytest.fixture
def two(pack):
    grade(pack, {entry("Ann", 1): answered(), entry("Bob", 2): answered()})
    return pack


def essays(pack):
    return [row["essay"] for row in export(pack).values()]


def items(pack):
    with (pack := Pack.open(pack)).transaction() as db:
        return rubric.load(db, pack.wording("essay"))


@pytest.mark.parametrize(
    ("most", "how", "marks"),
    [
        (10, "--keep", ["4", "1"]),
        (2.5, "--scale", ["2", "0.5"]),
        (8, "--again", [""] * 2),
    ],
)
def test_marks_wait_for_one_step_when_the_points_change(two, most, how, marks):
    mark(two, "1", "essay", 4, comment="Good.")
    mark(two, "2", "essay", 1)
    edit_source(two, '"points": 5', f'"points": {most}')
    said = tp("papers", two)[1]
    assert f"essay from 4/5 to none (its maximum went from 5 to {most})" in said
    assert "essay waits on 2 papers" in said
    assert {(r["status"], r["grade"]) for r in export(two).values()} == {
        ("needs review", "")
    }
    if most < 4:
        assert "cannot be kept" in tp("settle", two, "essay", "--keep")[0]
    code, said = tp("settle", two, "essay", how)
    assert code == 0 and essays(two) == marks and "waits" not in said
    assert (f"(earlier 4/5) to {marks[0]}/{most}" in said) == bool(marks[0])
    assert ("Good." in feedback(two, 1)) == bool(marks[0])
    assert "No mark of essay waits" in tp("settle", two, "essay", how)[0]


@pytest.mark.parametrize(
    ("old", "new"), [("Why is", "How is"), ("Five for", "All for")]
)
def test_a_statement_or_a_rubric_that_is_put_back_needs_no_step(two, old, new):
    mark(two, "1", "essay", 4)
    edit_source(two, old, new)
    assert essays(two) == ["", ""]
    edit_source(two, new, old)
    assert essays(two) == ["4", ""]


def test_settling_never_confirms_a_mark_for_another_answer(two):
    mark(two, "1", "essay", 4)
    grade(two, {"1.ipynb": answered(essay="Other.")})
    edit_source(two, "Why is", "How is")
    assert tp("settle", two, "essay", "--keep")[0] == 0 and essays(two) == ["", ""]


def test_a_deleted_question_s_mark_never_goes_to_one_that_takes_its_id(two):
    mark(two, "1", "double", 0)
    mark(two, "1", "square", 1.5)
    export(two)
    source = nbformat.read(two / "source.ipynb", 4)
    del source.cells[find(source, "double")]
    source.cells[find(source, "square")].metadata.nbgrader.grade_id = "double"
    nbformat.write(source, two / "source.ipynb")
    said = tp("grade", two, *FLAGS)[1]
    assert "tp settle PACK double --from square" in said
    assert "square from 1.5/3 to none (the question was removed)" in said
    assert [row["double"] for row in export(two).values()] == ["", "3"]
    assert "tp settle" not in tp("settle", two, "double", "--from", "square")[1]
    assert [row["double"] for row in export(two).values()] == ["1.5", "3"]
    assert [c.value for c in given(two, "1", "double").changes][:2] == [0, None]


def test_a_replacement_names_the_question_and_the_old_grade_once(two):
    mark(two, "1", "essay", 4)
    said = grade(two, {"1.ipynb": answered("def double(x):\n    return x + 3")})[1]
    assert (
        "  Ann (1): the grade from 9/10 to 7/10; "
        "double from 2/2 to 0/2 (version 2 counts now).\n"
    ) in said
    assert "Bob" not in said and "moved" not in tp("grade", two, *FLAGS)[1]


def test_the_pack_remembers_its_limit(pack, monkeypatch):
    limits, real = [], autograde.run
    monkeypatch.setattr(autograde, "run", lambda *a: limits.append(a[2]) or real(*a))
    grade(pack, {"1.ipynb": answered()}, "--timeout", 120)
    grade(pack, {"2.ipynb": answered()})
    tp("check", pack)
    assert set(limits) == {120}


@pytest.mark.parametrize(("points", "total"), [(-1.5, "7.5"), (3, "10"), (-20, "0")])
def test_an_adjustment_shows_everywhere(two, points, total):
    mark(two, "1", "essay", 4)
    assert "needs a reason" in tp("papers", two, 1, "--adjust", points)[0]
    said = tp("papers", two, 1, "--adjust", points, "--reason", "=Late")[1]
    assert f"from 9/10 to {total}/10; the adjustment from 0 to {points} (=Late)" in said
    row = export(two)["1"]
    assert [row[c] for c in ("grade", "adjusted by", "adjusted for")] == [
        *(total, str(points), "'=Late")
    ]
    assert "=Late" in feedback(two, 1)
    assert ("cannot go below" in feedback(two, 1)) == (points != -1.5)
    tp("papers", two, 1, "--adjust", 0)
    assert export(two)["1"]["grade"] == "9"


@pytest.fixture
def ticked(two):
    edit_source(two, "Five for naming him.", TABLE)
    names, why = (item.key for item in items(two))
    mark(two, "1", "essay", None, ticks=[names, why])
    mark(two, "2", "essay", 0.5, ticks=[names])
    assert essays(two) == ["5", "2.5"]
    return two


def test_every_paper_follows_an_item(ticked):
    pack, key = Pack.open(ticked), items(ticked)[0].key
    with moves.watching(pack) as moved, pack.transaction(write=True) as db:
        rubric.change(db, pack.wording("essay"), key, points=1)
        slip = rubric.add(db, pack.wording("essay"), "A slip", -2)
        with pytest.raises(Refusal, match="from -5 to 5"):
            rubric.add(db, pack.wording("essay"), "Too much", float("nan"))
    assert moved[1].lines[1] == "essay from 2.5/5 to 1.5/5 (an item's points changed)"
    assert str(moved[0]) in tp("papers", ticked)[1]
    mark(ticked, "2", "essay", None, ticks=[key, slip.key])
    assert essays(ticked) == ["4", "0"]


def test_the_items_are_private_unless_shown(ticked):
    assert "Says why" not in feedback(ticked, 2)
    export(ticked, "--show-rubric")
    export(ticked)
    page = feedback(ticked, 2)
    assert "Not earned</strong> (3) Says why" in page and "(+0.5)" in page
    assert "Because of Bayes" not in page
    export(ticked, "--hide-rubric")
    assert "Says why" not in feedback(ticked, 2)


@pytest.mark.parametrize("rubric_too", [False, True])
def test_ticks_are_scaled_with_their_items(ticked, rubric_too):
    edit_source(ticked, '"points": 5', '"points": 10')
    edit_source(ticked, "Names him", "Names Bayes")
    if rubric_too:
        edit_source(ticked, "| 2 |", "| 4 |")
        edit_source(ticked, "| 3 |", "| 6 |")
    assert tp("settle", ticked, "essay", "--scale")[0] == 0
    assert essays(ticked) == ["10", "5"]
    assert [item.points for item in items(ticked)] == [4, 6]
    assert given(ticked, "2", "essay").ticks == (items(ticked)[0].key,)


def test_the_sample_s_rubrics_are_items_that_add_up():
    source = Source.read(SAMPLE)
    for name, question in source.questions.items():
        if not question.automatic:
            found = rubric.written(Wording.of(source, name))
            assert len(found) > 1 and sum(i.points for i in found) == question.points


@pytest.mark.parametrize(
    ("scheme", "points"),
    [
        ("| Barème | Points |\n|-|-|\n| $|x|$ | 0,5 |\n| **Total** | 0,5 |", [0.5]),
        ("- 1 point: a\n- b (2 points)\n* c: 1.5", [1, 2, 1.5]),
        ("- A slip: -1", [5, -1]),
        ("Five for naming him.", [5]),
    ],
)
def test_a_teacher_s_own_rubric(pack, scheme, points):
    wording = replace(Pack.open(pack).wording("essay"), scheme=scheme)
    assert [item.points for item in rubric.written(wording)] == points


def test_sqlite_is_given_a_path_since_it_refuses_a_server_s_uri(pack, monkeypatch):
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect("file://server/share/pack.db", uri=True)
    monkeypatch.setattr(type(pack), "as_uri", lambda _: "file://server/share/pack.db")
    assert tp("papers", pack)[0] == 0
