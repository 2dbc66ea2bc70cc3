"""What `make` does before it opens JupyterLab."""

import runpy
import sys

import pytest

from lab import deliver


def test_only_untouched_notebooks_are_replaced(tmp_path):
    site, own = tmp_path / "site", tmp_path / "own"
    site.mkdir()

    def publish(text):
        for name in "abc":
            (site / f"{name}.ipynb").write_text(text)
        return deliver(site, own)

    def texts():
        return [(own / f"{name}.ipynb").read_text() for name in "abc"]

    publish("old")
    (own / "a.ipynb").write_text("my work")
    (own / "c.ipynb").unlink()
    assert publish("old") == [] and texts() == ["my work", "old", "old"]
    for _ in range(2):
        assert publish("new") == ["a.ipynb"] and texts() == ["my work", "new", "new"]
    (own / ".delivered.json").unlink()
    publish("newer")
    assert texts() == ["my work", "new", "new"]


@pytest.mark.parametrize("minor", [10, 14])
def test_an_unsupported_python_gets_a_message(pytestconfig, monkeypatch, minor):
    script = str(pytestconfig.rootpath / "tools/check_python.py")
    runpy.run_path(script)
    monkeypatch.setattr(sys, "version_info", (3, minor, 0))
    with pytest.raises(SystemExit, match="needs Python 3.11, 3.12 or 3.13"):
        runpy.run_path(script)
