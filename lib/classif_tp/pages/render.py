"""Render pages in which whatever a student wrote stays text."""

import html
import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import Any
from xml.etree import ElementTree

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from classif_tp.language import _, decimal, spoken
from classif_tp.pack.cells import valid_text

# A second line of defence: no page may load anything, or run a script of its own.
POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; form-action 'none'"
)
IMAGE = re.compile(r"""<img\b[^<>]*?\bsrc=["']?(data:image/[^"'\s<>]+)[^<>]*>""", re.I)


def render(template: str, **values: Any) -> str:
    """A page from the templates/ of any stage."""
    return valid_text(_templates.get_template(template).render(**values))


def number(value: float | None) -> str:
    """Points as they were given, less the noise of a sum; nothing for None."""
    return "" if value is None else f"{value:.6f}".rstrip("0").rstrip(".")


def signed(value: float) -> str:
    """Points to add or to take away."""
    return ("\N{MINUS SIGN}" if value < 0 else "+") + number(abs(value))


def _formula(latex: str, options: dict[str, Any]) -> str:
    """MathML, which browsers draw without a script or a network."""
    # The converter knows amsmath's environments by one name only.
    source = re.sub(r"\{(align(ed)?|gather|eqnarray|equation)\*?\}", "{align*}", latex)
    try:
        display = "block" if options["display_mode"] else "inline"
        root = convert_to_element(source, display=display)
        for element in root.iter():
            # The converter's own serialiser would let \text{<b>} through as a tag.
            element.text = html.unescape(element.text or "")
            for name in ("href", "style", "class", "id"):
                element.attrib.pop(name, None)
        _strike_through(root)
        _set_as_tex(root)
        return ElementTree.tostring(root, encoding="unicode")
    except Exception:  # It has a dozen errors for bad LaTeX, with no common base.
        return f"<code>{html.escape(latex)}</code>"


def _strike_through(root: ElementTree.Element) -> None:
    r"""Make one character of `\not=`: the converter puts a stroke beside the sign."""
    for parent in list(root.iter()):
        for stroke, sign in pairwise(list(parent)):
            if (
                stroke.tag == "mpadded"
                and stroke.findtext("mtext") == "\N{BIG SOLIDUS}"
            ):
                sign = next((part for part in sign.iter() if part.text), sign)
                struck = f"{sign.text}\N{COMBINING LONG SOLIDUS OVERLAY}"
                sign.text = unicodedata.normalize("NFC", struck)
                parent.remove(stroke)


def _set_as_tex(root: ElementTree.Element) -> None:
    """No space around a sign, a bar, a slash or the comma of 0{,}5; and a bold 1."""
    for parent in root.iter():
        signs = [one for one in parent if one.tag != "mspace"]
        for before, sign in zip([None, *signs], signs, strict=False):
            opens = before is None or before.text in set("([{,;=<>≤≥≈")
            tight = {"|": True, "/": True, "−": opens, ",": len(signs) == 1}
            if tight.get(sign.text or ""):
                sign.attrib |= {"lspace": "0", "rspace": "0"}
            if sign.get("mathvariant") == "bold":
                sign.set("style", "font-weight: bold")


@lru_cache(maxsize=1024)
def comment(text: str) -> Markup:
    """Plain text, in which only the formulas between dollars are drawn."""
    return Markup(_plain.renderInline(text))


@lru_cache(maxsize=256)
def inline(text: str) -> Markup:
    """A line of Markdown, such as an item of a rubric."""
    return Markup(_parser.renderInline(text))


@lru_cache(maxsize=256)
def _markdown(text: str) -> Markup:
    # HTML stays text, but an editor writes a pasted image that is resized as a tag.
    return Markup(_parser.render(IMAGE.sub(r"![](\1)", text)))


@lru_cache(maxsize=256)
def _python(code: str) -> Markup:
    return Markup(highlight(code, PythonLexer(), HtmlFormatter(cssclass="code")))


_parser = MarkdownIt("commonmark", {"html": False}).enable("table")
_parser.use(
    dollarmath_plugin, renderer=_formula, double_inline=True, allow_labels=False
)
_parser.use(amsmath_plugin, renderer=lambda tex: _formula(tex, {"display_mode": True}))
# "$5 or $6" is no formula.
_plain = MarkdownIt("zero").use(
    dollarmath_plugin, renderer=_formula, double_inline=True, allow_digits=False
)
_templates = Environment(
    loader=ChoiceLoader(
        [
            PackageLoader(f"classif_tp.{stage}")
            for stage in ("pages", "marking", "results", "problems")
        ]
    ),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(
    markdown=_markdown,
    comment=comment,
    inline=inline,
    python=_python,
    number=number,
    signed=signed,
    decimal=decimal,
)
_templates.globals.update(
    _=_,
    spoken=spoken,
    policy=POLICY,
    code_style=Markup(HtmlFormatter().get_style_defs(".code")),
)
