"""French typography, for text that is written with points and ordinary spaces."""

import re

CODE_OR_FORMULA = re.compile(r"(```.*?```|`[^`]+`|\$\$.+?\$\$|\$[^$]+\$)", re.DOTALL)
UNBREAKABLE = re.compile(r"(?<!\|) (?=[:;?!%»])|(?<=«) |(?<=\d) (?=\d{3}\b)")
# Between coordinates: a comma, or a semicolon where the comma is the decimal mark.
SEPARATOR = "\N{INVISIBLE SEPARATOR}"


def typeset(text: str, language: str) -> str:
    """French gets its decimal commas and no-break spaces, except in code."""
    if language != "fr":
        return text.replace(SEPARATOR, ", ")
    pieces = CODE_OR_FORMULA.split(text)
    for i, piece in enumerate(pieces):
        if piece.startswith("`"):
            continue
        comma, semicolon = ("{,}", r"\,;\, ") if i % 2 else (",", " ; ")
        piece = re.sub(r"(?<=\d)\.(?=\d)", comma, piece).replace(SEPARATOR, semicolon)
        pieces[i] = piece if i % 2 else UNBREAKABLE.sub("\N{NO-BREAK SPACE}", piece)
    return "".join(pieces)
