"""Run notebooks and store their outputs, in a form that depends only on the results.

    python tools/notebooks.py [NOTEBOOK ...]

With no argument, it runs every notebook that is stored with outputs. A MyST text file
such as `scratch/chapters/02-risk.md` is stored as `chapters/02-risk.ipynb`.
"""

import argparse
import hashlib
from collections import Counter
from pathlib import Path

import jupytext
import nbformat
from joblib import Parallel, delayed
from nbclient import NotebookClient
from nbformat import NotebookNode

from book.quotes import add_printers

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


def normalise(notebook: NotebookNode) -> None:
    """Drop what names the machine or the editor, and derive cell ids from the text."""
    kept = {key: value for key, value in notebook.metadata.items() if key == "mystnb"}
    notebook.metadata = nbformat.from_dict({**METADATA, **kept})
    notebook.nbformat_minor = 5
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        text = f"{seen[cell.source]} {cell.source}"
        cell.id = hashlib.sha256(text.encode()).hexdigest()[:8]
        cell.metadata.pop("execution", None)


def refresh(source: Path) -> Path:
    """Run one notebook and write it with its outputs; a failed run writes nothing."""
    target = source
    if source.suffix == ".md":
        target = ROOT / source.relative_to(ROOT / "scratch").with_suffix(".ipynb")
    notebook = jupytext.read(source, fmt="md:myst" if source != target else None)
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
