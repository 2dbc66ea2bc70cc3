"""The search's index, which Pagefind makes from one record for each passage.

A passage is a statement, an entry of the glossary or of the reference, or the rest of
a section. So a hit opens the page where the words are, and not at its top.
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

from book import glossary
from book.mathematics import typesetter
from book.plain_text import plain_text
from book.typesetter import Typesetter

HEADINGS = ["h1", "h2", "h3", "h4"]
NUMBERED = re.compile(r"^\w+\s\w+\.\d+")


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


def passages(page: str, article: Tag, typeset: Typesetter) -> Iterator[Passage]:
    """Take each passage out of the article, the innermost first."""
    read = partial(plain_text, typeset=typeset)
    place = "".join(map(read, article.select("h1", limit=1)))
    for code in article.select(".cell_input, .toctree-wrapper, template"):
        code.decompose()
    for box in article.select("div.proof[id]:has(> .admonition-title)"):
        title = box.select(".admonition-title")[0].extract()
        text = read(box.extract())
        yield Passage(page, [str(box["id"])], place, read(title), text)
    for term in reversed(article.select("dt[id]")):
        meaning, name = term.find_next_sibling("dd"), str(term["id"])
        title_text = read(term.extract())
        text = read(meaning.extract()) if meaning else ""
        yield Passage(page, [name], place, name if "." in name else title_text, text)
    for section in reversed(article.select("section[id]")):
        if heading := section.find(HEADINGS, recursive=False):
            labels = section.find_all("span", id=True, recursive=False)
            anchors = [str(node["id"]) for node in (section, *labels)]
            title_text = read(heading.extract())
            text = read(section.extract())
            yield Passage(page, anchors, place, title_text, text)


def words_of(*names: str) -> set[str]:
    return {word for name in names for word in glossary.fold(name).split()}


def record(passage: Passage, terms: list[glossary.Term], language: str) -> str:
    """A page for Pagefind. Its filters match whole words, and put a passage first."""
    defined = [term for term in terms if term.label in passage.anchors]
    listed = [term for term in terms if term.anchor in passage.anchors]
    names = [name for term in defined + listed for name in term.names]
    filters = {
        "term": set(map(glossary.fold, names + NUMBERED.findall(passage.title))),
        "defines": words_of(*(name for term in defined for name in term.names)),
        "heading": words_of(passage.title, *passage.anchors)
        if passage.weight == 1
        else (),
    }
    tags = "".join(
        f'<meta data-pagefind-filter="{kind}:{value}">'
        for kind, values in filters.items()
        for value in sorted(values)
    )
    address = f"{passage.page}.html#{passage.anchors[0]}"
    return (
        f'<html lang="{language}"><head>{tags}'
        f'<meta data-pagefind-meta="url[content]" content="{address}">'
        f'<meta data-pagefind-meta="place[content]" content="{escape(passage.place)}">'
        f'</head><body><h1 data-pagefind-weight="{8 * passage.weight}">'
        f"{escape(passage.title)}</h1>"
        f'<p data-pagefind-weight="{passage.weight}">{escape(passage.text)}</p>'
    )


def kept(app: Sphinx, page: str) -> Path:
    return app.doctreedir / "passages" / f"{page}.json"


def keep_passages(app: Sphinx, page: str, _: str, context: Any, tree: Any) -> None:
    """As a page is written, so that a later build reads only the pages that changed."""
    if tree is None or app.builder.name != "html":
        return
    article = BeautifulSoup(context["body"], "html.parser")
    found = [asdict(passage) for passage in passages(page, article, typesetter(app))]
    kept(app, page).parent.mkdir(parents=True, exist_ok=True)
    kept(app, page).write_text(json.dumps(found))


def records(app: Sphinx) -> Iterator[str]:
    pages = app.env.found_docs - {"genindex"}
    terms = glossary.read_terms(Path(app.srcdir)) if glossary.PAGE in pages else []
    for page in sorted(pages):
        for fields in json.loads(kept(app, page).read_text()):
            yield record(Passage(**fields), terms, app.config.language)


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
    app.connect("html-page-context", keep_passages, priority=800)
    app.connect("build-finished", write_index)
