"""French typography, so that a translator types plain spaces and English formulas."""

import re

from book.quotes import QUOTE_CODE_OR_FORMULA

SPACE = "\xa0"
UNBREAKABLE = re.compile(
    r"(?<=[^\s|:]) (?=[:;?!%»](?!-))|(?<=«) |(?<=\d) (?=\d{3}(?!\d))|\A (?=[:;?!%»])"
)
# Before a formula, a link or an emphasis, Sphinx would set it as a closing quote.
ELISION = re.compile(r"(?i)(\b[cdjlmnst]|qu)'(?![^\W_])")
DECIMAL = re.compile(r"(?<=\d)\.(?=\d)")
THOUSANDS = re.compile(r"\d+(?:\{,\}\d{3})+")
COMMA = r"(?<![\\{]),"
INNERMOST = re.compile(r"(?<=[][(])[^][()]+(?=[][)])|(?<=\\\{).+?(?=\\\})")
BETWEEN_NUMBERS = re.compile(rf"(?<=\d){COMMA}(?=(?:\\[ ,;]|\s)*(?:-?\d|\\dots))")
# A length, as in \\[0.5em], keeps its point.
LENGTH = re.compile(r"(\d*\.\d+(?:em|ex|pt|mu)\b)")


def number(value: str) -> str:
    """A quoted value in a sentence: 1,403.5% becomes 1 403,5 %."""
    value = re.sub(r"(?<=\d),(?=\d{3}\b)", SPACE, value)
    if DECIMAL.search(value):
        value = re.sub(r"(?<=\d), (?=[-−]?\d)", f"{SPACE}; ", value)
    return re.sub(r"(?<=\d)%", f"{SPACE}%", DECIMAL.sub(",", value))


def formula(tex: str, english: str) -> str:
    """Decimal commas, and so semicolons between numbers. `english` tells thousands."""

    def separated(group: re.Match[str]) -> str:
        return (
            re.sub(COMMA, r"\\,;", group[0]) if DECIMAL.search(group[0]) else group[0]
        )

    for thousands in set(THOUSANDS.findall(english)):
        tex = tex.replace(thousands, thousands.replace("{,}", r"\,"))
    if not DECIMAL.search(LENGTH.sub("", tex)):
        return tex
    tex = BETWEEN_NUMBERS.sub(r"\\,;", INNERMOST.sub(separated, tex))
    parts = LENGTH.split(tex)
    parts[::2] = [DECIMAL.sub("{,}", part) for part in parts[::2]]
    return "".join(parts)


def prose(text: str) -> str:
    return UNBREAKABLE.sub(SPACE, ELISION.sub(r"\1’", text))


def typeset(text: str, english: str) -> str:
    """The passage with no-break spaces and French formulas. Code stays as it is."""
    parts, end = [], 0
    for span in QUOTE_CODE_OR_FORMULA.finditer(text):
        parts.append(prose(text[end : span.start()]))
        parts.append(formula(span[0], english) if span[3] else span[0])
        end = span.end()
    return "".join([*parts, prose(text[end:])])
