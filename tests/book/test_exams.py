"""The mock exams add up, say the same in both languages, and follow their sources."""

import re

import nbformat
import pytest

from classif_tp.language.typography import typeset
from exams import EXAMS, SOURCES, make_pages

PAPERS = [(source.stem, language) for source in SOURCES for language in ("en", "fr")]


def text(name):
    cells = nbformat.read(EXAMS / f"{name}.ipynb", 4).cells
    return "\n\n".join(cell.source for cell in cells)


def numbers(pattern, where):
    return [float(n.replace(",", ".")) for n in re.findall(pattern, where, re.M)]


def test_the_stored_pages_are_those_that_the_sources_give():
    pages = {name: page for path in SOURCES for name, page in make_pages(path).items()}
    assert len(pages) == 8
    assert pages == {
        path.name: nbformat.read(path, 4) for path in EXAMS.glob("*.ipynb")
    }


@pytest.mark.parametrize(("paper", "language"), PAPERS)
def test_a_paper_leaves_time_to_reread_has_20_points_and_no_solution(paper, language):
    questions = text(f"{paper}-{language}")
    assert sum(numbers(r"^\*(\d) points, ", questions)) == 20
    assert sum(numbers(r"(\d+) minutes\.\*$", questions)) == 120
    assert re.search("Two and a half hours|2 h 30", questions)
    assert "Solution" not in questions and "**[" not in questions


@pytest.mark.parametrize(("paper", "language"), PAPERS)
def test_the_steps_add_up_to_each_question_and_the_questions_to_each_exercise(
    paper, language
):
    for exercise in text(f"{paper}-solutions-{language}").split("\n## ")[1:]:
        questions, solution = exercise.split("### Solution")
        points = numbers(r"\*\(([\d.,]+) points?\)\*", questions)
        answers = re.split(r"^\d\. ", solution, flags=re.M)[1:]
        assert [sum(numbers(r"\*\*\[([\d.,]+)\]", a)) for a in answers] == points
        assert [sum(points)] == numbers(r"^\*(\d) points, ", questions)


@pytest.mark.parametrize("paper", [source.stem for source in SOURCES])
def test_both_languages_hold_the_same_equations(paper):
    def equations(language):
        found = re.findall(r"\$+([^$]+)\$+", text(f"{paper}-solutions-{language}"))
        plain = (re.sub(r"\\mathrm\{\w+\}", "", f).replace("{,}", ".") for f in found)
        return {f for f in plain if len(f) > 12}

    assert equations("en") == equations("fr") != set()


def test_french_has_decimal_commas_but_not_in_code():
    assert typeset("0.5 et $0.5$ : `0.5`", "fr") == "0,5 et $0{,}5$\u00a0: `0.5`"
