"""Git's driver for merging notebooks, which `make git` sets up.

    python tools/merge.py BASE OURS THEIRS

It is nbdime's merge, with the cells counted again: nbdime empties a count that both
sides changed, and the gate would take that cell for one that was never run.
"""

import sys
from argparse import Namespace
from pathlib import Path

import nbformat
from nbdime.merging import merge_notebooks
from nbformat import NotebookNode

OPTIONS = Namespace(
    merge_strategy="inline",
    input_strategy=None,
    # Where both sides changed an output, the gate judges the one that is kept.
    output_strategy="use-remote",
    ignore_transients=True,
    log_level="INFO",
)


def recount(notebook: NotebookNode, step: int) -> NotebookNode:
    run = (cell for cell in notebook.cells if cell.get("execution_count") is not None)
    for i, cell in enumerate(run):
        for numbered in cell, *cell.outputs:
            if "execution_count" in numbered:
                numbered.execution_count = 1 + i * step
    return notebook


def main() -> None:
    paths = sys.argv[1:]
    versions = [
        # The base is an empty file where both sides added the notebook.
        recount(nbformat.reads(text, 4), 0) if text else nbformat.v4.new_notebook()
        for text in (Path(path).read_text("utf-8") for path in paths)
    ]
    merged, decisions = merge_notebooks(*versions, OPTIONS)
    nbformat.write(recount(merged, 1), paths[1])
    sys.exit(any(decision.conflict for decision in decisions))


if __name__ == "__main__":
    main()
