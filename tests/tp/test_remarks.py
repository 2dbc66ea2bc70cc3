"""What the marker is told of an answer that passed."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from tp.drawing import BANK
from tp.making import (
    answered,
    entry,
    export,
    find,
    grade,
    teacher_cell,
    tiny_source,
)

from classif_tp.pack.folder import SAMPLE
from classif_tp.pack.source import Source
from classif_tp.running.allowed import forbidden
from classif_tp.running.history import Event, History
from classif_tp.running.rebuild import Block
from classif_tp.running.statements import split
from classif_tp.setting.draw_notebook import assemble

USED = ["classif", "math", "numpy", "scipy", "sklearn"]


def saying(words):
    source = tiny_source()
    source.cells.insert(
        find(source, "double-text"), new_markdown_cell(f"## A\n{words}")
    )
    source.cells.insert(find(source, "square-text"), new_markdown_cell("## B"))
    return source


@pytest.mark.parametrize(
    ("words", "ruled_out"),
    [
        ("Use NumPy and SciPy. Labels are 0 and 1.", "classif sklearn"),
        ("Utilisez NumPy et\nSciPy.", "classif sklearn"),
        ("Use **NumPy** only.", "classif scipy sklearn"),
        ("Write it with only NumPy and `classif`, please.", "scipy sklearn"),
        ("N'utilisez que NumPy.", "classif scipy sklearn"),
        ("Use NumPy.\n### Here\nYou may use scikit-learn.", "classif scipy"),
        ("Use NumPy's `argsort`. You may use SciPy. Do not use pandas.", ""),
    ],
)
def test_a_limit_is_read_from_the_statement_and_ends_with_its_section(words, ruled_out):
    source = Source(saying(words))
    assert forbidden(source, "double", USED) == ruled_out.split()
    assert forbidden(source, "square", USED) == []


@pytest.mark.parametrize("language", ["sample", "en", "fr"])
def test_part_a_of_our_tps_has_a_limit_and_part_b_none(language):
    if language == "sample":
        source = Source.read(SAMPLE)
    else:
        kinds = {entry.kind: (entry, 0) for entry in BANK.values()}
        source = Source(assemble(list(kinds.values()), language, "1"))
    ids = [cell.id for cell in source.cells]
    for name, question in source.questions.items():
        expected = ["classif", "sklearn"] * (ids.index(name) < ids.index("part-b"))
        assert not question.automatic or forbidden(source, name, USED) == expected


@pytest.mark.parametrize(
    ("code", "used"),
    [
        ("from sklearn.svm import SVC as S\ndef f(): return S()", "sklearn"),
        ("def f():\n    import sklearn.svm\n    return sklearn", "sklearn"),
        ("def g(): return classif.KNN()\nf = lambda: g()", "classif"),
        ("from sklearn.svm import *\ndef f(): return SVC()", "sklearn"),
        ("from sklearn.svm import SVC as f", "sklearn"),
        ("import sklearn\ndef f(): return np.e\nprint(f(), sklearn.e)", "numpy"),
        ("from sklearn.svm import *\ndef f(): return len('')", ""),
    ],
)
def test_the_libraries_behind_an_answer(code, used):
    history = History(frozenset())
    for role, cell in [("given", "import classif, numpy as np"), ("answer", code)]:
        for statement in split(cell):
            history.add(Event(statement, Block(role, "code", cell, "")))
    assert history.libraries({"f", "classif"}) == set(used.split())


def test_the_marker_is_told_and_the_points_stand(pack):
    source = saying("Use NumPy only.")
    blank = (
        'student_number = ""\n### BEGIN SOLUTION\nstudent_number = 1\n### END SOLUTION'
    )
    number = teacher_cell(new_code_cell, "student-number", blank, solution=True)
    source.cells.insert(find(source, "square-text"), number)
    test = source.cells[find(source, "square")]
    test.source = test.source.replace("x = ", "str(student_number)\nx = ")
    nbformat.write(source, pack / "source.ipynb")

    def paper(number, **answers):
        notebook = Source(source).release
        for cell in answered(**answers).cells:
            if cell.id.endswith("-answer"):
                notebook.cells[find(notebook, cell.id[3:])] = cell
        notebook.cells[find(notebook, "student-number")].source += number
        return notebook

    library = "import joblib\ndouble = lambda x: joblib.delayed(abs)(x)[1][0] * 2"
    files = {
        entry("Ann", 1): paper("\nstudent_number = 7"),
        entry("Bob", 2): paper("\nstudent_number = ' '", double=library),
    }
    printed = grade(pack, files)[1]
    assert "Ann (1):" not in printed
    assert "double: Passed with joblib, which the statement does not allow." in printed
    assert "square: Passed with a blank student number" in printed
    rows = [(row["status"], row["auto_points"]) for row in export(pack).values()]
    assert rows == [("graded", "5"), ("needs review", "5")]
