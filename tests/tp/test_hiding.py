"""Nothing hidden reaches a student: not by a faulty marker, nor by looking back."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from tp.making import (
    SQUARE,
    answered,
    edit_source,
    entry,
    export,
    feedback,
    find,
    grade,
    tiny_source,
    tp,
)

from classif_tp.pack import markers
from classif_tp.pack.folder import Pack
from classif_tp.pack.source import Source

LOOKING_BACK = [
    "%history",
    "%history -g -o -t",
    "%tb",
    "%xmode Verbose\n%tb",
    "locals()",
    "print(In, Out, _i, _ii, _iii, _, __, ___)",
    "%whos",
    "%notebook past.ipynb\nprint(open('past.ipynb').read())",
    "import traceback\ntraceback.print_last()",
    "import linecache\nprint([v for k, v in linecache.cache.items() if 'ipyk' in k])",
    "print(get_ipython().last_execution_result)",
    "print('calls', calls)",
]
# It fails the hidden test, and tells of its input in every way.
TALKATIVE = """import logging, os, warnings
logging.basicConfig()
calls = []
def double(x):
    calls.append(x)
    print(x, end=""); display(x); warnings.warn(str(x)); logging.error(x)
    os.write(1, str(x).encode()); os.write(2, str(x).encode())
    assert x < 9, x"""


def test_looking_back_shows_nothing_of_a_hidden_test(pack):
    notebook = answered(TALKATIVE)
    for name in ("square", "double"):
        at = find(notebook, name) + 1
        notebook.cells[at:at] = map(new_code_cell, LOOKING_BACK)
    # A new kernel replays what the first had run.
    notebook.cells += map(new_code_cell, ["os._exit(1)", *LOOKING_BACK])
    assert grade(pack, {entry("Ann", 1): notebook})[0] == 0
    row = export(pack)["1"]
    assert (row["double"], row["square"]) == ("0", "3")
    run = json.loads((pack / "runs" / "1.json").read_text())
    shown = str([result["outputs"] for result in run["results"]])
    assert shown.count("calls [3]") == 3 and shown.count("return x * x") > 5
    seed = Pack.open(pack).seed("double")
    for hidden in ["unseen_input", "Think of", "hidden test>", "'_tp'", str(seed)]:
        assert hidden not in shown + feedback(pack, 1)
    assert str(1000 + seed % 10**6) not in shown


def test_a_figure_drawn_during_a_hidden_test_is_not_shown_later(pack):
    draws = "def double(x):\n    if x > 3: plt.plot([x])\n    return 2 * x"
    notebook = answered(f"import matplotlib.pyplot as plt\n{draws}", SQUARE)
    notebook.cells.append(new_code_cell("plt.plot([1]); plt.show()"))
    grade(pack, {entry("Ann", 1): notebook})
    assert export(pack)["1"]["double"] == "2"
    assert feedback(pack, 1).count("data:image/png") == 1


def test_an_earlier_release_s_run_keeps_its_marks_and_loses_its_leak(graded, quick):
    run = json.loads((path := graded / "runs" / "1.json").read_text())
    del run["runner"]
    run["results"][1]["outputs"] = [{"text": "__import__('_tp').test('unseen_input')"}]
    run["results"][2]["outputs"] = [{"text": "Their own words."}]
    path.write_text(json.dumps(run))
    assert export(graded)["1"]["auto_points"] == "5"
    page = feedback(graded, 1)
    assert "unseen_input" not in page and "Their own words." in page
    tp("grade", graded, "--no-sandbox")
    assert "Their own words." not in path.read_text()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("MARK SCHEME", "RUBRIC"),
        (" HIDDEN TESTS", "_HIDDEN_TESTS"),
        ("HIDDEN TESTS", "TESTS"),
    ],
)
def test_a_false_marker_stops_the_command_before_it_writes(pack, tmp_path, old, new):
    edit_source(pack, old, new)
    (out := tmp_path / "out").mkdir()
    for command in [
        ("check", pack),
        ("release", pack, "--out", out / "tp.ipynb"),
        ("release", pack, "--out", out / "tp.ipynb", "--solution"),
        ("new", out / "next", "--from", pack),
        ("export", pack, "--out", out / "results"),
    ]:
        said = tp(*command)[0]
        assert f"BEGIN{new}" in said.replace("BEGIN ", "BEGIN") and "hides no" in said
    assert not list(out.iterdir())


ANYWHERE = [
    "### BEGIN  HIDDEN TESTS",
    "### BEGIN\xa0SOLUTION",
    "###BEGINSOLUTION",
    "# begin-hidden-tests",
    "### Begin Solution 2",
    "### START SOLUTION",
    "### SOLUTION BEGIN",
    "### DÉBUT SOLUTION",
    "# début du corrigé",
    "=== fin du barème ===",
    "=== BEGIN MARKING SCHEME ===",
    "=== begin notes for markers ===",
    "### BEGIN SOLUTOIN",
    "### BEGIN",
    "### HIDDEN TESTS",
    "### Corrigé",
    "=== RUBRIC ===",
    "### AUTOTEST",
    "f(1)  # BEGIN TESTS",
]
IN_CODE = ["    # SOLUTION", "x = 3  # SOLUTION", "### begin my checks", "# Rubric"]
IN_TEXT = ["BEGIN RUBRIC", "<!-- begin answer -->", "**BEGIN ANSWER**", "[END TESTS]"]


@pytest.mark.parametrize(
    ("new", "line"),
    [(new_code_cell, line) for line in ANYWHERE + IN_CODE]
    + [(new_markdown_cell, line) for line in ANYWHERE + IN_TEXT],
)
def test_whatever_looks_like_a_marker_is_refused(new, line):
    with pytest.raises(ValueError, match="looks like a marker"):
        markers.check(new(f"above\n{line}\nsecret", id="here"))


@pytest.mark.parametrize(
    ("new", "text"),
    [
        (new_code_cell, "# end of the loop\n# Start of the test set.\nEND = 5"),
        (new_code_cell, "end_test = 1\nsolution = 2  # the solution\n# Your solution"),
        (new_code_cell, "# Tests\nassert f(1)\n# Hidden layer\nh = 1"),
        (new_markdown_cell, "Begin with the tests.\n\\begin{aligned}\n\\end{aligned}"),
        (new_markdown_cell, "## Barème\nSur 20.\n## End of part A\n- start the tests"),
        (new_markdown_cell, "## Start here\n## Finding the solution\n## Solution"),
    ],
)
def test_ordinary_lines_are_not(new, text):
    source = tiny_source()
    source.cells.insert(1, new(text))
    assert Source(source).cells[1].source == text


def test_a_title_may_stand_above_a_marker_or_within_a_region():
    source = tiny_source()
    essay = source.cells[-1]
    essay.source = "### Solution\n" + essay.source.replace("Five", "## Rubric\nFive")
    assert Source(source).cells[-1].source == "### Solution\nYOUR ANSWER HERE"
