"""course.toml, as a teacher types it."""

import os
from datetime import date

import pytest
from sphinx.errors import ConfigError

from book.buttons import launch_addresses
from book.holding_back import is_held_back
from book.needs import gaps, read_needs
from book.settings import Course, read
from book.term import Day


@pytest.fixture
def course(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("BOOK_")]:
        monkeypatch.delenv(name)

    (tmp_path / "chapters").mkdir()
    for number in range(1, 13):
        (tmp_path / f"chapters/{number:02}-name.ipynb").touch()

    def from_text(text):
        (tmp_path / "course.toml").write_text(text, encoding="utf-8-sig")
        return read(tmp_path)

    return from_text


@pytest.mark.parametrize(
    ("typed", "last"), [("0", 0), ("7", 7), ('"7"', 7), ('"All"', None)]
)
def test_the_last_class(course, typed, last):
    assert course(f"solutions = {typed}").solutions == last


def test_a_variable_overrides_its_line_unless_it_is_empty(course, monkeypatch):
    monkeypatch.setenv("BOOK_REPOSITORY", "https://github.com/o/book.git/")
    monkeypatch.setenv("BOOK_SOLUTIONS", "")
    found = course('repository = "https://example.org/a/b"\nsolutions = 0')
    assert (found.repository, found.solutions) == ("https://github.com/o/book", 0)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("solution = 3", "no setting 'solution'"),
        ("solutions = -1", "a class's number"),
        ("solutions = false", "a class's number"),
        ('solutions = ""', "a class's number"),
        ("solutions = all", "quotes"),
        ('chapters = "8-1"', "numbers such as"),
        ('chapters = "1 to 8"', "numbers such as"),
        ('chapters = "1-20"', "chapter 13, and the book has none"),
        ("[calendar]\n11/01/2027 = 1", "a date not written as"),
        ("[calendar]\n11-01-2027 = 1", "the year, the month and the day"),
        ("[calendar]\n2027-02-30 = 1", "the year, the month and the day"),
        ("[calendar]\n2027-01-11 = 1\n2027-01-11 = 2", "there twice"),
        ("[calendar]\nsolutions = 5", "every other setting above"),
        ('[calendar]\n2027-01-11 = "holiday"', "any note after a colon"),
        ('chapters = "1-8"\n[calendar]\n2027-01-11 = 9', "leaves it out"),
        ('site = "example.org"', "must be an address"),
        ('site = "https://example.org/my course"', "must be an address"),
    ],
)
def test_a_slip_stops_the_build_with_its_cause(course, text, said):
    with pytest.raises(ConfigError, match=said):
        course(text)


@pytest.mark.parametrize("typed", ['"1-3,5"', '" 5; 1 – 3 "', "[1, 2, 3, 5]"])
def test_chapters_however_they_are_typed(course, typed):
    assert course(f"chapters = {typed}").chapters == (1, 2, 3, 5)


def test_a_calendar_in_the_file_or_in_its_variable(course, monkeypatch):
    lines = ['2027-3-1 = "Exam: Hall B, 9:00"', '2027-01-11 = "1-2, tp"']
    days = (
        Day(date(2027, 1, 11), (1, 2), tp=True),
        Day(date(2027, 3, 1), exam=True, note="Hall B, 9:00"),
    )
    assert course("\n".join(["[calendar]", *lines])).calendar == days
    monkeypatch.setenv("BOOK_CALENDAR", ", ".join(lines))
    assert course("[calendar]\n2027-01-04 = 3").calendar == days


def test_the_guides_table_says_what_a_course_lacks(course, pytestconfig):
    guide = (pytestconfig.rootpath / "chapters/teachers-guide.md").read_text("utf-8")
    needs = read_needs(guide.split("{chapter-needs}")[1].split(":::")[0].splitlines())
    assert len(needs) == 16
    assert list(gaps(needs, course('chapters = "1-8"'))) == []
    text = 'chapters = "1-8, 10"\n[calendar]\n2027-01-04 = 2\n2027-01-11 = 1'
    assert list(gaps(needs, course(text))) == [
        "Chapter 2 needs chapter 1, which comes later.",
        "Chapter 10 needs chapter 9, which is not taught.",
    ]


def test_the_tp_and_the_exams_wait_until_all_solutions_are_out():
    for page in "exercises/tp/solution", "exercises/exams/1-solutions-fr":
        assert is_held_back(page, Course(solutions=12))
        assert not is_held_back(page, Course())
    for page in "exercises/tp/tp", "exercises/exams/1-fr", "exercises/solutions/index":
        assert not is_held_back(page, Course(solutions=0))


def test_without_a_site_only_binder_can_get_the_library():
    course = Course(repository="https://github.com/o/b", jupyterhub="https://h.example")
    assert list(launch_addresses(course, "a.ipynb")) == ["Binder"]
