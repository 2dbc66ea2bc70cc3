"""What a passage and its translation must share."""

import re
from collections.abc import Callable

from book.quotes import EVAL, QUOTE_CODE_OR_FORMULA

ROLE = re.compile(r"\{(?!eval)([\w:-]+)\}`(?:[^`]*<)?([^`<>]+)>?`")
# A directive with the number or file that follows it, an option, a label, a heading.
STRUCTURE = re.compile(
    r"^ *(?:[:`]{3,}\{[\w:-]+\}(?: [\w/.-]*\d[\w/.-]*$)?|:(?:label|class|name):.*"
    r"|:[\w-]+:|\([\w-]+\)=$|#+(?= ))|(?<=\$\$ )\([\w-]+\)$",
    re.M,
)
LINK = re.compile(r"\]\(([^)\s]+)\)")
WORDS_IN_FORMULA = re.compile(r"\\(?:text|textrm|mbox)\{(?:[^{}]|\{[^{}]*\})*\}")
SPACING = re.compile(r"\\(?:[\\,;! ]|q?quad|(?:begin|end)\{aligned\})|[\s&$]")
NUMBER = re.compile(r"\d+(?:[.,]\d+|[ \xa0\u202f]\d{3}\b)*")
ENGLISH = re.compile(r"\b(?:the|and|which|with|that|is)\b")


def bare(formula: str) -> str:
    """Without its words and layout, and with intervals and numbers in one notation."""
    tex = SPACING.sub("", WORDS_IN_FORMULA.sub("", formula))
    tex = re.sub(r"(?<=\d)(?:\{,\}|\.)(?=\d)", "", tex).rstrip(".,;")
    return tex.translate(str.maketrans("[]);", "(((,"))


def without_roles(text: str) -> str:
    """Also without the fences of directives, whose content is prose."""
    return ROLE.sub(" ", re.sub(r"^```\{.*\n((?s:.*?))^```$", r"\1", text, flags=re.M))


def prose(text: str) -> str:
    text = QUOTE_CODE_OR_FORMULA.sub("_", without_roles(text))
    return STRUCTURE.sub("", LINK.sub("", text))


def spans(text: str, group: int) -> list[str]:
    found = QUOTE_CODE_OR_FORMULA.finditer(without_roles(text))
    return [span[0] for span in found if span[group]]


# For each kind, the items of a text: as they are compared, and as they are written.
KINDS: dict[str, Callable[[str], dict[str, str]]] = {
    "formula": lambda text: {bare(tex): tex for tex in spans(text, 3)},
    "quoted value": lambda text: {code: code for code in EVAL.findall(text)},
    "reference": lambda text: {role[2]: role[2] for role in ROLE.finditer(text)},
    "link": lambda text: {link: link for link in LINK.findall(text)},
    "code": lambda text: {" ".join(code.split()): code for code in spans(text, 2)},
    "number": lambda text: {
        re.sub(r"\D", "", number): number for number in NUMBER.findall(prose(text))
    },
}


def differences(english: str, translation: str) -> list[str]:
    found = []
    for kind, items in KINDS.items():
        wanted, given = items(english), items(translation)
        found += [f"lacks the {kind} {wanted[i]}" for i in wanted if i not in given]
        found += [f"adds the {kind} {given[i]}" for i in given if i not in wanted]
    marks = [
        [mark.strip() for mark in STRUCTURE.findall(text)]
        for text in (english, translation)
    ]
    if marks[0] != marks[1]:
        found.append(f"has the marks {marks[1]}, and the English {marks[0]}")
    if english == translation and ENGLISH.search(prose(english)):
        found.append("is still in English")
    return found
