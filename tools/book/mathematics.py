"""The formulas of the site's pages, typeset by the build: a page loads no MathJax.

Sphinx writes them as TeX, which is what the decks take. `templates/layout.html` passes
each finished page, with its sidebars, through `typeset`.
"""

import math
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from html import unescape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from book.line_breaks import wider
from book.typesetter import FONTS, Typesetter

LOGGER = logging.getLogger(__name__)
# One for all editions, which have the same formulas.
STORE = Path(__file__).resolve().parents[2] / "_build/formulas"
OPENING = r'\b[^>]*\bclass="(?:quoted )?math[ "][^>]*>'
INLINE = re.compile(rf"(?P<open><span{OPENING})\\\((?P<tex>.*?)\\\)</span>", re.S)
DISPLAYED = re.compile(
    rf'(?P<open><div{OPENING}\s*(?P<number><span class="eqno">.*?</span>)?)'
    r"\s*(?:\\\[(?P<tex>.*?)\\\]|(?P<bare>\\begin.*?))\s*</div>",
    re.S,
)
# With the signs that touch it, which must stay on its line. French sets some apart.
IN_SENTENCE = re.compile(
    rf"(?P<before>[(\[“‘«][\xa0\u202f]?)?{INLINE.pattern}"
    r"(?P<after>-?[^\W_]*(?:[\xa0\u202f]?[.,;:?!)\]”’»%])*)",
    re.S,
)
# In em of the text. book.css has a rule for each of these widths, and the same scale.
ROOMS, SCALE, NUMBER = range(24, 49, 4), 1.13, 4


@cache
def typesetter(app: Sphinx) -> Typesetter:
    return Typesetter(STORE)


def tex_of(found: re.Match[str]) -> str:
    return unescape(found["bare"] if found["tex"] is None else found["tex"]).strip()


def inline(setter: Typesetter, found: re.Match[str]) -> str:
    formula = f"{found['open']}{setter(tex_of(found)).html}</span>"
    whole = f"{found['before'] or ''}{formula}{found['after']}"
    return formula if whole == formula else f'<span class="unbroken">{whole}</span>'


def joined(
    setter: Typesetter, tex: str, numbered: bool, rooms: Sequence[int]
) -> tuple[str, int] | None:
    """The formula on the fewest lines that one of the rooms holds, and that room."""
    for wide in wider(tex):
        need = math.ceil(SCALE * setter(wide, True).width) + NUMBER * numbered
        if room := next((room for room in rooms if room > need), None):
            return wide, room
    return None


def join_lines(app: Sphinx, tree: nodes.document, room: int) -> None:
    """For a slide or a printed page, whose width is known."""
    for formula in tree.findall(nodes.math_block):
        numbered = bool(formula.get("number"))
        with suppress(ValueError):  # The site's page reports wrong TeX.
            if fewer := joined(typesetter(app), formula.astext(), numbered, [room]):
                formula[:] = [nodes.Text(fewer[0])]


def displayed(setter: Typesetter, found: re.Match[str]) -> str:
    """As it was written and, for where there is room, on fewer lines."""
    tex = tex_of(found)
    html = setter(tex, True).html
    if fewer := joined(setter, tex, bool(found["number"]), ROOMS):
        wide = setter(fewer[0], True).html
        html = f'<div class="wide-{fewer[1]}">{wide}</div><div>{html}</div>'
    return f"{found['open']}{html}</div>"


def typeset(app: Sphinx, page: str, html: str) -> str:
    def replace(write: Any, found: re.Match[str]) -> str:
        try:
            return write(typesetter(app), found)
        except ValueError as error:
            LOGGER.warning("%s, in the formula %s", error, tex_of(found), location=page)
            return found[0]

    html = DISPLAYED.sub(partial(replace, displayed), html)
    return IN_SENTENCE.sub(partial(replace, inline), html)


def offer_to_template(app: Sphinx, page: str, _: str, context: Any, tree: Any) -> None:
    context["typeset"] = partial(typeset, app, page)


def write_styles(app: Sphinx) -> None:
    if app.builder.name == "html":
        folder = app.outdir / "_static/mathematics"
        shutil.copytree(FONTS, folder / "fonts", dirs_exist_ok=True)
        (folder / "mathjax.css").write_text(typesetter(app).stylesheet(), "utf-8")
        app.add_css_file("mathematics/mathjax.css")


def close(app: Sphinx, _: Exception | None) -> None:
    typesetter(app).close()
    typesetter.cache_clear()


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_styles)
    app.connect("html-page-context", offer_to_template)
    app.connect("build-finished", close, priority=900)
