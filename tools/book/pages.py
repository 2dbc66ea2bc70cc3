"""The site's pages."""

import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

HERE = Path(__file__).parent
PACE = re.compile(r"(Core), \d+ minutes\.|(Further) reading\.")
# Thebe's scripts point outside, and the search page loads its own.
UNUSED = ("thebe", "searchtools.js", "language_data.js", "searchindex.js")


def add_folders(app: Sphinx, config: Config) -> None:
    config.templates_path.append(str(HERE / "templates"))
    config.html_static_path.append(str(HERE / "static"))


def mark_paces(app: Sphinx, tree: nodes.document) -> None:
    """Give a class to the line that says whether a section is core."""
    for line in tree.findall(nodes.paragraph):
        if pace := PACE.fullmatch(line.astext()):
            line["classes"] += ["pace", (pace[1] or pace[2]).lower()]


def drop_scripts(app: Sphinx, page: str, template: str, context: Any, _: Any) -> None:
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if not any(name in f"{script.filename} {script.attributes}" for name in UNUSED)
    ]


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_folders)
    app.connect("doctree-read", mark_paces)
    app.connect("html-page-context", drop_scripts, priority=900)
