"""The search's index, which Pagefind makes from one record for each passage.

A passage is a statement, an entry of the glossary or of the reference, or the rest of
a section. So a hit opens the page where the words are, and not at its top.
"""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from bs4 import BeautifulSoup, SoupStrainer, Tag
from sphinx.application import Sphinx

from book import glossary
from book.plain_text import plain_text

HEADINGS = ["h1", "h2", "h3", "h4"]


@dataclass
class Passage:
    page: str
    anchors: list[str]
    place: str
    title: str
    text: str

    @property
    def weight(self) -> float:
        """Chapters rank above sheets, and both above the library's reference."""
        if self.page == "chapters/library":
            return 0.2
        return 1 if self.page.startswith("chapters/") else 0.4


def passages(page: str, article: Tag) -> Iterator[Passage]:
    """Take each passage out of the article, the innermost first."""
    place = plain_text(*article.select("h1")[:1])
    for code in article.select(".cell_input, .toctree-wrapper"):
        code.decompose()
    for box in article.select("div.proof[id]:has(> .admonition-title)"):
        title = box.select(".admonition-title")[0].extract()
        text = plain_text(box.extract())
        yield Passage(page, [str(box["id"])], place, plain_text(title), text)
    for term in reversed(article.select("dt[id]")):
        meaning, name = term.find_next_sibling("dd"), str(term["id"])
        title_text = plain_text(term.extract())
        text = plain_text(meaning.extract()) if meaning else ""
        yield Passage(page, [name], place, name if "." in name else title_text, text)
    for section in reversed(article.select("section[id]")):
        if heading := section.find(HEADINGS, recursive=False):
            labels = section.find_all("span", id=True, recursive=False)
            anchors = [str(node["id"]) for node in (section, *labels)]
            title_text = plain_text(heading.extract())
            text = plain_text(section.extract())
            yield Passage(page, anchors, place, title_text, text)


def record(passage: Passage, terms: list[glossary.Term]) -> str:
    """A page for Pagefind. A term's names are a filter, for an exact match."""
    names = [
        glossary.fold(name)
        for term in terms
        if {term.label, term.anchor} & set(passage.anchors)
        for name in (term.heading, *term.english, *term.translations)
    ]
    filters = "".join(f'<meta data-pagefind-filter="term:{name}">' for name in names)
    address = f"{passage.page}.html#{passage.anchors[0]}"
    return (
        f'<html lang="en"><head>{filters}'
        f'<meta data-pagefind-meta="url[content]" content="{address}">'
        f'<meta data-pagefind-meta="place[content]" content="{escape(passage.place)}">'
        f'</head><body><h1 data-pagefind-weight="{8 * passage.weight}">'
        f"{escape(passage.title)}</h1>"
        f'<p data-pagefind-weight="{passage.weight}">{escape(passage.text)}</p>'
    )


def records(app: Sphinx) -> Iterator[str]:
    pages = app.env.found_docs - {"genindex"}
    terms = glossary.read_terms(Path(app.srcdir)) if glossary.PAGE in pages else []
    for page in sorted(pages):
        text = (Path(app.outdir) / f"{page}.html").read_text(encoding="utf-8")
        article = BeautifulSoup(text, "html.parser", parse_only=SoupStrainer("article"))
        yield from (record(passage, terms) for passage in passages(page, article))


def write_index(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.builder.name != "html":
        return
    index = Path(app.outdir) / "pagefind"
    shutil.rmtree(index, ignore_errors=True)
    with TemporaryDirectory() as folder:
        for i, text in enumerate(records(app)):
            Path(folder, f"{i}.html").write_text(text, encoding="utf-8")
        options = ["--site", folder, "--output-path", str(index), "--silent"]
        subprocess.run([sys.executable, "-m", "pagefind", *options], check=True)


def setup(app: Sphinx) -> None:
    app.connect("build-finished", write_index)
