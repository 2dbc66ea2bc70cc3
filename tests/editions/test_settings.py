"""course.toml, as a teacher types it."""

import os

import pytest
from sphinx.errors import ConfigError

from book.buttons import launch_addresses
from book.holding_back import is_held_back
from book.settings import Course, read


@pytest.fixture
def course(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("BOOK_")]:
        monkeypatch.delenv(name)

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
        ('site = "example.org"', "must be an address"),
        ('site = "https://example.org/my course"', "must be an address"),
    ],
)
def test_a_slip_stops_the_build_with_its_cause(course, text, said):
    with pytest.raises(ConfigError, match=said):
        course(text)


def test_the_tp_and_the_exams_wait_until_all_solutions_are_out():
    for page in "exercises/tp/solution", "exercises/exams/1-solutions-fr":
        assert is_held_back(page, Course(solutions=12))
        assert not is_held_back(page, Course())
    for page in "exercises/tp/tp", "exercises/exams/1-fr", "exercises/solutions/index":
        assert not is_held_back(page, Course(solutions=0))


def test_without_a_site_only_binder_can_get_the_library():
    course = Course(repository="https://github.com/o/b", jupyterhub="https://h.example")
    assert list(launch_addresses(course, "a.ipynb")) == ["Binder"]
