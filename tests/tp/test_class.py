"""One class with every kind of accident, graded once through the command."""

from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from tp.making import (
    DOUBLE,
    TINY,
    answered,
    edited,
    entry,
    export,
    feedback,
    grade,
    stripped,
    tiny_pack,
)

from classif_tp.pack.folder import Pack


def body(code):
    return f"def double(x):\n    {code}"


def rewritten(source):
    return lambda cell: [cell | {"source": source}]


WRONG = body("return x + 3")
FULL, HALF = ("graded", "2", "3"), ("graded", "0", "3")
# What each student does, then their status and their points for the two tests.
CLASS = {
    "the model answer": (TINY.model_answer(), FULL),
    "the blank": (TINY.release, ("graded", "0", "0")),
    "duplicates a cell": (edited("double-answer", lambda c: [c, deepcopy(c)]), FULL),
    "strips metadata": (stripped(answered(), ids=True), FULL),
    "deletes a test": (edited("double", lambda cell: []), FULL),
    "edits a test": (edited("double", rewritten("pass"), double=WRONG), HALF),
    "warns": (
        answered(
            "import sys, warnings\n"
            + body("warnings.warn('!'); print('!', file=sys.stderr); return 2 * x")
        ),
        FULL,
    ),
    "adds helpers": (
        edited(
            "imports",
            lambda c: [c | {"source": "import operator"}, new_code_cell("abs = 2")],
            double=body("return operator.mul(abs, x)"),
        ),
        FULL,
    ),
    "loops": (answered(body("while True: print('again')")), HALF),
    "loops on hidden input": (answered(body("while x > 3: pass")), HALF),
    "loops after defining": (
        edited(
            "double",
            lambda cell: [cell, new_code_cell("sum(range(10**18))")],
            square="square = lambda x: double(x) * x / 2",
        ),
        FULL,
    ),
    "exhausts memory": (answered("a = []\nwhile True: a.append(bytes(10**8))"), HALF),
    "crashes": (answered("import os\nos._exit(1)"), HALF),
    "exits": (answered(f"{DOUBLE}\nexit()"), FULL),
    "asks for input": (answered(body("return input()")), HALF),
    "prints 50 MB": (answered(f"print('x' * 50_000_000)\n{DOUBLE}"), FULL),
    "fails a hidden test": (answered(WRONG), HALF),
    "raises in a hidden test": (answered(body("print(x); assert x < 9, x")), HALF),
    "deletes an answer": (
        edited("square-answer", lambda cell: []),
        ("needs review", "2", ""),
    ),
    "turns code into text": (
        edited("square-answer", lambda cell: [cell | {"cell_type": "markdown"}]),
        ("needs review", "2", ""),
    ),
    "imports what we lack": (
        answered(square="from my_own_helpers import square"),
        ("needs review", "2", ""),
    ),
    "sends last week's sheet": (
        new_notebook(cells=[new_markdown_cell("# Sheet 3"), new_code_cell("1")]),
        ("needs review", "", ""),
    ),
    "sends two notebooks": (answered(WRONG), ("needs review", "", "3")),
    "sends a damaged file": (b'{"cells": [', ("unreadable", "", "")),
}
NUMBER = {name: str(number) for number, name in enumerate(CLASS, 1)}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    pack = tiny_pack(tmp_path_factory.mktemp("class"))
    files = {entry(name, NUMBER[name]): case[0] for name, case in CLASS.items()}
    name = "sends two notebooks"
    files[entry(name, NUMBER[name], "v2.ipynb")] = answered()
    code, printed = grade(pack, files, "--timeout", 3)
    assert code == 0, printed
    return pack, export(pack), printed


@pytest.mark.parametrize("name", CLASS)
def test_status_and_points(marked, name):
    row = marked[1][NUMBER[name]]
    assert (row["status"], row["double"], row["square"]) == CLASS[name][1]
    known = row["double"] and row["square"]
    total = str(int(row["double"]) + int(row["square"])) if known else ""
    assert (row["auto_points"], row["auto_max"], row["grade"]) == (total, "5", "")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("fails a hidden test", "Think of double again."),
        ("raises in a hidden test", "A hidden test failed."),
        ("loops", "stopped after 3 seconds"),
        ("exhausts memory", "2 GB of memory"),
        ("crashes", "crashed Python"),
        ("prints 50 MB", "truncated"),
        ("adds helpers", "operator"),
        ("deletes an answer", "square-answer"),
    ],
)
def test_the_feedback_says_what_happened(marked, name, words):
    assert words in feedback(marked[0], NUMBER[name])


def test_the_teacher_is_told_what_needs_a_look(marked):
    for name, (_, (status, _, _)) in CLASS.items():
        assert (f"({NUMBER[name]}): {status}" in marked[2]) == (status != "graded")
    assert f"loops ({NUMBER['loops']}): The cell was stopped" in marked[2]


def test_the_teacher_s_notes_are_not_in_the_feedback(marked):
    assert "There are also answers in v2.ipynb" in marked[2]
    assert "v2.ipynb" not in feedback(marked[0], NUMBER["sends two notebooks"])


def test_no_feedback_holds_a_test_its_input_a_solution_or_the_secret(marked):
    pack = Pack.open(marked[0])
    seed = pack.seed("double")
    secrets = ["unseen_input", "TP_SEED", "teacher&#39;s way", "Bayes", "Five for"]
    secrets += [pack.secret, str(seed), f"{1000 + seed % 10**6}\n"]
    for name in CLASS.keys() - {"the model answer"}:
        page = feedback(pack.root, NUMBER[name])
        assert not [secret for secret in secrets if secret in page]


def test_nothing_large_is_stored(marked):
    assert max(path.stat().st_size for path in marked[0].parent.rglob("*")) < 500_000
