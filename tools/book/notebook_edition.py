"""The student's edition of each notebook: plain Markdown, with the site's numbers.

A page is drafted when Sphinx resolves it. A link to another notebook names the cell
that it leads to, so links are completed once every draft is there.
"""

import posixpath
import re
from functools import partial
from pathlib import Path

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.application import Sphinx

from book import wheel
from book.holding_back import is_held_back
from book.markdown import Markdown
from book.notebook_cells import Cells, aside, blocks
from book.notebook_names import FOLDER, notebook_name

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
ABOUT = (
    "The outputs stored here come from the book’s run, and so does all that the text "
    "says of them. When you change a cell and run it, its output follows, and the text "
    "stays."
)
INSTALL = """\
# Installs the book's library if it is missing, as on Colab. Nothing is upgraded.
import importlib.metadata
import importlib.util

if importlib.util.find_spec("classif") is None:
    _needed = "{names}".split()
    _kept = " ".join(
        f"{{name}}=={{importlib.metadata.version(name)}}"
        for name in _needed
        if any(importlib.metadata.distributions(name=name))
    )
    %pip install --quiet {address} {{_kept}}"""
ANCHOR = re.compile(r'<a id="([^"]+)" name="\1"></a>')
LINK = re.compile(r"\]\(([\w-]+\.ipynb)?#([^)\s]+)\)")


def published(app: Sphinx, page: str) -> str | None:
    """The name of the page's notebook, if students get one."""
    if page in app.env.found_docs and not is_held_back(page, app.config.course):
        return notebook_name(page)
    return None


def address(app: Sphinx, page: str, link: nodes.reference) -> str | None:
    """A link out of the notebook leads to the site or, with no site, to a notebook."""
    uri = link.get("refuri") or f"#{link.get('refid', '')}"
    if re.match(r"\w+:", uri):
        return uri.replace("(", "%28").replace(")", "%29")
    path, mark, label = uri.partition("#")
    path = path and posixpath.normpath(posixpath.join(posixpath.dirname(page), path))
    if path in ("", f"{page}.html"):
        return f"#{label}" if label else None
    if site := app.config.course.site:
        return f"{site}/{path}{mark}{label}"
    name = published(app, path.removesuffix(".html"))
    return name and f"{name}{mark}{label}"


def source_cells(app: Sphinx, page: str) -> list[NotebookNode]:
    """The cells as MyST-NB read them, with their outputs; a text page has none."""
    if Path(app.env.doc2path(page)).suffix != ".ipynb":
        return []
    folder = app.env.mystnb_config.output_folder  # type: ignore[attr-defined]
    return nbformat.read(Path(folder, f"{page}.ipynb"), as_version=4).cells


def install_cell(root: Path, site: str) -> NotebookNode:
    project = wheel.project(root)
    names = [re.split(r"[^\w-]", needed)[0] for needed in project["dependencies"]]
    source = INSTALL.format(
        names=" ".join(names),
        address=f"{site}/{FOLDER}/{wheel.name(root)}",
    )
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return new_code_cell(source, id="install", metadata=folded)


def make_cells(app: Sphinx, tree: nodes.document, page: str) -> list[NotebookNode]:
    source = source_cells(app, page)
    if any("nbgrader" in cell.metadata for cell in source):
        # A TP is plain Markdown already, and the grader knows its cells by their ids.
        for cell in source:
            cell.metadata.pop("execution", None)
        return source
    gathered = Cells(Markdown(app.env, page, partial(address, app, page)), source)
    for block in blocks(tree):
        gathered.add(block)
    cells = gathered.cells
    if any(cell.get("outputs") for cell in cells):
        cells.insert(1, new_markdown_cell(aside(ABOUT)))
    for count, cell in enumerate(cells):
        cell.id = f"cell-{count}"
    return cells


def draft_path(app: Sphinx, name: str) -> Path:
    return Path(app.doctreedir, FOLDER, name)


def write_draft(app: Sphinx, tree: nodes.document, page: str) -> None:
    if app.builder.name != "html" or not (name := published(app, page)):
        return
    cells = make_cells(app, tree, page)
    code = [i for i, cell in enumerate(cells) if cell.cell_type == "code"]
    if code and app.config.course.site:
        cells.insert(code[0], install_cell(Path(app.srcdir), app.config.course.site))
    draft_path(app, name).parent.mkdir(exist_ok=True)
    notebook = new_notebook(cells=cells, metadata=METADATA)
    nbformat.write(notebook, draft_path(app, name))


def notebooks(app: Sphinx) -> dict[str, NotebookNode]:
    """Every notebook, by name, with its links complete and no unused anchor."""
    names = filter(None, (published(app, page) for page in sorted(app.env.found_docs)))
    drafts = {
        name: nbformat.read(draft_path(app, name), as_version=4)
        for name in names
        if draft_path(app, name).exists()
    }
    texts = [
        (name, cell)
        for name, draft in drafts.items()
        for cell in draft.cells
        if cell.cell_type == "markdown"
    ]
    places = {
        (name, label): cell.id
        for name, cell in texts
        for label in ANCHOR.findall(cell.source)
    }
    used = {
        (name, label)
        for name, cell in texts
        for target, label in LINK.findall(cell.source)
        if not target
    }

    def complete(link: re.Match[str]) -> str:
        if not link[1]:
            return link[0]
        place = places.get((link[1], link[2]))
        return f"]({link[1]}#cell-id={place})" if place else f"]({link[1]})"

    def keep_if_used(name: str, anchor: re.Match[str]) -> str:
        return anchor[0] if (name, anchor[1]) in used else ""

    for name, cell in texts:
        text = ANCHOR.sub(partial(keep_if_used, name), cell.source)
        cell.source = LINK.sub(complete, text).lstrip("\n")
    return drafts


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", write_draft, priority=800)
