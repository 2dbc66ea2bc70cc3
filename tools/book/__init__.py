"""What the book asks of Sphinx beyond `_config.yml`: one extension to a module."""

from typing import Any

MODULES = (
    "settings",
    "quotes",
    "slide_marks",
    "pages",
    "library_reference",
    "pdf",
)


def setup(app: Any) -> None:
    for name in MODULES:
        app.setup_extension(f"book.{name}")
