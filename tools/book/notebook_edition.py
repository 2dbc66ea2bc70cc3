"""The student's edition of each notebook: plain Markdown, with the site's numbers.

A page is drafted when Sphinx resolves it. A link to another notebook names the cell
that it leads to, so links are completed once every draft is there.
"""

import inspect
import posixpath
import re
from collections import Counter
from functools import partial
from pathlib import Path

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.application import Sphinx
from sphinx.locale import get_translation

from book import wheel
from book.first_cell import find_library
from book.holding_back import is_held_back
from book.markdown import Markdown
from book.notebook_cells import Cells, aside, blocks
from book.notebook_names import FOLDER, notebook_name

_ = get_translation("book")

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
ANCHOR = re.compile(r'<a id="([^"]+)" name="\1"></a>')
LINK = re.compile(r"\]\(([\w-]+\.ipynb)?#([^)\s]+)\)")
FOLD = re.compile(r'<details data-labels="([^"]*)">(?=(.*?)</details>)', re.S)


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
    say = {
        "upload": _("Give the library's .whl file, from the page Getting started."),
        "missing": _(
            "Put the library's .whl file, from the page Getting started, beside this "
            "notebook, and run this cell again."
        ),
        "other": _(
            "This notebook was made with another version of the library. If a cell "
            "fails, put the latest .whl file, from the page Getting started, beside "
            "this notebook, and restart the kernel."
        ),
        "restart": _("The library has changed: restart the kernel, and run all cells."),
    }
    arguments = (
        project["version"],
        site and f"{site}/{FOLDER}",
        project["dependencies"],
        {case: str(sentence) for case, sentence in say.items()},
    )
    purpose = _("Run this cell first: it finds the book's library.")
    listed = "".join(f"    {argument!r},\n" for argument in arguments)
    source = (
        f"# {purpose}\n{inspect.getsource(find_library)}\n\nfind_library(\n{listed})"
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
        about = _(
            "The outputs stored here come from the book’s run, and so does all that "
            "the text says of them. When you change a cell and run it, its output "
            "follows, and the text stays."
        )
        cells.insert(1, new_markdown_cell(aside(about), id="about"))
    if page.startswith("exercises/"):
        # Outside an editor, typed letters are shortcuts, and X cuts the cell.
        for cell in cells:
            cell.metadata.deletable = False
    return cells


def draft_path(app: Sphinx, name: str) -> Path:
    return Path(app.doctreedir, FOLDER, name)


def write_draft(app: Sphinx, tree: nodes.document, page: str) -> None:
    if app.builder.name != "html" or not (name := published(app, page)):
        return
    cells = make_cells(app, tree, page)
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
    install = install_cell(Path(app.srcdir), app.config.course.site)
    for draft in drafts.values():
        kinds = [cell.cell_type for cell in draft.cells]
        if "code" in kinds:
            draft.cells.insert(kinds.index("code"), install)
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
    links = Counter(
        (target or name, label)
        for name, cell in texts
        for target, label in LINK.findall(cell.source)
    )

    def complete(link: re.Match[str]) -> str:
        if not link[1]:
            return link[0]
        place = places.get((link[1], link[2]))
        return f"]({link[1]}#cell-id={place})" if place else f"]({link[1]})"

    def keep_if_used(name: str, anchor: re.Match[str]) -> str:
        return anchor[0] if (name, anchor[1]) in used else ""

    def open_if_linked(name: str, fold: re.Match[str]) -> str:
        """A notebook runs no script, so a fold that a link leads into starts open."""
        inside = Counter(label for to, label in LINK.findall(fold[2]) if not to)
        linked = any(links[name, label] > inside[label] for label in fold[1].split())
        return "<details open>" if linked else "<details>"

    for name, cell in texts:
        text = ANCHOR.sub(partial(keep_if_used, name), cell.source)
        text = FOLD.sub(partial(open_if_linked, name), text)
        cell.source = LINK.sub(complete, text).lstrip("\n")
    return drafts


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", write_draft, priority=800)
