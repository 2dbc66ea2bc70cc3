"""Write the site's two pages of the sample TP from its source.

They belong to no pack, so they have neither its stamp nor its first cell.
"""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from book import language as book
from classif_tp.language import _, speaking
from classif_tp.pack.folder import SAMPLE
from classif_tp.pack.source import Source

ROOT = Path(__file__).parents[1]
PAGES = Path("exercises/tp/tp.ipynb"), Path("exercises/tp/solution.ipynb")


def pages(notebook: NotebookNode, language: str) -> dict[Path, NotebookNode]:
    """The stubs, which the first cell names, and the checks speak that language."""
    notebook.metadata["tp"] = {"language": language}
    first = notebook.cells[0]
    with speaking(language):
        for stub in "YOUR CODE HERE", "YOUR ANSWER HERE":
            first.source = first.source.replace(stub, _(stub))
    source = Source(notebook)
    release, model = source.release, source.model_answer()
    for page in release, model:
        page.cells[1].metadata["tags"] = ["hide-input"]
    note = book._(
        "This page is a sample. Hand in the notebook that your teacher gives you."
    )
    first = release.cells[0]
    first.source = first.source.replace("\n\n", f"\n\n*{note}*\n\n", 1)
    return dict(zip(PAGES, (release, model), strict=True))


if __name__ == "__main__":
    for path, page in pages(nbformat.read(SAMPLE, 4), "en").items():
        nbformat.write(page, ROOT / path)
