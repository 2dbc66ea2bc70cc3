"""What holds for every sheet. Select one by its number: `-k 05`."""

import re
from collections.abc import Mapping
from fractions import Fraction

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

from book.sheet_marks import FENCED, tags, without_solutions
from classif.practice import Checker, Function, Property, Value
from sheets import SOLUTIONS, make_sheet

# A sheet that has lost its solution is listed too, and fails.
NAMES = sorted(
    {p.stem for d in (SOLUTIONS, SOLUTIONS.parent) for p in d.glob("[0-9]*.ipynb")}
)
REFERENCES = {"prf:ref", "eq", "numref", "ref", "cite", "cite:t", "cite:p"}
pytestmark = pytest.mark.parametrize("name", NAMES)


def solution(name):
    return nbformat.read(SOLUTIONS / f"{name}.ipynb", as_version=4)


def sheet(name):
    return nbformat.read(SOLUTIONS.parent / f"{name}.ipynb", as_version=4)


def prose(notebook):
    return "\n\n".join(c.source for c in notebook.cells if c.cell_type == "markdown")


@pytest.fixture
def run(monkeypatch):
    """Runs cells in this process, and returns their `check`."""
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))

    def run_cells(cells):
        names = {"__name__": "__main__"}
        with plt.rc_context():
            for cell in cells:
                if cell.cell_type == "code":
                    exec(cell.source, names)
        return names["check"]

    return run_cells


def test_sheet_is_not_stale(name):
    fresh = make_sheet(SOLUTIONS / f"{name}.ipynb")
    assert sheet(name) == fresh, "Run python tools/sheets.py"


@pytest.mark.filterwarnings("error")
def test_untouched_sheet_runs_and_nothing_is_attempted(name, run):
    check = run(sheet(name).cells)
    assert check.statuses == dict.fromkeys(check.questions, "not attempted")


def test_sheet_with_the_answers_filled_in_is_right(name, run):
    check = run(without_solutions(solution(name).cells))
    assert check.statuses == dict.fromkeys(check.questions, "right")


def test_every_check_rejects_its_mistakes(name):
    for label, question in Checker(int(name[:2])).questions.items():
        mistakes = question.mistakes
        assert mistakes, f"{label} lists no mistake"
        hinted = isinstance(mistakes, Mapping)
        for hint, mistake in (
            mistakes.items() if hinted else [("", m) for m in mistakes]
        ):
            status, said = question.judge(mistake)
            assert status == "wrong" and said and hint in said, (label, hint, said)


def in_form(value, vector, number):
    if isinstance(value, tuple):
        return [in_form(part, vector, number) for part in value]
    if np.ndim(value):
        return vector([in_form(part, list, number) for part in value])
    return value if isinstance(value, str) or np.isinf(value) else number(float(value))


@pytest.mark.parametrize("form", [(tuple, Fraction), (pd.Series, np.float64)])
def test_every_check_accepts_a_right_answer_in_another_form(name, form):
    for label, question in Checker(int(name[:2])).questions.items():
        if isinstance(question, Value):
            answer = in_form(question.expected, *form)
        elif isinstance(question, Function):

            def answer(*case, reference=question.reference):
                return in_form(reference(*case), *form)

        else:
            continue
        assert question.judge(answer) == ("right", ""), label


def test_every_check_has_a_hint_for_an_unforeseen_mistake(name):
    questions = Checker(int(name[:2])).questions
    hintless = [
        label
        for label, question in questions.items()
        if not isinstance(question, Property) and not question.hint
    ]
    assert hintless == []


def test_six_exercises_of_three_kinds_fill_the_class(name):
    exercises = re.split(r"^## Exercise ", prose(solution(name)), flags=re.M)[1:]
    assert len(exercises) >= 6
    kinds, minutes = set(), [0]
    for number, text in enumerate(exercises, start=1):
        head = re.match(rf"{number}: .+\n\n\*([\w, ]+), (\d+) minutes\.\*\n", text)
        assert head, f"Exercise {number}"
        kinds |= set(re.findall(r"\w+", head[1].lower())) - {"and"}
        minutes.append(minutes[-1] + int(head[2]))
    assert kinds == {"prove", "code", "interpret"}
    # A teacher may add exercises after those, for homework.
    assert any(65 <= total <= 85 for total in minutes[6:])


def test_an_exercise_to_prove_or_interpret_has_a_cell_to_write_in(name):
    for cell in solution(name).cells:
        if head := re.match(r"## .*\n\n\*(.*) minutes", cell.source):
            asks = bool(re.search("prove|interpret", head[1], re.I))
            assert ("written" in tags(cell)) == asks, head[0]


def test_pages_have_one_title_and_no_myst_but_references(name):
    for text in prose(sheet(name)), prose(solution(name)):
        # A label would be defined twice: in the sheet and in its solution.
        assert not re.search(r"^(:::|```\{|\(.+\)=$)|\$\$ *\(", text, re.M)
        assert set(re.findall(r"\{([\w:]+)\}`", text)) <= REFERENCES
        levels = [len(h) for h in re.findall(r"^(#+) ", FENCED.sub("", text), re.M)]
        assert levels[0] == 1 and levels.count(1) == 1
        assert all(b <= a + 1 for a, b in zip(levels, levels[1:], strict=False))


def test_pages_link_to_the_chapter_and_to_each_other(name):
    for link in f"../chapters/{name}", f"solutions/{name}":
        assert f"]({link}.ipynb)" in prose(sheet(name))
    for link in f"../../chapters/{name}", f"../{name}":
        assert f"]({link}.ipynb)" in prose(solution(name))


def test_figures_have_a_caption_and_alt_text(name):
    for cell in solution(name).cells:
        if any("image/png" in out.get("data", {}) for out in cell.get("outputs", [])):
            assert (
                cell.metadata.mystnb.figure.caption and cell.metadata.mystnb.image.alt
            )
