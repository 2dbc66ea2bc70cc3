"""The lines that fence what students must not see.

nbgrader passes over a line that is not exactly one of its markers, and publishes what
that line was meant to hide. So whatever looks like a marker, and isn't one, is refused.
"""

import re
import unicodedata
from itertools import zip_longest

from nbformat import NotebookNode
from nbgrader.utils import is_solution

REGIONS = ["SOLUTION", "HIDDEN TESTS", "MARK SCHEME"]
MARKER = re.compile(rf"^.*(BEGIN|END) ({'|'.join(REGIONS)}).*\n?", re.MULTILINE)

# The words of a marker, in English and in French, without accents or spaces.
EDGE = "begin(?:ning|s)?|begun|start|end|stop|debut|fin"
ANSWER = "solutions?|corriges?|correction|hidden|caches?|hide|secrets?|autotest"
SCHEME = "rubrics?|mark(?:ing)?scheme|bareme"
TOPIC = f"{ANSWER}|{SCHEME}|tests?|answers?|reponses?|sol|marks?|grading|private|hashed"
FILLER = "of|the|de|du|des|la|model|teacher|only|region|block|section|code|here|q"
WORDS = f"(?:{TOPIC}|{FILLER})*"
LABEL = re.compile(
    rf"(?:{EDGE}){WORDS}(?:{TOPIC}){WORDS}|{WORDS}(?:{TOPIC}){WORDS}(?:{EDGE})"
)
SHOUTED = re.compile(
    r"(?:BEGIN|END|DEBUT|FIN)(?![A-Za-z])|[A-Z_ -]+[ _-](?:BEGIN|END)\W*$"
)
WITHIN = re.compile(r"\b(?:BEGIN|END) +(?i:sol|hid|mark|test|rubr)|# *(?:BEGIN|END)_")
# Otter's way to hide one line.
TRAILING = re.compile(r"\S\s*#+ *(?:SOLUTION|HIDDEN)\b[A-Z ]*$")
MAX_LENGTH = 80


def check(cell: NotebookNode) -> None:
    """Raise ValueError unless the cell's markers are all real, and in pairs."""
    markers = list(MARKER.finditer(cell.source))
    if line := _lookalike(cell):
        name = cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get("id")
        raise ValueError(
            f"the line {line.strip()!r} of the cell {name!r} looks like a marker, but "
            "hides nothing. If it is misspelt, write BEGIN or END, a space, and "
            f"{', '.join(REGIONS[:-1])} or {REGIONS[-1]}. If students are meant to "
            "read it, reword it."
        )
    for begin, end in zip_longest(markers[::2], markers[1::2]):
        if not end or (begin[1], end[1], end[2]) != ("BEGIN", "END", begin[2]):
            raise ValueError(f"the marker {begin[0].strip()!r} has no matching partner")


def _lookalike(cell: NotebookNode) -> str:
    """The first line that its author may have taken for a marker."""
    code, lines = cell.cell_type == "code", cell.source.split("\n")
    # An answer with no marked solution is hidden whole.
    whole = hidden = is_solution(cell) and "BEGIN SOLUTION" not in cell.source
    for at, line in enumerate(lines):
        if marker := MARKER.match(line):
            hidden = whole or marker[1] == "BEGIN"
        elif _is_edge(line, code) or (code and not hidden and TRAILING.search(line)):
            return line
        elif not hidden and _is_title(line, code or is_solution(cell)):
            below = next(filter(str.strip, lines[at + 1 :]), "")
            if below and not MARKER.match(below):
                return line
    return ""


def _is_edge(line: str, code: bool) -> bool:
    """As `### BEGIN TESTS`, `<!-- fin du corrigé -->` or `END_RUBRIC`."""
    frame, text, letters = _parts(line)
    if WITHIN.search(line):
        return True
    if code and not frame.startswith(("#", "==", '"', "'")):
        return False
    if LABEL.fullmatch(letters):
        return frame not in ("", "-", "*", ">") or text.isupper()
    if frame.startswith(("##" if code else "<!--", "==")):
        text = text.upper()
    return bool(SHOUTED.match(text)) and (bool(frame) or text.startswith("BEGIN"))


def _is_title(line: str, work: bool) -> bool:
    """As `### HIDDEN TESTS` or `=== Corrigé ===`. A statement may have a "Barème"."""
    frame, _text, letters = _parts(line)
    secret = f"{ANSWER}|{SCHEME}" if work or not frame.startswith("#") else ANSWER
    return frame.startswith(("#", "==", "<!--")) and bool(
        re.fullmatch(f"{WORDS}(?:{secret}){WORDS}", letters)
    )


def _parts(line: str) -> tuple[str, str, str]:
    """The signs that open a short line, the rest of it, and its letters alone."""
    plain = unicodedata.normalize("NFKD", line).encode("ascii", "ignore").decode()
    text = plain.lstrip("#=<!-*_%/[{(>~'\" \t")
    if len(text.rstrip("#=-* ")) > MAX_LENGTH:
        return "", "", ""
    frame = plain[: len(plain) - len(text)].strip()
    return frame, text.strip(), re.sub("[^a-z]", "", text.lower())
