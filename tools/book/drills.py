"""The drills: a chapter's problems, drawn by the build and checked in the page."""

from pathlib import Path
from random import Random
from typing import Any

from docutils import nodes
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.locale import get_translation
from sphinx.util.docutils import SphinxDirective

from classif_tp.errors import Refusal
from classif_tp.problems import problem, web

_ = get_translation("book")
FOLDER = "exercises/drills"
# The first draw, and eight others.
DRAWS = 9
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
TEMPLATES.filters.update(block=web.block, line=web.line, encoded=web.encoded)
TEMPLATES.globals.update(_=_)


class Drills(SphinxDirective):
    """`{drills} 5` stands for the problems of chapter 5, each in a section."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        language = self.config.language
        sections: list[nodes.Node] = []
        try:
            for path in sorted(problem.PUBLIC.glob(f"{self.arguments[0]:0>2}-*.toml")):
                self.env.note_dependency(str(path))
                if (one := problem.read(path)).automatic:
                    draws = one.draws("drill", DRAWS, Random(one.name))
                    sections.append(section(one, [d.text(language) for d in draws]))
        except Refusal as error:
            raise ExtensionError(str(error)) from None
        if not sections:
            raise self.error(f"No problem is of chapter {self.arguments[0]}.")
        advice = _(
            "Type a whole number in full. For any other, type a fraction, or three "
            "significant digits unless more are asked for. Then press Enter."
        )
        return [nodes.paragraph("", str(advice), classes=["drill"]), *sections]


def section(one: problem.Problem, texts: list[problem.Text]) -> nodes.section:
    page = TEMPLATES.get_template("drill.html").render(name=one.name, texts=texts)
    return nodes.section(
        "",
        nodes.title("", texts[0].title),
        nodes.raw("", page, format="html"),
        ids=[nodes.make_id(one.name)],
        classes=["drill"],
    )


def link_to_drills(app: Sphinx, tree: nodes.document, page: str) -> None:
    """End a chapter with the way to its drills, and open a sheet with it."""
    folder, _slash, name = page.rpartition("/")
    drills = f"{FOLDER}/{name}"
    if folder not in ("chapters", "exercises") or drills not in app.env.found_docs:
        return
    if app.builder.name != "html" or name == "index":
        return
    address = app.builder.get_relative_uri(page, drills)
    words = str(_("Drills: short problems to solve by hand, checked at once."))
    line = nodes.paragraph("", "", nodes.reference("", words, refuri=address))
    place = tree.next_node(nodes.section)
    if folder == "chapters":
        list(tree.findall(nodes.section))[-1].append(line)
    else:
        place.insert(place.index(place.next_node(nodes.paragraph)) + 1, line)


def leave_out_of_print(app: Sphinx, tree: nodes.document, page: str) -> None:
    if app.builder.format == "html":
        return
    for start in list(tree.findall(nodes.Element)):
        if start.get("docname", "").startswith(f"{FOLDER}/") and start.parent:
            start.parent.remove(start)


def add_script(app: Sphinx, page: str, *_details: Any) -> None:
    if page.startswith(f"{FOLDER}/"):
        app.add_css_file("drills.css")
        app.add_js_file("drills.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.add_directive("drills", Drills)
    # After the notebooks and the slides have taken their copies of the page.
    app.connect("doctree-resolved", link_to_drills, priority=950)
    app.connect("doctree-resolved", leave_out_of_print)
    app.connect("html-page-context", add_script)
