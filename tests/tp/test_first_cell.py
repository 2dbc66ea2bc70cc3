"""A released TP runs where the library is not installed, and is graded as any other."""

import subprocess
import sys
import sysconfig
import zipfile

import nbformat
import pytest
from tp.making import DOUBLE, TINY, as_bytes, entry, export, find, grade, tp

from classif_tp.language import LANGUAGES
from classif_tp.pack import first_cell
from classif_tp.pack.cells import read_cells

# Colab's one function that the cell calls, with a student who picks the right file.
COLAB = """import shutil, sys, types
sys.modules["google.colab"] = types.ModuleType("google.colab")
files = sys.modules["google.colab.files"] = types.ModuleType("files")
files.upload = lambda: print("Asked.", shutil.copy({zip!r}, "tp-colab (1).zip"))
"""


@pytest.fixture
def notebook(pack, quick, tmp_path):
    (pack / "data").mkdir()
    (pack / "data" / "k.txt").write_text("from the pack")
    code, printed = tp("release", pack, "--out", tmp_path / "tp.ipynb")
    assert code == 0 and "tp-colab.zip" in printed
    return nbformat.read(tmp_path / "tp.ipynb", 4)


def elsewhere(folder, code):
    """What code prints in a Python that has the dependencies, but not `classif`."""
    folder.mkdir(exist_ok=True)
    site = f"import sys; sys.path.append({sysconfig.get_path('purelib')!r})\n"
    site += "import importlib.util; assert not importlib.util.find_spec('classif')\n"
    command = [sys.executable, "-S", "-E", "-c", site + code]
    return subprocess.check_output(command, cwd=folder, text=True)


def test_on_colab_it_asks_once_for_the_library_and_the_data(notebook, tmp_path):
    cell = COLAB.format(zip=str(tmp_path / "tp-colab.zip")) + notebook.cells[1].source
    use = (
        "\nimport classif\nfrom classif import plots\nprint(open('data/k.txt').read())"
    )
    first = elsewhere(tmp_path / "colab", cell + use)
    assert "Asked." in first and "from the pack" in first
    assert elsewhere(tmp_path / "colab", cell) == "The library is ready.\n"


@pytest.mark.parametrize("language", LANGUAGES)
def test_with_no_zip_it_says_what_to_upload(tmp_path, language):
    assert "-colab.zip" in elsewhere(tmp_path, first_cell.code(language))


def test_the_zip_holds_nothing_of_the_tp_or_of_the_sheets(notebook, tmp_path):
    with zipfile.ZipFile(tmp_path / "tp-colab.zip") as archive:
        names = archive.namelist()
    assert {name.split("/")[0] for name in names} == {"classif", "data"}
    assert not [name for name in names if "practice" in name or ".pyc" in name]


def test_the_grader_drops_the_cell_or_runs_what_was_added_to_it(notebook, pack):
    assert read_cells(as_bytes(notebook)) == TINY.cells
    notebook.cells[1].source += "\nimport operator"
    answer = DOUBLE.replace("2 * x", "operator.mul(2, x)")
    notebook.cells[find(notebook, "double-answer")].source = answer
    grade(pack, {entry("Ann", 1): notebook})
    row = export(pack)["1"]
    assert (row["status"], row["double"], row["square"]) == ("graded", "2", "0")
