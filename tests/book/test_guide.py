"""The plan of each class, as its chapter's marks give it."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book.class_plan import exercises, steps

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted(path.name for path in ROOT.glob("chapters/[0-9]*.ipynb"))


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_plan_takes_150_minutes_with_a_break_and_is_in_the_guide(name):
    sheet = exercises(nbformat.read(ROOT / "exercises" / name, 4))
    plan = steps(nbformat.read(ROOT / "chapters" / name, 4), sheet)
    assert sum(step.minutes for step in plan) == 150
    kinds = [step.kind for step in plan]
    assert [kinds.count(kind) for kind in ("break", "questions", "mistakes")] == [1] * 3
    in_the_room = [step.number for step in plan if step.kind == "exercise"]
    assert 2 <= len(set(in_the_room)) == len(in_the_room) < len(sheet)
    assert all(step.label for step in plan if step.kind in ("core", "further"))
    guide = (ROOT / "chapters/teachers-guide.md").read_text(encoding="utf-8")
    assert f"{{class-plan}} {Path(name).stem}\n" in guide


def test_an_exercise_is_projected_whole_without_its_hint_or_its_answer():
    cells = [
        new_markdown_cell("## Exercise 1: A\n\n*Code, 5 minutes.*\n\nRun this."),
        new_code_cell("1 + 1"),
        new_markdown_cell("Why?\n\n:::{admonition} Hint\nAdd.\n:::"),
        new_markdown_cell("Write here.", metadata={"tags": ["answer"]}),
        new_markdown_cell("## Going further\n\nRead on."),
    ]
    assert exercises(new_notebook(cells=cells))[1].passages == ["Run this.", "Why?"]


def test_a_plan_does_not_depend_on_the_language():
    def notebook(text):
        return new_notebook(cells=[new_markdown_cell(text)])

    sheet = "## Exercice 2\xa0: À la main\n\n*Preuve, 15 minutes.*\n\nÉnoncé."
    chapter = (
        "(sec-a)=\n## Le risque\n\n:::{core} 20\nAu\ntableau.\n:::\n\n"
        "Texte.\n\n:::{exercise} 2\n:::\n\n:::{break} 10\n:::"
    )
    core, exercise, pause = steps(notebook(chapter), exercises(notebook(sheet)))
    assert (core.label, core.minutes, core.advice) == ("sec-a", 20, "Au tableau.")
    assert (exercise.title, exercise.minutes, pause.minutes) == ("À la main", 15, 10)
