r"""A problem's Markdown as HTML whose formulas stay TeX, between \( \) or \[ \]."""

import base64
import html
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def _formula(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    token = tokens[index]
    tex = html.escape(" ".join(token.content.split()), quote=False)
    if token.block:
        return rf'<div class="math">\[{tex}\]</div>'
    return rf'<span class="math">\({tex}\)</span>'


_parser = MarkdownIt("commonmark", {"html": False}).enable("table")
_parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
for _rule in ("math_inline", "math_inline_double", "math_block"):
    _parser.add_render_rule(_rule, _formula)


def block(markdown: str) -> str:
    """Paragraphs, tables and displayed formulas."""
    return _parser.render(markdown)


def line(markdown: str) -> str:
    """A sentence."""
    return _parser.renderInline(" ".join(markdown.split()))


def encoded(content: bytes) -> str:
    """A file, as a page or Moodle's XML embeds it."""
    return base64.b64encode(content).decode()
