"""What a check says, in the language of the sheet."""

import re
from importlib import import_module

from classif.practice import keys

BETWEEN_SENTENCES = re.compile(r"(?<=[.:?]) ")


def translate(line: str, language: str) -> str:
    """A line in the given language. One that is not wholly known stays English."""
    return line if language == "en" else in_french(line) or line


def in_french(line: str) -> str | None:
    """The French of a line that is an entry of the table, or several end to end."""
    table = import_module(f"{keys.__name__}.french")
    for english, french in table.BEFORE_CODE.items():
        if line.startswith(english):
            return french + line.removeprefix(english)
    for space in BETWEEN_SENTENCES.finditer(line):
        first = _entry(line[: space.start()], table.SENTENCES, table.VALUES)
        if first and (rest := in_french(line[space.end() :])):
            return f"{first} {rest}"
    return _entry(line, table.SENTENCES, table.VALUES)


def _entry(text: str, sentences: dict[str, str], values: dict[str, str]) -> str | None:
    """The French of the entry that is this whole text, with its blanks filled."""
    if text in sentences:
        return sentences[text]
    described = re.compile(rf"(?:^|(?<=, ))({'|'.join(values)})(?= )")
    for english in (english for english in sentences if "{}" in english):
        pattern = "(.+?)".join(map(re.escape, english.split("{}")))
        if found := re.fullmatch(pattern, text):
            blanks = (described.sub(lambda v: values[v[0]], b) for b in found.groups())
            return sentences[english].format(*blanks)
    return None
