"""The glossary's terms, and the index that is made of them and of named results."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.locale import get_translation
from sphinx.transforms import SphinxTransform

PAGE = "chapters/glossary"
ENTRY = re.compile(r"^(.+)\n: (.+) · (.+)\\\n(.+)", re.M)
LABEL = re.compile(r"\{(?:prf:ref|ref|numref)\}`(?:[^`]*<)?([\w-]+)>?`")
INDEXED = {"theorem", "lemma", "proposition", "corollary", "definition", "example"}
_ = get_translation("book")


@dataclass(frozen=True)
class Term:
    """An entry of the glossary, and the label of the passage that defines it."""

    heading: str
    own: list[str]  # Its names in the edition's language.
    translations: list[str]
    label: str

    @property
    def names(self) -> list[str]:
        return [self.heading, *self.own, *self.translations]

    @cached_property
    def anchor(self) -> str:
        return "term-" + fold(self.own[0]).replace(" ", "-")


def fold(words: str) -> str:
    """Lower case, with no accent or punctuation. `_static/book.js` does the same."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", words.lower()))
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", bare)))


def names(words: str) -> list[str]:
    """ "A, or b (AB)" has the names "A", "b" and "AB"."""
    parts = re.split(r", o[ru] |, | \(|\)$", re.sub(r"[*$]", "", words))
    return [part.strip() for part in parts if part]


def read_terms(root: Path) -> list[Term]:
    text = (root / f"{PAGE}.md").read_text(encoding="utf-8")
    return [
        Term(heading, names(heading), names(other) + names(korean), labels[-1])
        for heading, other, korean, meaning in ENTRY.findall(text)
        if (labels := LABEL.findall(meaning))
    ]


def index_at(node: nodes.Element, anchor: str, headings: list[str]) -> None:
    entries = [("single", heading, anchor, "", None) for heading in headings]
    node.insert(1, addnodes.index(entries=entries, inline=False))


def capitalised(words: str) -> str:
    return words if words[1:2] == "-" else words[0].upper() + words[1:]


class Index(SphinxTransform):
    """Give each term an anchor, and an entry of the index where it is defined."""

    default_priority = 840  # Before Sphinx collects the entries.

    def apply(self, **options: object) -> None:
        if PAGE not in self.env.found_docs:
            return
        self.env.note_dependency(str(self.env.doc2path(PAGE)))
        terms = read_terms(Path(self.env.srcdir))
        if self.env.docname == PAGE:
            anchors = {fold(term.heading): [term.anchor] for term in terms}
            for node in self.document.findall(nodes.term):
                node["ids"] = anchors.get(fold(node.astext()), [])
        for node in list(self.document.findall(nodes.Element)):
            for anchor in node["ids"]:
                found = [n for t in terms if t.label == anchor for n in t.own]
                found += [] if found else self.titles(node, anchor)
                if found:
                    index_at(node, anchor, [capitalised(name) for name in found])

    def titles(self, node: nodes.Element, anchor: str) -> list[str]:
        """A statement is found under its title, and an example under "Examples"."""
        kind, title = node.get("realtype"), node.get("title", "").strip()[1:-1]
        title = re.sub(
            r"^(The|An?|Les?|La|Une?) |^L['’]| \(\d{4}\)|, \d{4}", "", title
        ).replace(";", ",")
        if kind not in INDEXED or anchor != node["label"] or not title or "$" in title:
            return []
        examples = _("Examples by hand")
        return [f"{examples}; {title}" if kind == "example" else title]


def setup(app: Sphinx) -> None:
    app.add_transform(Index)
