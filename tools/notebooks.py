"""Run notebooks and store their outputs, in a form that depends only on the results.

    python tools/notebooks.py [--no-run] [NOTEBOOK ...]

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
from book.quotes import add_printers
from book.stored_outputs import NeedsRun, carry_over, is_generated

ROOT = Path(__file__).resolve().parents[1]
COPIES = "scratch"
STORED = (
    "chapters/*.ipynb",
    "exercises/solutions/*.ipynb",
    "exercises/exams/sources/*.ipynb",
)
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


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


def target_of(source: Path) -> Path:
    """The notebook that a text copy stands for, or the notebook itself."""
    if source.suffix != ".md":
        return source
    copies = next(folder for folder in source.parents if folder.name == COPIES)
    return copies.parent / source.relative_to(copies).with_suffix(".ipynb")


def execute(notebook: NotebookNode, folder: Path) -> None:
    NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=600,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": folder}},
    ).execute()


def store(source: Path, run: bool = True) -> Path:
    """Write one notebook with its outputs; a failure writes nothing."""
    target = target_of(source)
    stored = nbformat.read(target, 4) if target.exists() else nbformat.v4.new_notebook()
    notebook = jupytext.read(source, fmt="md:myst" if source != target else None)
    if source != target:
        inherit(written(notebook), written(stored))
    add_printers(notebook)
    target.parent.mkdir(parents=True, exist_ok=True)
    if run:
        execute(notebook, target.parent)
    else:
        carry_over(notebook, stored)
    normalise(notebook)
    nbformat.write(notebook, target)
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path)
    parser.add_argument(
        "--no-run",
        action="store_true",
        help="keep the stored outputs; refused if the code has changed",
    )
    given = parser.parse_args()
    paths = [path.resolve() for path in given.notebooks]
    for path in paths:
        if not path.is_file():
            parser.error(f"There is no file {path}.")
        if path.suffix == ".md" and COPIES not in path.parts:
            parser.error(f"A text copy belongs under {COPIES}/, and {path} is not.")
    paths = paths or sorted(path for pattern in STORED for path in ROOT.glob(pattern))
    if given.no_run:
        for path in paths:
            try:
                print("stored", store(path, run=False))
            except NeedsRun as reason:
                raise SystemExit(f"{path} must be run: {reason}.") from None
        return
    runs = Parallel(n_jobs=min(2, len(paths)), return_as="generator")
    for target in runs(map(delayed(store), paths)):
        print("stored", target)


if __name__ == "__main__":
    main()
