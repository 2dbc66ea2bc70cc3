"""The site's pages."""

from typing import Any

from sphinx.application import Sphinx


def drop_thebe(app: Sphinx, page: str, template: str, context: Any, _: Any) -> None:
    """Jupyter Book always adds Thebe's scripts, which point outside; we use none."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes}"
    ]


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", drop_thebe, priority=900)
