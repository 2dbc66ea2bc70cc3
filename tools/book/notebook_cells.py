"""The cells of a student's notebook, from a resolved page and its source's cells."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy

from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from sphinx.locale import get_translation

from book import quotes
from book.markdown import Markdown
from book.sheet_marks import ANSWER, tags

_ = get_translation("book")

# MyST-NB numbers the lines of the first cell from 10,000, the second's from 20,000…
LINES_PER_CELL = 10_000
INVITATION = re.compile(r"^(\w.* = .+?)  # Try .*", re.M)


def aside(text: str) -> str:
    return f"<small>*({text})*</small>"


def blocks(parent: nodes.Element) -> Iterator[nodes.Element]:
    """The headings, paragraphs, boxes and cells of a page, in their order."""
    for node in parent.children:
        if isinstance(node, nodes.section):
            yield from blocks(node)
        elif isinstance(node, nodes.Element):
            yield node


def anchors(block: nodes.Element) -> str:
    """A place to land for each label in the block. Colab reads `name`, others `id`."""
    parts = list(block.findall(nodes.Element))
    if isinstance(block, nodes.title):
        parts.append(block.parent)
    labels = (label for part in parts for label in part["ids"])
    return "".join(f'<a id="{label}" name="{label}"></a>' for label in labels)


def code_cell(source: NotebookNode) -> NotebookNode:
    """The cell with its stored outputs, and folded if the site folds it."""
    cell = new_code_cell(source.source, outputs=deepcopy(source.outputs))
    cell.execution_count = source.execution_count
    if {"hide-input", "remove-input"} & set(source.metadata.get("tags", [])):
        cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")
    alt = source.metadata.get("mystnb", {}).get("image", {}).get("alt")
    for data in pictures(cell):
        # Jupyter strips the script of a stored slider, which would then look broken.
        data.pop("text/html", None)
        data["text/plain"] = alt or data["text/plain"]
    return cell


def pictures(cell: NotebookNode) -> list[NotebookNode]:
    return [out.data for out in cell.outputs if "image/png" in out.get("data", {})]


class Cells:
    """Gathers blocks into cells.

    A text cell begins where the source's does, and at each heading or label. Its id is
    that of its source, so that a hub's merge finds it after an edit further up.
    """

    def __init__(self, markdown: Markdown, source: list[NotebookNode]) -> None:
        self.markdown, self.source = markdown, source
        self.cells: list[NotebookNode] = []
        self.index, self.open = 0, False
        self.made: Counter[str] = Counter()

    def append(self, cell: NotebookNode) -> None:
        origin = self.source[self.index].id if self.source else "cell"
        cell.id = f"{origin}-{self.made[origin]}" if self.made[origin] else origin
        self.made[origin] += 1
        self.cells.append(cell)
        self.open = False

    def add(self, block: nodes.Element) -> None:
        if block.get("nb_element") == "cell_code":
            self.move_to(block["cell_index"])
            self.add_code(block)
            return
        lines = (part.line for part in block.findall() if part.line)
        self.move_to(max(self.index, next(lines, 0) // LINES_PER_CELL - 1))
        if (
            self.source
            and ANSWER in tags(self.source[self.index])
            and isinstance(block, nodes.paragraph)
        ):
            # JupyterLab opens an empty cell as an editor.
            how = _("Answer in the cell below. To edit it, click it and press Enter.")
            self.add_text(f"*{how}*")
            self.append(new_markdown_cell())
        elif "run" in block["classes"]:
            self.append(new_code_cell(block.astext().strip()))
        else:
            self.add_text(self.text(block), anchors(block))

    def move_to(self, index: int) -> None:
        self.open &= index == self.index
        self.index = index

    def text(self, node: nodes.Element) -> str:
        text = self.markdown(node)
        if all(quotes.TAG not in p["classes"] for p in node.findall(nodes.Element)):
            return text
        gap = " " if isinstance(node, nodes.paragraph | nodes.caption) else "\n\n"
        return text + gap + aside(_("Quoted from the book’s run."))

    def add_text(self, text: str, labels: str = "") -> None:
        if not text:
            return
        if labels or not self.open:
            self.append(new_markdown_cell(f"{labels}\n\n{text}".lstrip()))
        else:
            self.cells[-1].source += f"\n\n{text}"
        self.open = True

    def add_code(self, block: nodes.Element) -> None:
        source = self.source[self.index]
        self.append(code_cell(source))
        for caption in block.findall(nodes.caption):
            self.add_text(self.text(caption), anchors(caption.parent))
        if any("text/html" in data for data in pictures(source)):
            self.add_text(aside(_("Run the cell above to get its slider.")))
        if settings := INVITATION.findall(source.source):
            named = ", ".join(f"`{setting}`" for setting in settings)
            note = _("The text describes the book’s run, with {settings}.")
            self.add_text(aside(note.format(settings=named)))
