"""`tp check` finds before the deadline what would otherwise come out after it."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from tp.making import edit_source, find, function_cells, tiny_source, tp

from classif_tp.language import LANGUAGES, speaking
from classif_tp.pack.data import Data
from classif_tp.pack.folder import SAMPLE
from classif_tp.pack.self_checks import complaints, translated
from classif_tp.pack.source import Source
from classif_tp.running import kernel, sandbox
from classif_tp.setting.check_paths import unreachable_files
from classif_tp.setting.check_points import misstated_points

IMPORTS = next(c.source for c in Source.read(SAMPLE).cells if c.id == "imports")
CHECKS = "import numpy as np\n" + IMPORTS[IMPORTS.index("def is_blank") :]


@pytest.fixture
def no_bubblewrap(monkeypatch):
    monkeypatch.setattr(sandbox.shutil, "which", lambda name: None)


@pytest.mark.parametrize("windows", [False, True], ids=["macOS", "Windows"])
def test_a_sound_tp_passes_with_no_sandbox(pack, no_bubblewrap, monkeypatch, windows):
    monkeypatch.setattr(kernel, "WINDOWS", windows)
    (pack / "data").mkdir()
    (pack / "data" / "k.txt").write_text("2")
    edit_source(pack, "import math", "k = int(open('data/k.txt').read())")
    assert tp("check", pack) == (0, f"{pack} is fit to release, marked out of 10.\n")


def test_each_fault_is_named_with_its_cell_and_its_cause(pack):
    source = tiny_source()
    source.cells[0].source += "\nIt is marked out of 20."
    source.cells[1].source = CHECKS
    for name, old, new in [
        ("wrong", "abs(wrong(x) - x)", "abs(wrong(x) - 0)"),
        ("misled", "print(misled(3))", "self_check(lambda: misled(3), 4)"),
        ("free", "abs(free(x) - x)", "0"),
        ("fragile", "print(fragile(3))", "print(fragile(3) + 1)"),
    ]:
        source.cells += function_cells(name, 1, "x")
        source.cells[-1].source = source.cells[-1].source.replace(old, new)
    nbformat.write(source, pack / "source.ipynb")
    code, printed = tp("check", pack)
    expected = [
        'says "marked out of 20", but the cells carry 14 points',
        "hidden test of 'wrong'. AssertionError: Think of wrong again.",
        "check in 'misled' rejects the model answer: You get 3; it should be 4.",
        "blank paper earns the points of 'free'",
        "blank paper raises an error at 'fragile'. TypeError: unsupported operand",
        "is not fit to release",
    ]
    assert code == 1
    for line, words in zip(printed.splitlines(), expected, strict=True):
        assert words in line


def test_a_file_beside_the_source_is_missed_at_each_step(pack, quick, tmp_path):
    (pack / "loans.csv").write_text("1")
    edit_source(pack, "import math", "open('loans.csv')")
    (tmp_path / "in").mkdir()
    released = tp("release", pack, "--out", tmp_path / "in" / "tp.ipynb")
    checked = tp("check", pack)
    refusal = tp("grade", pack, tmp_path / "in", "--no-sandbox")[0]
    assert (released[0], checked[0]) == (0, 1) and "Warning" in released[1]
    assert len(checked[1].splitlines()) == 2
    for said in (released[1], checked[1], refusal):
        assert "at 'imports'. FileNotFoundError" in said and "'loans.csv'" in said
        assert "data/NAME" in said and "--timeout" not in said


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("code", "rejected"),
    [
        ("self_check(lambda: [1.0, 2], [1, 2])", 0),
        ("size_check([1, 2], 2)", 0),
        ("def f(): return 0\nself_check(lambda: f(), 0)", 0),
        ("def f(x): return x\nself_check(lambda: f(0), 0)", 0),
        ("def f():\n 'Blank.'\n pass\nself_check(lambda: f(), 0)", 1),
        ("self_check(lambda: None, 0)", 1),
        ("self_check(lambda: [1], 1)", 1),
        ("self_check(lambda: np.eye(2), np.ones((2, 2)))", 1),
        ("self_check(lambda: 1 / 0, 1); self_check(lambda: 1, 1)", 1),
        ("self_check(lambda: [True, False], [1, 0])", 0),
        ("size_check([1, 2], 2); size_check([1, 2], 3); size_check(None, 3)", 2),
    ],
)
def test_what_a_visible_check_says_is_understood(capsys, language, code, rejected):
    with speaking(language):
        exec(f"{translated(CHECKS)}\n{code}", {})
        assert len(complaints(capsys.readouterr().out)) == rejected


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "value", ["(0.5, np.ones(2))", "(None, None)", "'12'", "{1: 2}", "(n for n in [1])"]
)
def test_a_result_that_is_no_array_is_named_and_not_blamed(capsys, language, value):
    with speaking(language):
        code = f"self_check(lambda: {value}, [1, 2, 3]); size_check({value}, 3)"
        exec(f"{translated(CHECKS)}\n{code}", {})
        said = complaints(capsys.readouterr().out)
    assert len(said) == 2 and all("np.r_" in line for line in said)


@pytest.mark.parametrize(
    ("text", "faults"),
    [
        ("It is marked out of 10. Only 2 out of 3 repay.", 0),
        ("Marked out of\n**20**.", 1),
        ("Il est noté sur 10,5.", 1),
        ("Un TP sur 20 points.", 1),
        ("Total : 10 points", 0),
        ("| Part | Points |\n|-|-|\n| A | 4,5 |\n| B | 5.5 |\n| Total | 10 |", 0),
        ("| Part | Points |\n|-|-|\n| A | 4 |\n| B | 5 |", 1),
        ("## Part A (10 points)\n### Double (5 points)", 0),
        ("## Part A (5 points)\n### Double (2,5 pts)", 2),
        ("```\n# Not a heading (1 point)\n```", 0),
    ],
)
def test_the_points_announced_are_compared_with_the_cells(text, faults):
    source = tiny_source()
    source.cells[0].source += f"\n\n{text}"
    source.cells.insert(-1, new_markdown_cell("### Essay (5 points)"))
    assert len(list(misstated_points(Source(source)))) == faults


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("pd.read_csv('./data/Loans.csv', sep='/')\nprint('https://a.example')", ""),
        ("pd.read_csv('data/loans.csv')", "exactly data/Loans.csv"),
        ("pd.read_csv(r'data\\Loans.csv')", "exactly data/Loans.csv"),
        (f"%time pd.read_csv({__file__!r})", "which only you have"),
        ("pd.read_csv('https://a.example/a.csv')", "no network"),
    ],
    ids=range(5),
)
def test_a_file_that_only_the_teacher_can_open_is_named(code, words):
    source = tiny_source()
    source.cells.insert(find(source, "double"), new_code_cell(code))
    faults = list(unreachable_files(Source(source), Data({"data/Loans.csv": b""})))
    assert [words in fault for fault in faults] == [True] * bool(words)
