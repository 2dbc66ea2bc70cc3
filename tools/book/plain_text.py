"""A piece of a page as plain text, for search excerpts and the speaker's notes."""

import re
from collections.abc import Iterator
from functools import cache

from bs4 import Comment, NavigableString, PageElement, Tag
from pylatexenc.latex2text import LatexNodes2Text

TO_TEXT = LatexNodes2Text()
# What pylatexenc would drop, in words that it knows.
SYNONYMS = {
    r"\\[lr]Vert|\\\|": "‖",
    r"\\[lr]vert": "|",
    r"\\[td]frac": r"\\frac",
    r"\\top\b": "T",
    r"\\square": "□",
    r"\\ne\b": "≠",
    r"\\implies": "⇒",
    r"\\iff": "⇔",
    r"\\(begin|end)\{(aligned|split|gathered|cases)\}|\\\\(\[\w+\])?|&": " ",
}
DELIMITED = re.compile(r"\\[(\[](.*)\\[)\]]", re.S)
SILENT = {
    "headerlink",
    "chapter-links",
    "viewcode-link",
    "classif-slider",
    "eqno",
    "pace",
}
BLOCKS = {"p", "div", "li", "td", "th", "dt", "dd", "pre", "h1", "h2", "h3", "h4"}


@cache
def formula(tex: str) -> str:
    for command, synonym in SYNONYMS.items():
        tex = re.sub(command, synonym, tex)
    # pylatexenc eats the space after a command, and would give "f≤g".
    tex = re.sub(r"(\\(?:le|ge|leq|geq|in|to|times|approx|mid)) ", r"\1{} ", tex)
    return TO_TEXT.latex_to_text(tex)


def pieces(node: PageElement) -> Iterator[str]:
    if isinstance(node, NavigableString) and not isinstance(node, Comment):
        yield str(node)
    elif isinstance(node, Tag) and node.name not in ("script", "style", "summary"):
        classes = set(node.get_attribute_list("class"))
        if "math" in classes:
            yield formula("".join(DELIMITED.findall(node.text)))
        elif not classes & SILENT:
            for child in node.children:
                yield from pieces(child)
        if node.name in BLOCKS:
            yield " "


def plain_text(*nodes: PageElement) -> str:
    return " ".join("".join(text for node in nodes for text in pieces(node)).split())
