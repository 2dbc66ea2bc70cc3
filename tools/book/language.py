"""The build's own words in the edition's language, and the link between editions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from gettext import NullTranslations
from pathlib import Path
from typing import Any

from babel.dates import format_date
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.locale import get_translation, translators

from classif_tp.language import read_catalogue

_ = get_translation("book")
CATALOGUE = ("general", "book")
NAMES = {"en": "English", "fr": "Français"}
IN_ENGLISH = "chapters/library"


def catalogue(root: Path, language: str) -> NullTranslations:
    """Compiled as it is used, so that there is no compiled copy to go stale."""
    if language == "en":
        return NullTranslations()
    return read_catalogue(root / "translations" / language / "book.po")


@contextmanager
def speaking(root: Path, language: str) -> Iterator[NullTranslations]:
    """For the words that are written outside a build."""
    translators[CATALOGUE] = catalogue(root, language)
    try:
        yield translators[CATALOGUE]
    finally:
        del translators[CATALOGUE]


def spelt_date(day: date, length: str, language: str) -> str:
    """As "1 March 2027" or "1er mars 2027". The length "full" adds the weekday."""
    if language == "fr":
        return re.sub(r"\b1\b", "1er", format_date(day, length, "fr"))
    return format_date(day, length, "en_GB")


def counterparts(config: Config, address: str) -> list[dict[str, str]]:
    """Links from the page at this address to the same page in the other editions."""
    course, own = config.course, config.language
    up = "../" * f"{course.folder(own)}{address}".count("/")
    return [
        {"code": code, "name": NAMES[code], "url": up + course.folder(code) + address}
        for code in course.languages
        if code != own and own in course.languages
    ]


def load(app: Sphinx, config: Config) -> None:
    translators[CATALOGUE] = catalogue(Path(app.srcdir), config.language)
    buttons = ["counterparts.html", "article-header-buttons.html"]
    config.html_theme_options["article_header_end"] = buttons


def open_proofs(app: Sphinx, tree: nodes.document) -> None:
    """sphinx-proof translates the names of statements, and not this word."""
    for box in tree.findall(nodes.admonition):
        if "proof" in box["classes"] and (text := box.next_node(nodes.Text)):
            opening = re.sub(r"\AProof\.", f"{_('Proof')}.", text)
            text.parent.replace(text, nodes.Text(opening))


def link(app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
    context["counterparts"] = counterparts(app.config, f"{page}.html")


def mark_english(app: Sphinx, page: str, _: str, context: Any, tree: Any) -> None:
    """So that a screen reader changes its voice."""
    if page == IN_ENGLISH:
        context["body"] = re.sub(r"<\w+", r'\g<0> lang="en"', context["body"], count=1)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", load, priority=50)
    app.connect("doctree-read", open_proofs)
    app.connect("html-page-context", link)
    app.connect("html-page-context", mark_english)
