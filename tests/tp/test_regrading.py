import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from tp.making import (
    DOUBLE,
    FLAGS,
    answered,
    edit_source,
    entry,
    export,
    function_cells,
    given,
    grade,
    mark,
    tp,
    zipped,
)

from classif_tp.running import autograde

ZOE = entry("Zoé D'Été", 1)


def runs(pack):
    return {path: path.stat().st_mtime_ns for path in pack.glob("runs/*.json")}


def test_a_killed_run_resumes(pack, tmp_path):
    slow = answered(f"import time\ntime.sleep(1)\n{DOUBLE}")
    (moodle := tmp_path / "moodle.zip").write_bytes(
        zipped({entry("Kim", number): slow for number in range(1, 8)})
    )
    command = [sys.executable, "-m", "classif_tp", "grade", pack, moodle, *FLAGS]
    # No program of the environment is on PATH, as when `.venv/bin/tp` is typed.
    with subprocess.Popen(
        command, env={"PATH": str(Path(shutil.which("bwrap") or "/").parent)}
    ) as process:
        while not runs(pack) and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    before = runs(pack)
    halfway = {(row["status"], row["auto_points"]) for row in export(pack).values()}
    assert halfway == {("graded", "5"), ("needs review", "")}

    assert tp("grade", pack, moodle, *FLAGS)[0] == 0
    assert before.items() < runs(pack).items()
    assert [row["auto_points"] for row in export(pack).values()] == ["5"] * 7


def test_marks_survive_a_mended_test_and_a_new_question(graded):
    mark(graded, "1", "essay", 4)
    mark(graded, "1", "square", 1.5)
    assert export(graded)["1"]["grade"] == "7.5"

    edit_source(graded, "x = unseen_input", "x = other_input")
    source = nbformat.read(graded / "source.ipynb", 4)
    source.cells += function_cells("cube", 1, "x ** 3")
    nbformat.write(source, graded / "source.ipynb")
    stale = export(graded)["1"]
    assert (stale["status"], stale["double"]) == ("needs review", "")

    assert grade(graded, {ZOE: answered()})[0] == 0
    mark(graded, "1", "cube", 0.5)
    rows = export(graded)
    assert [rows["1"][q] for q in ("double", "square", "essay")] == ["2", "1.5", "4"]
    assert rows["1"]["grade"] == "8"
    assert rows["2"]["double"] == "2", "those who are not in this zip are run too"


def test_a_mark_is_kept_but_held_back_when_its_answer_changes(graded):
    mark(graded, "1", "essay", 4)
    mark(graded, "1", "square", 1)
    grade(graded, {ZOE: answered(essay="On second thoughts, no.")})
    row = export(graded)["1"]
    assert (row["status"], row["square"], row["grade"]) == ("needs review", "1", "")
    assert given(graded, "1", "essay").points == 4
    mark(graded, "1", "essay", 2)
    assert export(graded)["1"]["grade"] == "5"


def test_an_unreadable_file_does_not_replace_a_notebook(graded):
    before = runs(graded)
    assert "Kept Zoé D'Été's earlier notebook" in grade(graded, {ZOE: b"?"})[1]
    assert runs(graded) == before and export(graded)["1"]["auto_points"] == "5"


def test_an_unreadable_submission_can_be_marked_by_hand(graded):
    for question in ("double", "square", "essay"):
        assert export(graded)["3"]["status"] == "unreadable"
        mark(graded, "3", question, 1)
    row = export(graded)["3"]
    assert (row["status"], row["grade"]) == ("graded", "3")


def test_a_broken_test_gives_nobody_a_zero(pack):
    edit_source(pack, "abs(square(x)", "abs(sqare(x)")
    assert "model answer fails at 'square'" in grade(pack, {ZOE: answered()})[0]
    row = export(pack)["1"]
    assert (row["status"], row["square"]) == ("needs review", "")


@pytest.mark.parametrize("fault", ["kernel", "time"])
def test_our_own_failure_is_no_zero(pack, monkeypatch, fault):
    real = autograde.run

    def run(plan, sandbox, timeout):
        if "# unlucky" not in str(plan):
            return real(plan, sandbox, timeout)
        if fault == "kernel":
            raise OSError("the kernel did not start")
        return [autograde.Result() for _ in plan.steps]

    monkeypatch.setattr(autograde, "run", run)
    files = {ZOE: answered(f"{DOUBLE}  # unlucky"), entry("Kim", 2): answered()}
    assert grade(pack, files)[0] == (fault == "kernel")
    outcomes = [(row["status"], row["auto_points"]) for row in export(pack).values()]
    assert outcomes == [("needs review", ""), ("graded", "5")]
