"""The course's settings: `course.toml`, and the variables that override it."""

import html
import os
import re
import tomllib
from dataclasses import dataclass, fields, replace
from datetime import date
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError
from sphinx.locale import get_translation
from sphinx.util.texescape import escape

from book.language import NAMES
from book.term import Day, read_calendar, read_chapters

FILE = "course.toml"
ADDRESSES = ("site", "repository", "jupyterhub")
NUMBERED = re.compile(r"(?:chapters|exercises(?:/\w+)?)/(\d\d)-[^/]+")


@dataclass(frozen=True)
class Course:
    """Available to every extension as `app.config.course`."""

    title: str = "Supervised Classification"
    teacher: str = ""
    site: str = ""
    repository: str = ""
    jupyterhub: str = ""
    # The last sheet whose solutions are published, or None for all of them.
    solutions: int | None = None
    institution: str = ""
    # The chapters that are taught, or None for the book as it stands.
    chapters: tuple[int, ...] | None = None
    calendar: tuple[Day, ...] = ()
    languages: tuple[str, ...] = ("en",)

    def folder(self, language: str) -> str:
        """The first language is at the site's root, and another under its code."""
        return f"{language}/" if language in self.languages[1:] else ""

    @property
    def signature(self) -> str:
        return ", ".join(filter(None, (self.teacher, self.institution)))

    def teaches(self, chapter: int | None) -> bool:
        """What belongs to no chapter is part of every course."""
        return chapter is None or self.chapters is None or chapter in self.chapters

    def dates(self, chapter: int) -> list[date]:
        return [day.date for day in self.calendar if chapter in day.chapters]


def chapter_of(page: str) -> int | None:
    """The number of a chapter's page, or of its sheet's or its solutions'."""
    match = NUMBERED.fullmatch(page)
    return int(match[1]) if match else None


def parsed(text: bytes, origin: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.decode("utf-8-sig"))
    except ValueError as error:
        raise ConfigError(
            f"{origin}: {error}. Is some text missing its quotes, a line there twice, "
            "or a date not written as 2027-01-31?"
        ) from None


def read_address(name: str, text: str) -> str:
    if text and not re.fullmatch(r"https?://[\w.:/~%@+-]+", text):
        raise ConfigError(
            f"{name} must be an address such as https://example.org/course, "
            f"not {text!r}."
        )
    return text.rstrip("/").removesuffix(".git" if name == "repository" else "")


def read_solutions(text: str) -> int | None:
    if text.lower() != "all" and not text.isdecimal():
        raise ConfigError(
            f'solutions must be a class\'s number or "all", not {text!r}.'
        )
    return int(text) if text.isdecimal() else None


def read_languages(text: str) -> tuple[str, ...]:
    codes = tuple(re.findall(r"[\w-]+", text.lower()))
    if not codes or len({*codes} & {*NAMES}) < len(codes):
        raise ConfigError(
            f'languages must be ["en"], ["fr"], or both in either order, not {text}.'
        )
    return codes


def read_setting(name: str, typed: Any) -> Any:
    text = str(typed).strip()
    if name in ADDRESSES:
        return read_address(name, text)
    if name == "solutions":
        return read_solutions(text)
    if name == "chapters":
        return read_chapters(typed)
    if name == "languages":
        return read_languages(text)
    if name == "calendar":
        return read_calendar(typed)
    return text or getattr(Course, name)


def check_chapters(course: Course, folder: Path) -> None:
    known = {int(path.name[:2]) for path in folder.glob("chapters/[0-9][0-9]-*")}
    dated = [chapter for day in course.calendar for chapter in day.chapters]
    for chapter in *(course.chapters or ()), *dated:
        if chapter not in known:
            raise ConfigError(f"{FILE} names chapter {chapter}, and the book has none.")
        if not course.teaches(chapter):
            raise ConfigError(
                f"The calendar has chapter {chapter} on {course.dates(chapter)[0]}, "
                "but the setting `chapters` leaves it out."
            )


def read(folder: Path) -> Course:
    """The settings in the folder; a setting that cannot be meant stops the build."""
    names, path = [field.name for field in fields(Course)], folder / FILE
    typed = parsed(path.read_bytes(), FILE) if path.exists() else {}
    if unknown := sorted(typed.keys() - names):
        raise ConfigError(f"{FILE} has no setting {unknown[0]!r}; it has {names}.")
    for name in names:
        variable = f"BOOK_{name.upper()}"
        if (value := os.environ.get(variable)) and name == "calendar":
            typed |= parsed(f"calendar = {{{value}}}".encode(), variable)
        elif value:
            typed[name] = value
    course = Course(**{name: read_setting(name, typed[name]) for name in typed})
    check_chapters(course, folder)
    return course


def apply(app: Sphinx, config: Config) -> None:
    course = read(Path(app.srcdir))
    site = course.site and f"{course.site}/{course.folder(config.language)}".rstrip("/")
    title = str(get_translation("book")(course.title))
    course = config.course = replace(course, site=site, title=title)
    config.project = config.html_title = course.title
    config.author = course.signature or config.author
    config.html_theme_options.update(
        repository_url=course.repository,
        repository_branch="main",
        use_repository_button=bool(course.repository),
    )


def title_the_front_page(app: Sphinx, page: str, source: list[str]) -> None:
    if page == app.config.root_doc:
        heading = f"# {app.config.course.title}"
        source[0] = re.sub(r"\A# .*", lambda _: heading, source[0])


def sign_the_front_page(app: Sphinx, tree: nodes.document) -> None:
    signature = app.config.course.signature
    if signature and app.env.docname == app.config.root_doc:
        line = nodes.paragraph(text=signature, classes=["lead"])
        tree.next_node(nodes.section).insert(1, line)


def sign_the_footer(app: Sphinx, page: str, _: str, context: Any, tree: Any) -> None:
    """The theme takes the author's name for HTML."""
    context["author"] = html.escape(app.config.author)


def title_the_pdf(app: Sphinx, *_: Any) -> None:
    """Jupyter Book sets the PDF's title after the configuration is read."""
    if app.builder.format == "latex":
        start, name, _title, *rest = app.config.latex_documents[0]
        title = escape(app.config.course.title, app.config.latex_engine)
        app.config.latex_documents[0] = (start, name, title, *rest)


def setup(app: Sphinx) -> None:
    app.add_config_value("course", Course(), "env")
    app.connect("config-inited", apply, priority=100)
    app.connect("source-read", title_the_front_page)
    app.connect("doctree-read", sign_the_front_page)
    app.connect("html-page-context", sign_the_footer, priority=900)
    app.connect("env-before-read-docs", title_the_pdf)
