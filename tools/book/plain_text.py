"""A piece of a page as plain text, for the search's excerpts.

A formula is read from its MathML, so no sign is lost, and gains the brackets that one
line needs: x^(a+b), (1/2).
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element, fromstring

from bs4 import Comment, NavigableString, PageElement, Tag

from book.line_breaks import wider
from book.typesetter import Typesetter

# A blank that is no space to Pagefind, which so never ends an excerpt in a formula.
JOINER = "\u2800"
DELIMITED = re.compile(r"\\[(\[](.*)\\[)\]]|(\\begin.*)", re.S)
SILENT = {
    "headerlink",
    "chapter-links",
    "viewcode-link",
    "classif-slider",
    "eqno",
    "pace",
}
UNSEEN = {"script", "style", "summary", "template"}
BLOCKS = {"p", "div", "li", "td", "th", "dt", "dd", "pre", "h1", "h2", "h3", "h4"}

SPACED = set("=≠<>≤≥≈∼∝∈⊂→←↦⟹⟺∣")
ATOM = re.compile(r"√?(?:[\d.]+|.[\u0300-\u036f]?)|")
ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0304", "˙": "\u0307", "→": "\u20d7"}
RAISED = {"2": "²", "3": "³", "⊤": "ᵀ", "∗": "*", "′": "′", "″": "″", "−1": "⁻¹"}
# Unicode had some of these letters before it had the whole alphabets.
OLDER = {"fraktur": "black-letter"}


def styled(letter: str, variant: str) -> str:
    name = re.sub(r"LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    for style in f"mathematical {variant}", OLDER.get(variant, variant):
        with suppress(KeyError):
            return unicodedata.lookup(f"{style.replace('d-i', 'd i')} {name}")
    return letter


def grouped(text: str) -> str:
    """In brackets, unless it is one symbol, one number, or in brackets already."""
    text = outline = text.strip()
    while (shorter := re.sub(r"\([^()]*\)", "□", outline)) != outline:
        outline = shorter
    return text if ATOM.fullmatch(outline) else f"({text})"


def token(node: Element) -> str:
    text = re.sub("[\u2061-\u2064]", "", node.text or "")
    if (variant := node.get("mathvariant", "normal")) not in ("normal", "italic"):
        text = "".join(styled(letter, variant) for letter in text)
    is_name = node.tag != "mtext" and len(text) > 1 and text.isalpha()
    return f" {text} " if is_name or text in SPACED else text + " " * (text == ",")


def scripted(tag: str, base: str, scripts: list[str]) -> str:
    base, scripts = base.rstrip(), ["".join(script.split()) for script in scripts]
    if tag == "mover" and scripts[0] in ACCENTS and len(base) == 1:
        return base + ACCENTS[scripts[0]]
    if tag == "munder" and base.endswith("⏟"):  # The brace's label is no index.
        return f"({base.removesuffix('⏟')})"
    if scripts == ["⏟"]:
        return base + "⏟"
    if tag in ("munder", "mover") and not re.fullmatch(r"\s*(\S|[a-z\s]+)", base):
        base = f"({base})"
    marks = {"msub": "_", "munder": "_", "msup": "^", "mover": "^"}.get(tag, "_^")
    for mark, script in zip(marks, scripts, strict=True):
        raised = RAISED.get(script) if mark == "^" else None
        base += raised or mark + grouped(script)
    return base if raised else base + " "


def table(node: Element) -> str:
    aligned = node.get("columnalign", "").startswith("right")
    rows = [(" " if aligned else ", ").join(map(linear, row)).strip() for row in node]
    return (
        "; ".join(row.rstrip(",") for row in rows[:-1])
        + "; " * (len(rows) > 1)
        + rows[-1]
    )


def linear(node: Element) -> str:
    if node.tag == "mtable":
        return table(node)
    parts = [linear(child) for child in node]
    match node.tag:
        case "mi" | "mn" | "mo" | "mtext" | "ms":
            return token(node)
        case "mspace" | "mphantom":
            return " "
        case "mfrac" if node.get("linethickness") == "0":
            return " choose ".join(map(grouped, parts))
        case "mfrac":
            return f"({grouped(parts[0])}/{grouped(parts[1])})"
        case "msqrt":
            return f"√{grouped(''.join(parts))} "
        case "mroot":
            return f"{grouped(parts[0])}^(1/{grouped(parts[1])})"
        case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
            return scripted(node.tag, parts[0], parts[1:])
    return "".join(parts)


def formula(tex: str, display: bool, typeset: Typesetter) -> str:
    try:
        html = typeset(next(wider(tex), tex), display).html
    except ValueError:  # The page's own typesetting reports it.
        return tex
    mathml = html[html.index("<math") : html.index("</mjx-assistive-mml>")]
    text = " ".join(linear(fromstring(re.sub(' xmlns="[^"]*"', "", mathml))).split())
    return re.sub(r"(?<=[(\[]) | (?=[)\],.;(]|$)", "", text)


def pieces(node: PageElement, typeset: Typesetter) -> Iterator[str]:
    if isinstance(node, NavigableString) and not isinstance(node, Comment):
        yield str(node)
    elif isinstance(node, Tag) and node.name not in UNSEEN:
        classes = set(node.get_attribute_list("class"))
        if "math" in classes and (found := DELIMITED.search(node.text)):
            tex = (found[1] or found[2] or "").strip()
            yield formula(tex, node.name == "div", typeset).replace(" ", JOINER)
        elif not classes & SILENT:
            for child in node.children:
                yield from pieces(child, typeset)
        if node.name in BLOCKS:
            yield " "


def plain_text(node: PageElement, typeset: Typesetter) -> str:
    return " ".join("".join(pieces(node, typeset)).split())
