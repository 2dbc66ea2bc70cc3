"""The printed book."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.locale import get_translation
from sphinx.writers.latex import LaTeXTranslator
from sphinx_proof.nodes import (
    NODE_TYPES,
    depart_latex_admonition,
    visit_latex_admonition,
)

from book.mathematics import join_lines

FIRST_APPENDIX = "chapters/notation"
ROOM = 44  # The width of a box, in em.
LONG_NAME = re.compile(r"\w{17}")
KOREAN = re.compile("([가-힣]+)")


def latex(code: str) -> nodes.raw:
    return nodes.raw("", code, format="latex")


def label_citations(node: nodes.Element, page: str) -> None:
    """Give each citation the label that its entry links back to."""
    if isinstance(node, addnodes.start_of_file):
        page = node["docname"]
    for child in node.children:
        if isinstance(child, nodes.Element):
            label_citations(child, page)
    if "bibtex-citation" in node["classes"]:
        for name in node["ids"]:
            label = rf"\phantomsection\label{{\detokenize{{{page}:{name}}}}}"
            node.insert(0, latex(label))


def mark_korean(book: nodes.document) -> None:
    """The glossary's Korean needs a font of its own."""
    for text in [text for text in book.findall(nodes.Text) if KOREAN.search(text)]:
        parts = [
            latex(rf"{{\koreanfont {part}}}") if i % 2 else nodes.Text(part)
            for i, part in enumerate(KOREAN.split(text))
        ]
        text.parent.replace(text, parts)


def open_statement(writer: LaTeXTranslator, statement: nodes.Element) -> None:
    """sphinx-proof's is in English, and is lost under a title with an apostrophe."""
    page, label = writer.curfilestack[-1], statement["label"]
    numbers = writer.builder.env.toc_fignumbers[page][statement["countertype"]]
    name = get_translation("proof")(statement["realtype"].title())
    number = ".".join(map(str, numbers[statement["ids"][0]]))
    statement.next_node(nodes.title).insert(0, nodes.Text(f"{name} {number}"))
    writer.body.append(rf"\phantomsection\label{{{page}:{label}}}")
    visit_latex_admonition(writer)


def close_statement(writer: LaTeXTranslator, _: nodes.Element) -> None:
    depart_latex_admonition(writer)


def widen_names(table: nodes.table) -> None:
    """Equal columns, where LaTeX would squeeze a long name beside long sentences."""
    rows = table.findall(nodes.row)
    names = (
        n for row in rows for cell in row[:-1] for n in cell.findall(nodes.literal)
    )
    if any(LONG_NAME.search(name.astext()) for name in names):
        table["classes"] += ["colwidths-given", "longtable"]
        for column in table.findall(nodes.colspec):
            column["colwidth"] = 1


def prepare_pdf(app: Sphinx, book: nodes.document, _: str) -> None:
    """Number as the site does; drop folded code, and the blank line in empty cells."""
    if app.builder.format != "latex":
        return
    for page in list(book.findall(addnodes.start_of_file)):
        if page["docname"] == "genindex":  # LaTeX prints the index at the end.
            page.parent.remove(page)
        if page["docname"] == FIRST_APPENDIX:
            page.insert(0, latex(r"\appendix"))
        if number := app.env.toc_secnumbers.get(page["docname"], {}).get(""):
            page.insert(0, latex(rf"\setcounter{{chapter}}{{{number[0] - 1}}}"))
            page.insert(0, latex(r"\setcounter{secnumdepth}{2}"))
    book.insert(0, latex(r"\setcounter{secnumdepth}{-1}"))
    label_citations(book, app.config.root_doc)
    mark_korean(book)
    join_lines(app, book, ROOM)
    for table in book.findall(nodes.table):
        widen_names(table)
    for box in list(book.findall(nodes.container)):
        if "cell_input" in box["classes"] and "tag_hide-input" in box.parent["classes"]:
            box.parent.remove(box)
    for cell in book.findall(nodes.entry):
        if not cell.astext():
            cell.clear()


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx_proof")
    for kind in NODE_TYPES.values():
        app.add_node(kind, override=True, latex=(open_statement, close_statement))
    app.connect("doctree-resolved", prepare_pdf)
