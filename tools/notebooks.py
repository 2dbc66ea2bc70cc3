"""Run notebooks and store their outputs, in a form that depends only on the results.

    python tools/notebooks.py [--no-run | --copy] [NOTEBOOK ...]

With no argument, it runs every notebook that is stored with outputs. A MyST text file
such as `scratch/chapters/02-risk.md` is stored as `chapters/02-risk.ipynb`.
"""

import argparse
import os
from collections.abc import Iterable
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


class OutOfStep(Exception):
    """A notebook and its text copy each hold something that the other lacks."""


def stored_notebooks(root: Path = ROOT) -> list[Path]:
    return sorted(path for pattern in STORED for path in root.glob(pattern))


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


def as_text(path: Path) -> str:
    """What an author wrote in a notebook or in its text copy, as MyST."""
    notebook = jupytext.read(path, fmt="md:myst" if path.suffix == ".md" else None)
    notebook.cells = written(notebook)
    normalise(notebook)
    return jupytext.writes(notebook, "md:myst")


def base_of(copy: Path) -> Path:
    """Holds the notebook's text as it was when it last agreed with its copy."""
    return copy.with_name(f".{copy.stem}.base")


def write_copy(notebook: Path, root: Path = ROOT) -> Path:
    """Bring the notebook's text copy up to date, unless that would lose an edit."""
    copy = (root / COPIES / notebook.relative_to(root)).with_suffix(".md")
    text, base = as_text(notebook), base_of(copy)
    held = as_text(copy) if copy.exists() else None
    if held != text:
        if held and not (base.exists() and held == base.read_text("utf-8")):
            raise OutOfStep(
                f"{copy} differs from its notebook. Store it, or delete it."
            )
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text, "utf-8")
    base.write_text(text, "utf-8")
    return copy


def check_base(copy: Path, target: Path) -> None:
    base = base_of(copy)
    known = base.exists() and target.exists()
    if known and as_text(target) not in (base.read_text("utf-8"), as_text(copy)):
        raise OutOfStep(
            f"{target} has changed since {copy} was made from it, and storing the copy "
            "would undo that. Rename the copy, and move your edit to a new one."
        )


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
        check_base(source, target)
        inherit(written(notebook), written(stored))
    add_printers(notebook)
    target.parent.mkdir(parents=True, exist_ok=True)
    if run:
        execute(notebook, target.parent)
    else:
        try:
            carry_over(notebook, stored)
        except NeedsRun as reason:
            raise NeedsRun(
                f"{source.name} must be run: {reason}. "
                f"Type: python tools/notebooks.py {os.path.relpath(source)}"
            ) from None
    normalise(notebook)
    nbformat.write(notebook, target)
    if source != target and base_of(source).exists():
        base_of(source).write_text(as_text(target), "utf-8")
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path)
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--copy", action="store_true", help=f"write a text copy under {COPIES}/"
    )
    instead.add_argument(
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
        if given.copy and path not in stored_notebooks():
            parser.error(f"{path} is not one of {', '.join(STORED)}.")
    paths = paths or stored_notebooks()
    done: Iterable[Path]
    if given.copy:
        done = map(write_copy, paths)
    elif given.no_run:
        done = (store(path, run=False) for path in paths)
    else:
        runs = Parallel(n_jobs=min(2, len(paths)), return_as="generator")
        done = runs(map(delayed(store), paths))
    try:
        for path in done:
            print("wrote", path)
    except (NeedsRun, OutOfStep) as reason:
        raise SystemExit(str(reason)) from None


if __name__ == "__main__":
    main()
