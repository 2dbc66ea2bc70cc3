"""An automatic zero stands only where the answer ran and was wrong, or is blank."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from tp.making import (
    DOUBLE,
    TINY,
    answered,
    edit_source,
    edited,
    entry,
    export,
    feedback,
    find,
    grade,
    tiny_pack,
)

from classif_tp.running.statements import split

WRONG = "def double(x):\n    return x + 3"
BLANK = TINY.release.cells[find(TINY.release, "double-answer")].source
FOREIGN = """%matplotlib qt
%conda install x
import os, csv
os.chdir("C:/Users/me")
table = csv.reader(open("data.csv"))
from math import load_boston
"""
SLIPS = "# Timed.\n%%time\nprint(double(1))\nmy answer is below\n"
NAMES = "print = 5\nmath = 10 * 0.3\ncheck = True\n"


def beside(name, cell, **answers):
    return edited(name, lambda old: [old, cell], **answers)


def below(code, double):
    return beside("square", new_code_cell(code), double=double)


# The notebook, any other files, then the mark of `double` or else the teacher's note.
CASES = {
    "lines that fail here": (answered(FOREIGN + DOUBLE), {"data.csv": b"1"}, "2"),
    "the same and wrong": (answered(f"import os\nos.chdir('C:/')\n{WRONG}"), {}, "0"),
    "slips above": (answered(SLIPS + DOUBLE), {}, "2"),
    "slips above and wrong": (answered(SLIPS + WRONG), {}, "0"),
    "exit": (answered(f"import sys\nsys.exit()\nexit()\n{DOUBLE}\nquit()"), {}, "2"),
    "a long trial": (answered(f"{DOUBLE}\nwhile True: double(1)"), {}, "2"),
    "a later helper": (
        below("def two(): return 2", "double = lambda x: two() * x"),
        {},
        "2",
    ),
    "a later value": (
        below("def two(): return 2", "k = two()\ndouble = lambda x: k * x"),
        {},
        "2",
    ),
    "a later and wrong": (below("k = 3", "double = lambda x: k * x"), {}, "0"),
    "answers further down": (below(DOUBLE, BLANK), {}, "2"),
    "names taken": (answered(NAMES + DOUBLE), {}, "2"),
    "names taken and wrong": (answered(NAMES + WRONG), {}, "0"),
    "a syntax error within": (answered("def double(x):\n    return 2 x"), {}, "0"),
    "blank": (answered(BLANK), {}, "0"),
    "wrong beside a PDF": (answered(WRONG), {"tp.pdf": b"%PDF"}, "0"),
    "needs a file": (
        answered("k = float(open('k.txt').read())\ndouble = lambda x: k * x"),
        {},
        "`k = float(open('k.txt').read())`, which raised FileNotFoundError",
    ),
    "imports within": (
        answered("def double(x):\n    import torch_like\n    return 2 * x"),
        {},
        "ModuleNotFoundError",
    ),
    "runs a script": (answered(f"{BLANK}\n%run answers.py"), {}, "answers.py"),
    "loses a value": (
        answered("k = int('2')\ndouble = lambda x: k * x\nimport os\nos._exit(1)"),
        {},
        "a cell that was stopped",
    ),
    "blank beside code": (answered(BLANK), {"answers.py": b"..."}, "answers.py"),
    "see the PDF": (answered(f"{BLANK}\n    pass  # PDF"), {"a.pdf": b"%"}, "a.pdf"),
    "code as text": (
        beside("double-answer", new_markdown_cell(DOUBLE), double=BLANK),
        {},
        "a text cell",
    ),
}
NUMBER = {name: str(number) for number, name in enumerate(CASES, 1)}


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    pack = tiny_pack(tmp_path_factory.mktemp("blame"))
    edit_source(pack, "import math", "import math\\ncheck = lambda v: print(v, math.e)")
    edit_source(pack, "print(double(3))", "check(double(3))")
    files = {}
    for name, (notebook, others, _) in CASES.items():
        notebook.cells[1].source += "\ncheck = lambda v: print(v, math.e)"
        for file, content in {"tp.ipynb": notebook, **others}.items():
            files[entry(name, NUMBER[name], file)] = content
    code, printed = grade(pack, files, "--timeout", 1)
    assert code == 0, printed
    return export(pack), printed.splitlines(), pack


@pytest.mark.parametrize("name", CASES)
def test_the_mark_or_else_the_cause(judged, name):
    row, expected = judged[0][NUMBER[name]], CASES[name][2]
    outcome = row["status"], row["double"], row["square"]
    if expected.isdigit():
        assert outcome == ("graded", expected, "3")
    else:
        assert outcome == ("needs review", "", "3")
        (note,) = [line for line in judged[1] if line.startswith(f"{name} (")]
        assert expected in note


@pytest.mark.parametrize(
    ("cell", "bound"),
    [
        ("a = 1; b = 2\n\n# Why.\n@cache\ndef f():\n    c = 3", ["a b", "f"]),
        ('t = """\nx = 1\n"""\nnot python at all\nu = [\n1]', ["t", "", "u"]),
        ("def f(x):\n    for i in 1:9\ndef g(): pass", ["f", "g"]),
        ("!ls\n%time a = 1\nif a:\n    b = 1\nelse:\n    c = 1", ["", "a", "b c"]),
        ("(" * 10**4, [""]),
        ("", []),
    ],
    ids=range(6),
)
def test_a_cell_is_cut_into_its_statements(cell, bound):
    assert [" ".join(sorted(one.binds)) for one in split(cell)] == bound


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("blank", "The answer cell is as it was given."),
        ("a syntax error within", "The cell raised SyntaxError."),
    ],
)
def test_the_remark_names_the_first_cause(judged, name, hint):
    remarks = feedback(judged[2], NUMBER[name]).partition("</table>")[0]
    assert hint in remarks


@pytest.mark.parametrize(
    ("loop", "reads"),
    [
        ("for d in ds:\n    A = f(d)\n    A[0] = g(A)", "ds f g"),
        ("for d in d:\n    total += d", "d total"),
        ("for i in s:\n    if i:\n        k = 1\n    f(k)", "f k s"),
        ("for i in s:\n    f(k)\n    k = i\nelse:\n    f(i)", "f i k s"),
        ("for i, j in s:\n    for k in j:\n        f(i, k)\n        break", "f s"),
    ],
)
def test_a_loop_does_not_read_what_it_has_just_set(loop, reads):
    (statement,) = split(loop)
    assert " ".join(sorted(statement.reads)) == reads
