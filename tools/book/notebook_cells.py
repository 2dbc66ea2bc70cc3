"""The cells of a student's notebook, from a resolved page and its source's cells."""

import re
from collections.abc import Iterator
from copy import deepcopy

from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from book import quotes
from book.markdown import Markdown

# MyST-NB numbers the lines of the first cell from 10,000, the second's from 20,000…
LINES_PER_CELL = 10_000
INVITATION = re.compile(r"^(\w.* = .+?)  # Try .*", re.M)
QUOTED = "Quoted from the book’s run."
SLIDER = "Run the cell above to get its slider."
PROMPT = "Write your answer here."
HOW_TO_WRITE = "*Answer in the cell below. To edit it again, click it and press Enter.*"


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


def quotes_the_run(node: nodes.Element, after: list[NotebookNode]) -> bool:
    """Whether a stored value stands in the text, or in one of its formulas.

    `after` holds the source's cell that follows, which prints the values.
    """
    values = [
        re.escape(value)
        for cell in after
        if quotes.TAG in cell.metadata.get("tags", [])
        for output in cell.outputs
        for value in output.text.splitlines()
    ]
    value = re.compile(rf"(?<![\d.])({'|'.join(values) or '(?!)'})(?!\d)")
    return any(
        quotes.TAG in part["classes"]
        or (
            isinstance(part, nodes.math | nodes.math_block)
            and value.search(part.astext())
        )
        for part in node.findall(nodes.Element)
    )


class Cells:
    """Gathers blocks into cells.

    A text cell begins where the source's does, and at each heading or label.
    """

    def __init__(self, markdown: Markdown, source: list[NotebookNode]) -> None:
        self.markdown, self.source = markdown, source
        self.cells: list[NotebookNode] = []
        self.index, self.open = 0, False

    def add(self, block: nodes.Element) -> None:
        if block.get("nb_element") == "cell_code":
            self.move_to(block["cell_index"])
            self.add_code(block)
        elif block.astext() == PROMPT:
            # JupyterLab opens an empty cell as an editor. A double click on any other
            # leaves it in command mode, where typing cuts and deletes cells.
            self.add_text(HOW_TO_WRITE)
            self.cells.append(new_markdown_cell())
            self.open = False
        elif "run" in block["classes"]:
            self.cells.append(new_code_cell(block.astext().strip()))
            self.open = False
        else:
            lines = (part.line for part in block.findall() if part.line)
            self.move_to(max(self.index, next(lines, 0) // LINES_PER_CELL - 1))
            self.add_text(self.text(block), anchors(block))

    def move_to(self, index: int) -> None:
        self.open &= index == self.index
        self.index = index

    def text(self, node: nodes.Element) -> str:
        text = self.markdown(node)
        if not quotes_the_run(node, self.source[self.index + 1 : self.index + 2]):
            return text
        gap = " " if isinstance(node, nodes.paragraph | nodes.caption) else "\n\n"
        return text + gap + aside(QUOTED)

    def add_text(self, text: str, labels: str = "") -> None:
        if not text:
            return
        if labels or not self.open:
            self.cells.append(new_markdown_cell(f"{labels}\n\n{text}".lstrip()))
        else:
            self.cells[-1].source += f"\n\n{text}"
        self.open = True

    def add_code(self, block: nodes.Element) -> None:
        source = self.source[self.index]
        self.cells.append(code_cell(source))
        self.open = False
        for caption in block.findall(nodes.caption):
            self.add_text(self.text(caption), anchors(caption.parent))
        if any("text/html" in data for data in pictures(source)):
            self.add_text(aside(SLIDER))
        if settings := INVITATION.findall(source.source):
            named = " and ".join(f"`{setting}`" for setting in settings)
            self.add_text(aside(f"The text describes the book’s run, with {named}."))
