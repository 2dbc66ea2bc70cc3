"""A page and its French: what is wrong with the pair, and the French page."""

import re
from collections.abc import Collection, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from book import french, glossary, parity, passages, quotes
from book.language import IN_ENGLISH
from book.passages import Passage

FOLDER = Path("translations/fr")
SAMPLE_TP = "lib/classif_tp/sample.ipynb"
# The sheets are made from their solutions, and the exams have their own French.
PAGES = (
    "chapters/*.md",
    "chapters/*.ipynb",
    "exercises/*.md",
    "exercises/*/*.md",
    "exercises/solutions/*.ipynb",
    "genindex.md",
)


def alphabetical(passage: str) -> str:
    """An entry of the glossary sorts by its term, and "## De D à K" by its D."""
    letter = re.match(r"#.*?\b([A-Z])\b", passage)
    return glossary.fold(letter[1] if letter else passage)


@dataclass
class Pair:
    root: Path
    page: Path  # From the root.

    @property
    def file(self) -> Path:
        return FOLDER / self.page.with_suffix(".md")

    def is_among(self, edited: Collection[Path] | None) -> bool:
        """Whether its English or its French was edited. None stands for every file."""
        own = self.root / self.page, self.root / self.file
        return edited is None or any(path in edited for path in own)

    @cached_property
    def notebook(self) -> NotebookNode:
        return nbformat.read(self.root / self.page, as_version=4)

    @cached_property
    def english(self) -> list[Passage]:
        if self.page.suffix == ".ipynb":
            return passages.of_notebook(self.notebook)
        return passages.of_text((self.root / self.page).read_text("utf-8-sig"))

    @cached_property
    def written(self) -> dict[str, Passage]:
        """The French, by key, whether it is current or not."""
        path = self.root / self.file
        try:
            found = passages.read(path.read_text("utf-8-sig")) if path.exists() else []
        except ValueError as error:
            raise ValueError(f"{self.file}: {error}") from None
        return {passage.key: passage for passage in found}

    def current(self, english: Passage) -> Passage | None:
        """The French of this very text, even if the text has moved to another cell."""
        own = [self.written[english.key]] if english.key in self.written else []
        candidates = (*own, *self.written.values())
        return next((p for p in candidates if p.digest == english.digest), None)

    def stale(self) -> list[Passage]:
        """The English that is new, or has changed since it was translated."""
        return [english for english in self.english if not self.current(english)]

    def faults(self) -> Iterator[str]:
        """Where current French departs from its English, or has none."""
        used = {english.key for english in self.english}
        for english in self.english:
            if passage := self.current(english):
                used.add(passage.key)
                for fault in parity.differences(english.text, passage.text):
                    yield f"{passage.key} {fault}"
        for key in sorted(self.written.keys() - used):
            yield f"{key} translates nothing: delete it"

    def accept(self) -> None:
        """Record that each passage now translates the English under its key."""
        digests = {english.key: english.digest for english in self.stale()}
        accepted = [
            replace(passage, digest=digests.get(key, passage.digest))
            for key, passage in self.written.items()
        ]
        (self.root / self.file).write_text("\n".join(map(str, accepted)), "utf-8")
        del self.written

    def text(self, english: Passage, values: dict[str, str], plain: bool) -> str:
        """The French with its values, or the English where no French can be shown."""
        form, mark = ("{}", "") if plain else (quotes.ROLE, quotes.IN_FORMULA)
        passage = self.current(english)
        if not passage or not set(quotes.EVAL.findall(passage.text)) <= values.keys():
            return quotes.filled(english.text, values, form, mark)
        # First the values in formulas, which are then set as formulas are.
        text, model = (
            quotes.QUOTE_CODE_OR_FORMULA.sub(
                lambda s: quotes.filled(s[0], values, form, mark) if s[3] else s[0],
                text,
            )
            for text in (passage.text, english.text)
        )
        in_french = {code: french.number(value) for code, value in values.items()}
        return quotes.filled(french.typeset(text, model), in_french, form)

    def french_text(self) -> str:
        top, *rest = (self.text(part, {}, plain=True) for part in self.english)
        if self.page == Path(f"{glossary.PAGE}.md"):
            rest.sort(key=alphabetical)
        return "\n\n".join([top, *rest]) + "\n"

    def french_notebook(self) -> NotebookNode:
        notebook = deepcopy(self.notebook)
        for cell, after in pairwise([*notebook.cells, nbformat.v4.new_raw_cell()]):
            values = quotes.stored(cell, after) or {}
            if quotes.expressions(cell) and not values:
                continue  # The build will say that the page must be run.
            for key, holder, field in passages.places(cell):
                english = passages.original(key, holder[field])
                holder[field] = self.text(english, values, field in quotes.PLAIN)
        return notebook


def pairs(root: Path) -> list[Pair]:
    pages = {path.relative_to(root) for glob in PAGES for path in root.glob(glob)}
    pages |= {Path(SAMPLE_TP)} if (root / "exercises/tp").is_dir() else set()
    return [Pair(root, p) for p in sorted(pages) if p != Path(f"{IN_ENGLISH}.md")]


def say_what_is_stale(root: Path, edited: Collection[Path] | None = None) -> None:
    """For the edited files, or for all of them."""
    for pair in pairs(root):
        if not pair.is_among(edited):
            continue
        if keys := ", ".join(passage.key for passage in pair.stale()):
            print(
                f"{pair.file}: shown in English: {keys}. Mend the French, then run\n"
                f"  .venv/bin/python tools/translate.py --accept {pair.page}"
            )
