"""Copied answers are listed, honest ones are not, and no mark moves."""

import re

import pytest
from tp.making import DOUBLE, answered, entry, export, grade
from tp.sample_answers import RIGHT

from classif_tp.pack.folder import SAMPLE
from classif_tp.pack.source import Source
from classif_tp.results.similarity import Work, alike, runs, solution_of
from classif_tp.running.rebuild import Block

SOURCE = Source.read(SAMPLE)
PUBLIC = solution_of("public", SOURCE)
MODEL = {slot: blocks[0].source for slot, blocks in PUBLIC.answers.items()}
OTHER = {f"{question}-answer": code for question, code in RIGHT.items()}
ESSAY = (
    "Whatever the rule, its risk at a point depends on the label only through the "
    "chance of each class there, so that two laws which agree on this chance and on "
    "the inputs cannot be told apart by any loss, and nothing else is worth estimating."
)


def work(name, answers, kind="code"):
    blocks = {
        slot: [Block("answer", kind, text, slot)] for slot, text in answers.items()
    }
    return Work(name, blocks)


def names(*papers, public=()):
    pairs = alike(SOURCE, list(papers), list(public))
    return [(pair.first.name, pair.second.name) for pair in pairs]


def disguised(code):
    """Other names, comments and spacing."""
    code = re.sub(r"\b(design|signs|margins|weights|step|theta)\b", r"my_\1_2", code)
    code = re.sub(r"#.*", "# my own idea", code)
    return code.replace(" = ", "=").replace("\n", "\n\n")


def test_names_comments_and_layout_do_not_change_the_runs():
    code = MODEL["q4-answer"]
    assert runs("code", disguised(code)) == runs("code", code)
    assert runs("code", code.replace("solve", "lstsq")) != runs("code", code)


def test_a_disguised_copy_is_listed_and_the_others_are_not():
    first = work("A", {"q4-answer": MODEL["q4-answer"]})
    copy = work("B", {"q4-answer": disguised(MODEL["q4-answer"])})
    assert names(first, work("C", OTHER), copy) == [("A", "B")]


def test_the_public_solution_is_found_under_any_question():
    pasted = work("A", {"q1-answer": disguised(MODEL["q4-answer"])})
    (pair,) = alike(SOURCE, [pasted, work("C", OTHER)], [PUBLIC])
    assert (pair.first, pair.second) == (pasted, PUBLIC)
    assert pair.slots == [("q1-answer", "q4-answer")]


def test_a_whole_class_that_pastes_the_public_solution_is_listed():
    papers = [work(name, {"q4-answer": MODEL["q4-answer"]}) for name in "ABCDE"]
    assert names(*papers, public=[PUBLIC]) == [(name, "public") for name in "ABCDE"]


def test_short_answers_and_the_given_code_count_for_nothing():
    given = {cell.grade_id: cell.source for cell in SOURCE.cells if cell.kind == "code"}
    short = given | {"q1-answer": MODEL["q1-answer"]}
    assert names(work("A", short), work("B", short), public=[PUBLIC]) == []
    assert names(work("A", {}), work("B", {})) == names() == []


def test_prose_is_compared_without_case_accents_or_formulas():
    first = work("A", {"q12": ESSAY}, "markdown")
    copy = work("B", {"q12": ESSAY.upper().replace("E", "É")}, "markdown")
    formula = {"q9": "$$" + ESSAY + "$$"}
    proofs = [work(name, formula, "markdown") for name in "CD"]
    assert names(first, copy, *proofs) == [("A", "B")]


@pytest.mark.usefixtures("quick")
def test_the_summary_shows_a_pair_as_text_and_changes_no_mark(pack):
    essay = ESSAY + " <script>alert(1)</script>"
    papers = {
        entry("Ann", 1): answered(essay=essay),
        entry("Bob", 2): answered(essay=essay),
        entry("Cy", 3): answered(double=DOUBLE + " + 0"),
    }
    assert grade(pack, papers)[0] == 0
    rows = export(pack)
    assert {(row["status"], row["auto_points"]) for row in rows.values()} == {
        ("graded", "5")
    }
    page = (pack.parent / "out" / "summary.html").read_text("utf-8")
    (pair,) = re.findall(r'<details class="pair">.*?</details>', page, re.S)
    assert "Ann" in pair and "Bob" in pair and "Cy" not in pair
    assert pair.count("nothing else is worth estimating") == 2
    assert "<script>alert" not in page
    for feedback in (pack.parent / "out" / "feedback").rglob("*.html"):
        assert "alike" not in feedback.read_text("utf-8")
