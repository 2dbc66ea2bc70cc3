"""The course's settings: `course.toml`, and the variables that override it."""

import os
import re
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError
from sphinx.util.texescape import escape

FILE = "course.toml"
ADDRESSES = ("site", "repository", "jupyterhub")


@dataclass(frozen=True)
class Course:
    """Available to every extension as `app.config.course`."""

    title: str = "Supervised Classification"
    teacher: str = ""
    site: str = ""
    repository: str = ""
    jupyterhub: str = ""
    # The last class whose solutions are published, or None for all of them.
    solutions: int | None = None


def read(folder: Path) -> Course:
    """The settings in the folder; a setting that cannot be meant stops the build."""
    names, path = [field.name for field in fields(Course)], folder / FILE
    try:
        written = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise ConfigError(
            f"{FILE}: {error}. Is some text missing its quotes?"
        ) from None
    if unknown := sorted(written.keys() - names):
        raise ConfigError(f"{FILE} has no setting {unknown[0]!r}; it has {names}.")

    given: dict[str, Any] = {}
    for name in names:
        value = os.environ.get(f"BOOK_{name.upper()}") or written.get(name, "")
        # An empty `solutions` must not pass for "all".
        if (text := str(value).strip()) or (name == "solutions" and name in written):
            given[name] = text.rstrip("/") if name in ADDRESSES else text
    for name in given.keys() & ADDRESSES:
        if not re.fullmatch(r"https?://[\w.:/~%@+-]+", given[name]):
            raise ConfigError(
                f"{name} must be an address such as https://example.org/course, "
                f"not {given[name]!r}."
            )
    if "repository" in given:
        given["repository"] = given["repository"].removesuffix(".git")
    last = given.pop("solutions", "all").lower()
    if last != "all" and not last.isdecimal():
        raise ConfigError(
            f'solutions must be a class\'s number or "all", not {last!r}.'
        )
    return Course(**given, solutions=None if last == "all" else int(last))


def apply(app: Sphinx, config: Config) -> None:
    course = config.course = read(Path(app.srcdir))
    config.project = config.html_title = course.title
    config.author = course.teacher or config.author
    config.html_theme_options.update(
        repository_url=course.repository,
        repository_branch="main",
        use_repository_button=bool(course.repository),
    )


def title_the_front_page(app: Sphinx, page: str, source: list[str]) -> None:
    if page == app.config.root_doc:
        heading = f"# {app.config.course.title}"
        source[0] = re.sub(r"\A# .*", lambda _: heading, source[0])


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
    app.connect("env-before-read-docs", title_the_pdf)
