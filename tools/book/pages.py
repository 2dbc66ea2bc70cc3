"""The site's pages."""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.locale import get_translation

HERE = Path(__file__).parent
# Thebe's scripts point outside, formulas come typeset, and the search loads its own.
UNUSED = ("thebe", "mathjax", "searchtools.js", "language_data.js", "searchindex.js")
_ = get_translation("book")


def add_folders(app: Sphinx, config: Config) -> None:
    config.templates_path.insert(0, str(HERE / "templates"))
    config.html_static_path.append(str(HERE / "static"))


def drop_scripts(
    app: Sphinx, page: str, template: str, context: Any, tree: Any
) -> None:
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if not any(
            name in f"{script.filename} {script.attributes}".lower() for name in UNUSED
        )
    ]


def give_words(app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
    """What the templates and the scripts say, in the page's language."""
    words = {
        "scroll": _("Scroll sideways"),
        "fold": _("Show or hide"),
        "search": _("Search"),
        "needs_script": _("The search needs JavaScript."),
        "try_index": _("Try the index."),
        "more": _("More results"),
        "none": _("Nothing found for “{words}”."),
        "one": _("1 passage for “{words}”."),
        "many": _("{count} passages for “{words}”."),
    }
    context["words"] = {name: str(sentence) for name, sentence in words.items()}
    context["in_language"] = in_language


def in_language(html: str) -> str:
    """The labels that the theme leaves in English."""
    for english, label in {
        "Toggle primary sidebar": _("The book's contents"),
        "Toggle secondary sidebar": _("The page's contents"),
        "Main": _("The book's contents"),
        "Search this book...": _("Search the book"),
    }.items():
        html = html.replace(f'="{english}"', f'="{label}"')
    return html


def name_folds(app: Sphinx, config: Config) -> None:
    config.nb_code_prompt_show = str(_("Show the code"))
    config.nb_code_prompt_hide = str(_("Hide the code"))


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_folders)
    app.connect("config-inited", name_folds)
    app.connect("html-page-context", give_words)
    app.connect("html-page-context", drop_scripts, priority=900)
