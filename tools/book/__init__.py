"""What the book asks of Sphinx beyond `_config.yml`: one extension to a module."""

from typing import Any

MODULES = (
    "language",
    "settings",
    "holding_back",
    "numbering",
    "beyond",
    "needs",
    "calendar_page",
    "quotes",
    "slide_marks",
    "plan_marks",
    "slides",
    "pages",
    "drills",
    "mathematics",
    "pictures",
    "references",
    "citations",
    "glossary",
    "search",
    "library_reference",
    "pdf",
    "student_folder",
    "buttons",
    "previewing",
)


def setup(app: Any) -> None:
    for name in MODULES:
        app.setup_extension(f"book.{name}")
