"""A student who makes the changes that a chapter invites still reaches its end."""

import builtins
import re
from pathlib import Path

import nbformat
import pytest
from dependencies import names, to_run
from nbclient import NotebookClient

from classif import KNN, datasets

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

        before = students_cells(path)
        sources = to_run(before, [INVITATION.sub(change, cell) for cell in before])
        assert figures(outputs(sources, tmp_path)) - figures(stored)


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_no_students_cell_needs_a_name_from_the_authors_checks(path):
    bound, read = names("\n".join(students_cells(path)))
    assert read <= {*bound, *dir(builtins), "display"}


def test_a_change_reruns_what_it_reaches_and_what_that_needs():
    cells = [
        "import math",
        "def f():\n    return k",
        "k = 1",
        "rows = []",
        "rows.append(2)",
        "other = 3",
        "y = f() + rows[0]",
        "print(other)",
        "print(y)",
    ]
    changed = [cell.replace("k = 1", "k = 2") for cell in cells]
    assert set(changed) - set(to_run(cells, changed)) == {"other = 3", "print(other)"}


@pytest.mark.parametrize(
    ("changes", "labelled"),
    [
        ({"some_ks": "[1, 5, 15]", "ks": "np.arange(1, 51)"}, [1, 5, 9, 15, 50, 9]),
        ({"ks": "np.arange(3, 200)", "chosen_k": "25"}, [3, 9, 11, 21, 199, 25]),
    ],
    ids=["01-no-nine-and-a-short-range", "01-a-late-range-and-another-k"],
)
def test_chapter_one_labels_each_rule_with_its_own_k(changes, labelled, tmp_path):
    sources = students_cells(CHAPTERS[0])
    for name, value in changes.items():
        setting = re.compile(rf"^{name} = .+$", re.M)
        assert len(setting.findall("\n".join(sources))) == 1
        sources = [setting.sub(f"{name} = {value}", source) for source in sources]
    panel_titles = (
        "for title, rule in [*classifiers.items(), *pair.items()]:\n"
        "    assert rule is line or title == f'{rule.n_neighbors}-NN'"
    )
    shown = outputs([*sources, panel_titles], tmp_path)

    tables = "\n".join(out.get("data", {}).get("text/markdown", "") for out in shown)
    rows = re.findall(r"^\| (\d+)-NN +\| +([\d.]+) \| +([\d.]+) \|", tables, re.M)
    assert [int(k) for k, _, _ in rows] == labelled
    # The test error comes second along the path, and first in the table on noise.
    printed = [second for _, _, second in rows[:-1]] + [rows[-1][1]]
    data = datasets.load_lecture()
    for k, error in zip(labelled, printed, strict=True):
        rule = KNN(k).fit(data.X_train, data.y_train)
        assert error == f"{1 - rule.score(data.X_test, data.y_test):.4f}"
