"""The printed book."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

FIRST_APPENDIX = "chapters/notation"


def prepare_pdf(app: Sphinx, book: nodes.document, _: str) -> None:
    """Letter the appendices; drop folded code, and the blank line in empty cells."""
    if app.builder.format != "latex":
        return
    for page in list(book.findall(addnodes.start_of_file)):
        if page["docname"] == "genindex":  # LaTeX prints the index at the end.
            page.parent.remove(page)
        if page["docname"] == FIRST_APPENDIX:
            page.insert(0, nodes.raw("", r"\appendix", format="latex"))
    for box in list(book.findall(nodes.container)):
        if "cell_input" in box["classes"] and "tag_hide-input" in box.parent["classes"]:
            box.parent.remove(box)
    for cell in book.findall(nodes.entry):
        if not cell.astext():
            cell.clear()


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", prepare_pdf)
