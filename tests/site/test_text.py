"""The words of every built page, deck and notebook show no trace of their source."""

import html
import json
import re

import pytest
from built_site import SITE
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, double_inline=True)
NOT_PROSE = re.compile(
    r"<(script|style|pre|code|mjx-container)\b.*?</\1>|<!--.*?-->"
    r'|<(span|div)[^>]* class="math (?:inline|block)">.*?</\2>',
    re.S,
)
# A deck's formulas are typeset when it opens.
TEX = re.compile(r"\\\(.*?\\\)|\\\[.*?\\\]", re.S)
INLINE_TAG = re.compile(r"</?(?:a|span|em|strong|b|i|small|cite|sub|sup)\b[^>]*>")
BROKEN = re.compile(
    r"%s\b|\{[\w:-]+\}|:::|[$\\`]|(?<!, )\*\*|\]\(|\?\?|&\w+;|\ufffd"  # Markup.
    r"|np\.(?:float|int)|<\w+ object|-0\.0+\b(?!\d)"  # A raw value.
    r"|\b(?!nous|vous)([^\W\d_]{2,}) \1\b"  # A word twice.
    r"|\w [,.](?!\w|\.)|,,|(?<!\.)\.\.(?![./])| \( ?\)"  # A word that fell out.
)


def prose(markup):
    text = INLINE_TAG.sub("", NOT_PROSE.sub("□", markup))
    return html.unescape(re.sub("<[^>]*>", "\n", text))


def page(path):
    return prose(path.read_text("utf-8"))


def deck(path):
    return TEX.sub("□", page(path))


def notebook(path):
    cells = json.loads(path.read_text("utf-8"))["cells"]
    texts = ["".join(c["source"]) for c in cells if c["cell_type"] == "markdown"]
    return "\n".join(prose(MARKDOWN.render(text)) for text in texts)


@pytest.mark.parametrize(
    ("pattern", "read"),
    [
        ("*.html", page),
        ("chapters/*.html", page),
        ("exercises/**/*.html", page),
        ("slides/*.html", deck),
        ("notebooks/**/*.ipynb", notebook),
    ],
)
def test_nothing_reads_as_broken(site, edition, pattern, read):
    texts = {path.name: read(path) for path in sorted((SITE / edition).glob(pattern))}
    faults = [
        f"{name}: {text[max(0, found.start() - 40) : found.end() + 40]!r}"
        for name, text in texts.items()
        for found in BROKEN.finditer(text)
    ]
    assert texts and not faults, "\n".join(faults)
