"""A tiny TP, students' copies of it, Moodle's files, and a way to call `tp`."""

import csv
import io
import itertools
import json
import multiprocessing
import os
import sys
import threading
import zipfile
from contextlib import redirect_stdout
from copy import deepcopy
from unittest import mock

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from classif_tp.cli import main
from classif_tp.errors import Refusal
from classif_tp.pack import marks, submissions
from classif_tp.pack.folder import Pack
from classif_tp.pack.source import Source
from classif_tp.running.sandbox import Sandbox

try:
    Sandbox([])
    NO_SANDBOX = ""
except Refusal as refusal:
    NO_SANDBOX = str(refusal)
needs_sandbox = pytest.mark.skipif(bool(NO_SANDBOX), reason=NO_SANDBOX)
FLAGS = ["--no-sandbox"] if NO_SANDBOX else []

DISK_CALLS = ("replace", "rename", "unlink", "fsync")
DOUBLE = "def double(x):\n    return 2 * x"
SQUARE = "def square(x):\n    return x * x"
ENGLISH = "Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments"
FRENCH = "Identifiant,Nom complet,Statut,Note,Note maximale,Feedback par commentaires"


def teacher_cell(new, name, source, **roles):
    defaults = {"grade": False, "solution": False, "locked": False, "task": False}
    roles = defaults | roles | {"grade_id": name, "schema_version": 3}
    return new(source, id=f"id-{name}", metadata={"nbgrader": roles})


def function_cells(name, points, formula):
    answer = (
        f'def {name}(x):\n    """Of x."""\n    ### BEGIN SOLUTION\n'
        f"    return {formula}  # the teacher's way\n    ### END SOLUTION"
    )
    test = (
        f"print({name}(3))\n### BEGIN HIDDEN TESTS\n"
        "x = unseen_input = 1000 + TP_SEED % 10**6\n"
        f"assert abs({name}(x) - {formula}) < 1, 'Think of {name} again.'\n"
        "### END HIDDEN TESTS"
    )
    return [
        teacher_cell(new_markdown_cell, f"{name}-text", f"Write {name}.", locked=True),
        teacher_cell(new_code_cell, f"{name}-answer", answer, solution=True),
        teacher_cell(new_code_cell, name, test, grade=True, locked=True, points=points),
    ]


def tiny_source():
    """Out of 10: `double` (2) and `square` (3) are tested, `essay` (5) is read."""
    essay = (
        "=== BEGIN SOLUTION ===\nBecause of Bayes.\n=== END SOLUTION ===\n"
        "=== BEGIN MARK SCHEME ===\nFive for naming him.\n=== END MARK SCHEME ==="
    )
    roles = {"grade": True, "solution": True, "points": 5}
    return new_notebook(
        cells=[
            new_markdown_cell("# Tiny", id="title"),
            teacher_cell(new_code_cell, "imports", "import math", locked=True),
            *function_cells("double", 2, "x * 2"),
            *function_cells("square", 3, "x ** 2"),
            new_markdown_cell("Why is $\\eta$ enough?", id="essay-text"),
            teacher_cell(new_markdown_cell, "essay", essay, **roles),
        ]
    )


TINY = Source(tiny_source())


def find(notebook, name):
    """The position of a cell of the tiny TP."""
    return [cell["id"] for cell in notebook["cells"]].index(f"id-{name}")


def answered(double=DOUBLE, square=SQUARE, essay="It is sufficient."):
    notebook = deepcopy(TINY.release)
    answers = {"double-answer": double, "square-answer": square, "essay": essay}
    for name, text in answers.items():
        notebook.cells[find(notebook, name)].source = text
    return notebook


def stripped(notebook, ids=False):
    """As saved by an editor that drops cells' metadata, and perhaps their ids."""
    for cell in notebook.cells:
        cell.metadata = {}
        if ids:
            del cell["id"]
    return notebook


def edited(name, change, **answers):
    """A notebook in which `change` turns one cell into a list of cells."""
    notebook = answered(**answers)
    at = find(notebook, name)
    notebook.cells[at : at + 1] = change(notebook.cells[at])
    return notebook


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()


def entry(name, participant, file="tp.ipynb"):
    return f"{name}_{participant}_assignsubmission_file/{file}"


def tp(*arguments):
    """Run the command; gives its exit code, or its message, and what it printed."""
    printed = io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["tp", *map(str, arguments)]),
        redirect_stdout(printed),
        pytest.raises(SystemExit) as stop,
    ):
        main()
    return stop.value.code, printed.getvalue()


def tiny_pack(folder):
    assert tp("new", folder / "pack")[0] == 0
    nbformat.write(tiny_source(), folder / "pack" / "source.ipynb")
    return folder / "pack"


def grade(pack, files, *options):
    (path := pack.parent / "moodle.zip").write_bytes(zipped(files))
    return tp("grade", pack, path, *FLAGS, *options)


def export(pack, *options):
    """The rows of grades.csv by participant; the files are in `out` beside the pack."""
    code, _ = tp("export", pack, "--out", pack.parent / "out", *options)
    assert code == 0
    with (pack.parent / "out" / "grades.csv").open(encoding="utf-8") as file:
        return {row["participant"]: row for row in csv.DictReader(file)}


def mark(pack, key, question, points, **fields):
    """As from a page that shows the version that counts."""
    with (pack := Pack.open(pack)).transaction(write=True) as db:
        (one,) = submissions.load(db, key)
        seen = pack.wording(question), one.counting
        marks.record(db, key, *seen, points=points, **fields)


def given(pack, key, question):
    with Pack.open(pack).transaction() as db:
        return marks.load(db, key).get(question, marks.Mark())


def saved(rows, encoding="utf-8-sig", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def killed(steps, action):
    """Run `action` in a process that dies at that step to disk; True if it did die."""
    count = itertools.count(1)

    def watch(frame, event, function):
        if event != "c_call":
            return
        name = function.__qualname__
        writes = name.startswith("Connection.execute") or name in DISK_CALLS
        if writes and next(count) == steps:
            os._exit(9)

    def child():
        threading.setprofile(watch)
        sys.setprofile(watch)
        action()

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode in (0, 9)
    return process.exitcode == 9


def feedback(pack, participant):
    (path,) = (pack.parent / "out" / "feedback").glob(f"*_{participant}_assign*")
    return path.read_text(encoding="utf-8")


def edit_source(pack, old, new):
    path = pack / "source.ipynb"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
