"""A student who makes the changes that a chapter invites still reaches its end."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

CHAPTERS = sorted((Path(__file__).parents[2] / "chapters").glob("[0-9]*.ipynb"))
INVITATION = re.compile(r"^(\w+) = .+  # Try (.+)\.$", re.M)


def students_cells(path):
    """The code that a student gets: all but the authors' checks."""
    return [
        cell.source
        for cell in nbformat.read(path, 4).cells
        if cell.cell_type == "code"
        and "remove-cell" not in cell.metadata.get("tags", [])
    ]


def invitations(path):
    """For each setting, the values to try."""
    code = "\n".join(students_cells(path))
    return [match[2].split(", or ") for match in INVITATION.finditer(code)]


def outputs(sources, folder):
    """Run these cells in an empty folder; an error or a warning fails the test."""
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    notebook = nbformat.v4.new_notebook(cells=cells)
    resources = {"metadata": {"path": folder}}
    NotebookClient(notebook, timeout=900, resources=resources).execute()
    shown = [output for cell in notebook.cells for output in cell.outputs]
    assert [out.text for out in shown if out.get("name") == "stderr"] == []
    return shown


def figures(shown):
    return {
        out.data["text/plain"] for out in shown if "image/png" in out.get("data", {})
    }


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_the_invited_changes_run_to_the_end_and_change_a_figure(path, tmp_path):
    assert len(invitations(path)) >= 2
    stored = [
        o for cell in nbformat.read(path, 4).cells for o in cell.get("outputs", [])
    ]
    for turn in range(max(map(len, invitations(path)))):

        def change(match, turn=turn):
            values = match[2].split(", or ")
            return f"{match[1]} = {values[turn % len(values)]}"

        sources = [INVITATION.sub(change, source) for source in students_cells(path)]
        assert figures(outputs(sources, tmp_path)) - figures(stored)
