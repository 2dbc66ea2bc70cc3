"""What an earlier pack asked, read from its source: the teacher may have edited it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import nbformat

from classif_tp.errors import Refusal
from classif_tp.pack.source import Source
from classif_tp.setting.bank import LANGUAGES, Entry, Item, Table

HEADING = re.compile(r"(?m)^#+ (?:Question \d+\. )?(.*?)(?:\([\d.,]+\s+points?\))?\s*$")
FUNCTION = re.compile(r"(?m)^def (\w+)")

Words = tuple[str, ...]


@dataclass(frozen=True)
class Earlier:
    """An earlier TP. `settings` are those of its draw, as far as it recorded them."""

    settings: Table
    titles: set[Words]
    functions: set[str]
    phrases: set[Words]

    @classmethod
    def read(cls, root: Path) -> Self:
        """The TP of the pack at `root`, which is only read."""
        if not (path := root / "source.ipynb").is_file():
            raise Refusal(f"{root} is not a pack: it lacks source.ipynb.")
        language = Source.read(path).language
        notebook = nbformat.read(path, 4)
        text = "\n".join(cell.source for cell in notebook.cells)
        return cls(
            {**notebook.metadata.get("tp", {}), "language": language},
            set(map(_words, HEADING.findall(text))),
            set(FUNCTION.findall(text)),
            _phrases(text),
        )

    def asked(self, entry: Entry) -> bool:
        """Whether it has the entry's title, or one of its functions."""
        heads = [
            entry.items(variant, language)[0]
            for variant in range(len(entry.variants))
            for language in LANGUAGES
        ]
        return any(
            _words(head.title) in self.titles
            or self.functions & set(FUNCTION.findall(f"{head.setup}\n{head.answer}"))
            for head in heads
        )

    def distance(self, entry: Entry, variant: int) -> int:
        """How much of a variant's statements it lacks."""

        def lacking(items: list[Item]) -> int:
            return sum(len(_phrases(one.statement) - self.phrases) for one in items)

        return min(lacking(entry.items(variant, language)) for language in LANGUAGES)


def _words(text: str) -> Words:
    return tuple(re.findall(r"\w+", text.casefold()))


def _phrases(text: str) -> set[Words]:
    words = _words(text)
    return set(zip(words, words[1:], words[2:], strict=False))
