"""Run notebooks and store their outputs, in a form that depends only on the results.

    python tools/notebooks.py [NOTEBOOK ...]

With no argument, it runs every notebook that is stored with outputs. A MyST text file
such as `scratch/chapters/02-risk.md` is stored as `chapters/02-risk.ipynb`.
"""

import argparse
from pathlib import Path

import jupytext
import nbformat
from joblib import Parallel, delayed
from nbclient import NotebookClient
from nbformat import NotebookNode

from book.cell_ids import inherit
from book.quotes import TAG, add_printers

ROOT = Path(__file__).resolve().parents[1]
STORED = (
    "chapters/*.ipynb",
    "exercises/solutions/*.ipynb",
    "exercises/exams/sources/*.ipynb",
)
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def is_generated(cell: NotebookNode) -> bool:
    return TAG in cell.metadata.get("tags", [])


def written(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if not is_generated(cell)]


def normalise(notebook: NotebookNode) -> None:
    """Drop what names the machine or the editor."""
    kept = {key: value for key, value in notebook.metadata.items() if key == "mystnb"}
    notebook.metadata = nbformat.from_dict({**METADATA, **kept})
    notebook.nbformat_minor = 5
    for before, cell in zip([None, *notebook.cells], notebook.cells, strict=False):
        cell.metadata.pop("execution", None)
        if before and is_generated(cell):
            cell.id = f"{before.id}-q"


def refresh(source: Path) -> Path:
    """Run one notebook and write it with its outputs; a failed run writes nothing."""
    target = source
    if source.suffix == ".md":
        target = ROOT / source.relative_to(ROOT / "scratch").with_suffix(".ipynb")
    notebook = jupytext.read(source, fmt="md:myst" if source != target else None)
    if source != target:
        stored = written(nbformat.read(target, 4)) if target.exists() else []
        inherit(written(notebook), stored)
    add_printers(notebook)
    target.parent.mkdir(parents=True, exist_ok=True)
    NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=600,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": target.parent}},
    ).execute()
    normalise(notebook)
    nbformat.write(notebook, target)
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path)
    paths = [path.resolve() for path in parser.parse_args().notebooks]
    paths = paths or sorted(path for pattern in STORED for path in ROOT.glob(pattern))
    runs = Parallel(n_jobs=min(2, len(paths)), return_as="generator")
    for target in runs(map(delayed(refresh), paths)):
        print("stored", target)


if __name__ == "__main__":
    main()
