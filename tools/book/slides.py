"""A deck for each chapter, in one file that needs no other, on reveal.js."""

import base64
import mimetypes
import re
from functools import cache
from html import escape
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from docutils import nodes
from jinja2 import Environment, FileSystemLoader
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from sphinx.application import Sphinx
from sphinx.locale import get_translation

from book.language import counterparts, spelt_date
from book.mathematics import join_lines
from book.settings import chapter_of
from book.slide_plan import plan

_ = get_translation("book")
CHAPTER = re.compile(r"chapters/(\d\d-.+)")
DECK = Path(__file__).parent / "deck"
# A slide's width, in em of its type at 32 px.
ROOM = 37
# The page's tree as it is before its slide marks are removed.
MARKED: dict[str, nodes.document] = {}


@cache
def embedded(path: Path) -> str:
    content = base64.b64encode(path.read_bytes()).decode()
    return f"data:{mimetypes.guess_type(path)[0]};base64,{content}"


def asset(name: str, package: str | None = None) -> str:
    spec = find_spec(package) if package else None
    return embedded((Path(str(spec.origin)).parent if spec else DECK) / name)


def keep_tree(app: Sphinx, tree: nodes.document, page: str) -> None:
    if app.builder.name == "html" and CHAPTER.fullmatch(page):
        MARKED[page] = tree.deepcopy()


def heading(text: str) -> nodes.raw:
    """A cell's `slide`: a line of title, then the words that lead to the result."""
    markdown = MarkdownIt(options_update={"html": False, "typographer": True})
    markdown.enable("smartquotes").use(
        dollarmath_plugin, renderer=lambda tex, _options: rf"\({escape(tex)}\)"
    )
    title, _, lead = text.strip().partition("\n")
    paragraphs = markdown.render(f"{title}\n\n{lead}")
    return nodes.raw(
        "", f'<div class="slide-heading">{paragraphs}</div>', format="html"
    )


def chapter_html(app: Sphinx, page: str) -> BeautifulSoup:
    """The marked page, with its images inside and its links seen from `slides/`."""
    builder: Any = app.builder
    tree = MARKED.pop(page)
    tree.settings = builder.docsettings
    for image in tree.findall(nodes.image):
        image["uri"] = embedded(Path(app.srcdir) / image["uri"])
    join_lines(app, tree, ROOM)
    for cell in tree.findall(nodes.container):
        if text := cell.get("cell_metadata", {}).get("slide"):
            cell.append(heading(text))
    writer = builder.create_translator(tree, builder)
    tree.walkabout(writer)
    soup = BeautifulSoup("".join(writer.fragment), "html.parser")
    for mark in soup.select(".headerlink"):
        mark.decompose()
    for link in soup.select("a.reference.internal"):
        address = re.sub("^(?=#)", f"{Path(page).name}.html", str(link["href"]))
        link.attrs.update(href=f"../chapters/{address}", target="_blank")
    return soup


def write_deck(app: Sphinx, page: str, _template: str, context: Any, tree: Any) -> None:
    if page not in MARKED or tree is None:
        return
    address = f"slides/{Path(page).name}.html"
    slides = plan(chapter_html(app, page))
    title = app.env.titles[page].astext()
    template = Environment(loader=FileSystemLoader(DECK)).get_template("deck.html")
    days = app.config.course.dates(chapter_of(page))
    dates = [spelt_date(day, "long", app.config.language) for day in days]
    deck = template.render(
        title=title,
        slides=slides,
        counterparts=counterparts(app.config, address),
        dates=dates,
        asset=asset,
        config=app.config,
        _=_,
    )
    target = Path(app.outdir) / address
    target.parent.mkdir(exist_ok=True)
    target.write_text(deck, encoding="utf-8")
    link = f'<p class="chapter-links"><a href="../{address}">{_("Slides")}</a></p>'
    context["body"] = context["body"].replace("</h1>", f"</h1>\n{link}", 1)


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", keep_tree, priority=100)
    app.connect("html-page-context", write_deck)
