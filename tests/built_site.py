"""Where `make book` has put each edition."""

import re
from pathlib import Path

SITE = Path(__file__).parents[1] / "_build" / "html"
# The first language is at the root, and another under its code.
EDITIONS = ["", *sorted(f"{page.parent.name}/" for page in SITE.glob("*/search.html"))]


def language(edition):
    page = SITE / edition / "search.html"
    return page.exists() and re.search(r'lang="(\w+)"', page.read_text("utf-8"))[1]


# What does not depend on the language is tested once, in English.
ENGLISH = next((edition for edition in EDITIONS if language(edition) == "en"), None)
NO_ENGLISH = "The English site is not built: run `make book`, with English."
