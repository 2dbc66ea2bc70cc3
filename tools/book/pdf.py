"""The printed book."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

FIRST_APPENDIX = "chapters/notation"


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
    for box in list(book.findall(nodes.container)):
        if "cell_input" in box["classes"] and "tag_hide-input" in box.parent["classes"]:
            box.parent.remove(box)
    for cell in book.findall(nodes.entry):
        if not cell.astext():
            cell.clear()


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", prepare_pdf)
