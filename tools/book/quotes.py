"""The numbers that the prose quotes, as in {eval}`f"{error:.3f}"`.

A notebook is stored with a hidden cell after each text that quotes, which prints the
values. So the gate checks them like any output, and the build needs no kernel.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.util.docutils import SphinxRole

TAG = "quoted"
EVAL = re.compile(r"\{eval\}`([^`]+)`")
QUOTE_CODE_OR_FORMULA = re.compile(
    rf"{EVAL.pattern}|(`+)(?s:.+?)\2|(\$\$?)(?:{EVAL.pattern}|[^$])+?\3"
)
# No role can stand in a formula. This follows a value there, and prints nothing.
IN_FORMULA = "{}{}{}"
ROLE = "{{quoted}}`{}`"
# The places of a cell in which no role can stand.
PLAIN = ("alt", "slide")
HEADER = "# Generated: what the cell above quotes.\n# fmt: off\n"


def texts(cell: NotebookNode) -> Iterator[tuple[dict[str, str], str]]:
    """The places of a cell that may quote, each as a mapping and its key."""
    options = cell.metadata.get("mystnb", {})
    if cell.cell_type == "markdown":
        yield cell, "source"
    if "slide" in cell.metadata:
        yield cell.metadata, "slide"
    for part, key in (("figure", "caption"), ("image", "alt")):
        if key in options.get(part, {}):
            yield options[part], key


def expressions(cell: NotebookNode) -> list[str]:
    found = (code for place, key in texts(cell) for code in EVAL.findall(place[key]))
    return list(dict.fromkeys(found))


def printer(codes: list[str]) -> str:
    return HEADER + "\n".join(f"print({code})  # noqa: E501" for code in codes)


def add_printers(notebook: NotebookNode) -> None:
    """Follow each cell that quotes with a new cell that prints its values."""
    cells = []
    for cell in notebook.cells:
        if TAG not in cell.metadata.get("tags", []):
            cells.append(cell)
        if codes := expressions(cell):
            metadata = {"tags": ["remove-cell", TAG]}
            cells.append(nbformat.v4.new_code_cell(printer(codes), metadata=metadata))
    notebook.cells = cells


def filled(text: str, values: dict[str, str], form: str, mark: str = "") -> str:
    """The text with each value in the given form, or before `mark` in a formula."""

    def replace(match: re.Match[str]) -> str:
        if match[1]:
            return form.format(values[match[1]])
        if match[3]:
            return EVAL.sub(lambda quote: values[quote[1]] + mark, match[0])
        return match[0]

    return QUOTE_CODE_OR_FORMULA.sub(replace, text)


def stored(cell: NotebookNode, after: NotebookNode) -> dict[str, str] | None:
    """The values that a cell quotes, if the cell after it has printed just those."""
    codes = expressions(cell)
    printed = "".join(out.get("text", "") for out in after.get("outputs", []))
    values = printed.splitlines()
    if after.source != printer(codes) or len(values) != len(codes):
        return None
    return dict(zip(codes, values, strict=True))


def fill(notebook: NotebookNode, form: str = "{}", mark: str = "") -> list[str]:
    """Put the stored values in the text, and return the quotes that have none."""
    stale = []
    for cell, after in pairwise([*notebook.cells, nbformat.v4.new_raw_cell()]):
        if not (codes := expressions(cell)):
            continue
        if (known := stored(cell, after)) is None:
            stale += codes
            known = dict.fromkeys(codes, "?")
        for place, key in texts(cell):
            style = ("{}", "") if key in PLAIN else (form, mark)
            place[key] = filled(place[key], known, *style)
    return stale


class Quoted(SphinxRole):
    """A stored value, which the student's notebook tells from a typed one."""

    def run(self) -> tuple[list[nodes.Node], list[Any]]:
        return [nodes.inline(self.rawtext, self.text, classes=[TAG])], []


class QuotedFormulas(SphinxTransform):
    """Turn the mark in a formula into the class that the role gives."""

    default_priority = 10

    def apply(self, **options: Any) -> None:
        for node in self.document.findall(nodes.Element):
            is_formula = isinstance(node, nodes.math | nodes.math_block)
            if is_formula and IN_FORMULA in node.astext():
                node[:] = [nodes.Text(node.astext().replace(IN_FORMULA, ""))]
                node["classes"].append(TAG)


def fill_page(app: Sphinx, page: str, source: list[str]) -> None:
    if not str(app.env.doc2path(page)).endswith(".ipynb") or "{eval}" not in source[0]:
        return
    notebook = nbformat.reads(source[0], as_version=4)
    if stale := fill(notebook, ROLE, IN_FORMULA):
        message = "No value is stored for %s: run `make refresh`."
        logging.getLogger(__name__).warning(message, stale[0], location=page)
    source[0] = nbformat.writes(notebook)


def setup(app: Sphinx) -> None:
    app.add_role(TAG, Quoted())
    app.add_transform(QuotedFormulas)
    app.connect("source-read", fill_page)
