"""What a check says, in the language of the sheet."""

import re
from importlib import import_module

from classif.practice import keys


def translate(text: str, language: str) -> str:
    """Replace each known sentence, the longest first. The rest stays English."""
    if language == "en":
        return text
    sentences = import_module(f"{keys.__name__}.french").SENTENCES
    for english in sorted(sentences, key=len, reverse=True):
        blanks = "(.+?)".join(map(re.escape, english.split("{}")))
        pattern = blanks + "$" if english.endswith("{}") else blanks
        for found in reversed(list(re.finditer(pattern, text, re.M))):
            french = sentences[english].format(*found.groups())
            text = text[: found.start()] + french + text[found.end() :]
    return text
