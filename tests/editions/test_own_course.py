"""A course of some chapters, with its dates, as `make preview` shows it."""

import shutil

import pytest
from editions import small_book
from editions.previewing import Preview

SETTINGS = """
teacher = "A <b>teacher"
institution = "A university"
chapters = "2"
solutions = 1
[calendar]
2099-01-12 = "2: Room *B12*"
2099-01-19 = "exam"
2001-01-01 = "none"
"""
FRONT = """# Front page

:::{chapter-tables}
| | Chapter |
|--:|---|
| 1 | [First](01-first.ipynb) |
| 2 | [Second](02-second.ipynb) |
:::
"""
GUIDE = """# Guide

:::{chapter-needs}
| Chapter | Needs |
|---|---|
| 2 Second | 1 |
:::

## All

### Class 1

## More

### Class 2
"""
FORMULAS = """# Formulas

:::{div} formula-summary
```{rubric} 1. First
```
One.
```{rubric} 2. Second
```
Two.
:::
"""
SHEET = """# Sheet 2

## Exercise 1: Alone

*Prove, 10 minutes.*
"""


@pytest.fixture(scope="module")
def preview(tmp_path_factory):
    folder = small_book.write(tmp_path_factory.mktemp("course"))
    shutil.copy(small_book.ROOT / "chapters/calendar.md", folder / "chapters")
    added = ("calendar", "formulas", "teachers-guide")
    # A cell of the first chapter calls an unknown function, so it cannot have been run.
    first = small_book.stored(small_book.NOTEBOOKS["chapters/01-first"])
    for name, text in {
        "course.toml": SETTINGS,
        "_toc.yml": small_book.TOC
        + "".join(f"  - file: chapters/{p}\n" for p in added),
        "chapters/index.md": FRONT,
        "chapters/teachers-guide.md": GUIDE,
        "chapters/formulas.md": FORMULAS,
        "chapters/01-first.ipynb": first.replace('count": null', 'count": 1'),
        "exercises/02-second.ipynb": small_book.stored(SHEET),
        "exercises/exams/index.md": "# Mock exams\n",
    }.items():
        (folder / name).write_text(text, "utf-8")
    running = Preview(folder)
    yield running
    running.process.terminate()
    running.process.communicate()


def test_a_chapter_left_out_moves_and_keeps_its_numbers(preview):
    sidebar = preview.texts(
        "chapters/index", ".bd-links :is(.caption, .toctree-l1 > a)"
    )
    assert sidebar[1:5] == ["Chapters", "2. Second", "Beyond this course", "1. First"]
    assert "Theorem 1.1" in preview.texts("chapters/02-second", "article a")
    assert preview.texts("chapters/01-first", "article h2") == ["1.1. A bound"]
    assert preview.texts("chapters/01-first", ".beyond")
    assert not preview.texts("chapters/02-second", ".beyond")


@pytest.mark.parametrize(
    ("page", "selector", "own", "other"),
    [
        ("index", ".rubric, td a", ["This course", "Second"], "First"),
        ("formulas", ".rubric", ["2. Second"], "1. First"),
        (
            "teachers-guide",
            "h2, h3",
            ["The classes of this course", "Class 2"],
            "Class 1",
        ),
    ],
)
def test_the_other_pages_follow(preview, page, selector, own, other):
    found = preview.texts(f"chapters/{page}", f"article :is({selector})")
    assert found == [*own, "Beyond this course", other]


def test_the_guide_says_what_is_missing(preview):
    (notice,) = preview.texts("chapters/teachers-guide", ".note")
    assert "Chapter 2 needs chapter 1, which is not taught." in notice


def test_the_teachers_words_stay_text(preview):
    name = "A <b>teacher, A university"
    assert preview.texts("chapters/index", ".lead") == [name]
    assert preview.texts("chapters/index", ".component-author") == [name]
    assert preview.texts("chapters/calendar", "#day-2099-01-12 em") == ["Room *B12*"]


def test_the_calendar_gives_the_weeks_work_and_no_solution_held_back(preview, browser):
    week = preview.page("chapters/calendar").select_one("#day-2099-01-12")
    assert [link["href"] for link in week.select("li a")] == [
        "02-second.html",
        "../slides/02-second.html",
        "../exercises/02-second.html",
    ]
    assert "Homework: exercises 1 of" in week.text
    page = browser.new_page()
    page.goto(f"{preview.address}chapters/calendar.html")
    assert "12 January 2099" in page.locator(".next-date a:visible").inner_text()
    page.close()


def test_an_edit_as_text_or_in_the_notebook_reaches_the_open_page(preview, browser):
    page = browser.new_page()
    page.set_default_timeout(120_000)
    page.goto(f"{preview.address}chapters/01-first.html")
    copy = "scratch/chapters/01-first.md"
    preview.replace(copy, "quotes nothing", "was typed")
    page.get_by_text("This sentence was typed").wait_for()
    preview.replace("chapters/01-first.ipynb", "was typed", "was saved")
    page.get_by_text("This sentence was saved").wait_for()
    assert "The error is 0.1707." in page.locator("article").inner_text()
    page.close()
    preview.replace(copy, "was saved", "is kept {eval}`new`")
    assert "must be run" in preview.says("01-first.md")
