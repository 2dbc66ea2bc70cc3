"""The site's pages."""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

HERE = Path(__file__).parent
# Thebe's scripts point outside, and the search page loads its own.
UNUSED = ("thebe", "searchtools.js", "language_data.js", "searchindex.js")


def add_folders(app: Sphinx, config: Config) -> None:
    config.templates_path.append(str(HERE / "templates"))
    config.html_static_path.append(str(HERE / "static"))


def drop_scripts(app: Sphinx, page: str, template: str, context: Any, _: Any) -> None:
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if not any(name in f"{script.filename} {script.attributes}" for name in UNUSED)
    ]


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_folders)
    app.connect("html-page-context", drop_scripts, priority=900)
