"""A notebook of week 8, in a folder of week 1: under uv, pip, a hub and Colab."""

import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from editions import small_book
from editions.small_book import ROOT, run
from uv import find_uv_bin

from book import wheel
from book.notebook_edition import install_cell
from book.student_folder import write_library

UV = find_uv_bin()
# Which library an import would give, without the seconds that the import takes.
SAY_WEEK = """
import importlib.util
spec = importlib.util.find_spec("classif")
exec(spec.loader.get_data(spec.submodule_search_locations[0] + "/week.py"))"""
IMPORTED = "import sys; sys.modules['classif'] = sys\n"
USE = """
from classif import datasets, notebook
from classif.practice import Checker
datasets.load_spam(), datasets.load_credit(), notebook.source("KNN")
Checker(2)("least_risk", 0.16)"""


@pytest.fixture(scope="module")
def weeks(tmp_path_factory):
    """Week 8's site on loopback, and each week's wheel and first cell."""
    top = tmp_path_factory.mktemp("weeks")
    root = small_book.write(top / "book")
    handler = partial(SimpleHTTPRequestHandler, directory=top)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        found = {}
        for week in 1, 8:
            (root / "lib/classif/week.py").write_text(f"print('week {week}')")
            folder = top / f"{week}/notebooks"
            folder.mkdir(parents=True)
            write_library(root, folder, top / "cache")
            found[week] = SimpleNamespace(
                wheel=folder / wheel.name(root),
                alone=install_cell(root, "").source,
                hosted=install_cell(root, f"{address}/8").source,
                offline=install_cell(root, f"{address}/gone").source,
            )
        yield found
        server.shutdown()


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """A service's own packages: one is missing, and one is older than the book's."""
    folder = tmp_path_factory.mktemp("service")
    run(UV, "venv", "--seed", "--python", sys.executable, folder)
    install = UV, "pip", "install", "--python", folder
    needs = [need for need in wheel.project(ROOT)["dependencies"] if "tabu" not in need]
    pins = "-c", ROOT / "requirements.txt", "-c", ROOT / "constraints.txt"
    run(*install, *pins, "ipython", "packaging", *needs)
    run(*install, "tqdm==4.66.5")
    return folder / "bin/python"


@pytest.fixture
def cell(python, tmp_path):
    return lambda source: run(python, "-c", source, cwd=tmp_path).splitlines()


def test_a_service_gets_what_is_missing_and_nothing_is_upgraded(weeks, python, cell):
    def installed():
        return set(run(UV, "pip", "freeze", "--python", python).splitlines())

    run(UV, "pip", "uninstall", "--python", python, "tabulate")
    before = installed()
    assert cell(weeks[8].hosted + SAY_WEEK + USE)[-2:] == [
        "week 8",
        "least_risk: right.",
    ]
    after = installed()
    assert before < after
    assert [line.partition("=")[0] for line in after - before] == ["tabulate"]


def test_a_folder_of_week_1_follows_the_site_or_says_what_to_fetch(
    weeks, python, cell, tmp_path
):
    shutil.copy(weeks[1].wheel, tmp_path)
    run(python, "-m", "pip", "install", "--quiet", weeks[1].wheel)
    try:
        assert cell(weeks[1].alone + SAY_WEEK) == ["week 1"]
        for source in weeks[8].alone, weeks[8].offline:
            advice, week = cell(source + SAY_WEEK)
            assert "put the latest .whl file" in advice and week == "week 1"
        assert "restart the kernel" in cell(IMPORTED + weeks[8].hosted)[0]
        for source in weeks[1].hosted, weeks[8].hosted, weeks[8].offline:
            assert cell(f"{source}\n{source}{SAY_WEEK}") == ["week 8"]
        assert cell(weeks[1].offline + SAY_WEEK) == ["week 1"]
        run(python, "-m", "pip", "install", "--quiet", weeks[8].wheel)
        assert cell(SAY_WEEK) == ["week 8"]
    finally:
        run(UV, "pip", "uninstall", "--python", python, "classif")


def test_with_no_site_the_wheel_is_asked_for(weeks, python, cell, tmp_path):
    command = [python, "-c", weeks[8].alone]
    failed = subprocess.run(
        command, cwd=tmp_path, env=small_book.environment(), capture_output=True
    )
    assert b"beside this notebook" in failed.stderr.splitlines()[-1]
    # A browser renames a file that it has downloaded before.
    renamed = f"{weeks[8].wheel.stem} (1).whl"
    colab = f"""
import shutil, sys, types
sys.modules["google.colab"] = sys.modules["google.colab.files"] = types.SimpleNamespace(
    upload=lambda: shutil.copy({str(weeks[8].wheel)!r}, {renamed!r})
)
"""
    said = cell(colab + weeks[8].alone + SAY_WEEK)
    assert "Give the library's .whl file" in said[0] and said[-1] == "week 8"
    assert cell(colab + weeks[8].alone + SAY_WEEK) == ["week 8"]


def test_the_version_follows_the_content_alone(weeks, tmp_path):
    root = small_book.write(tmp_path / "book")
    (root / "lib/classif/week.py").write_text("print('week 8')")
    (root / "lib/classif_tp/more.py").write_text("")
    made = wheel.build(root, tmp_path / "cache")
    assert made.name == weeks[8].wheel.name != weeks[1].wheel.name
    assert made.read_bytes() == weeks[8].wheel.read_bytes()
    (root / "exercises/keys/sheet01.py").write_text("")
    assert wheel.name(root) != made.name
