import json
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import nbformat
import pytest
from tp.making import edit_source, tp

from classif_tp.pack.folder import Pack


def test_each_pack_is_private_and_has_its_own_secret(pack, tmp_path):
    tp("new", tmp_path / "other")
    first, second = Pack.open(pack), Pack.open(tmp_path / "other")
    assert json.loads((pack / "pack.json").read_text())["format"] == 3
    assert pack.stat().st_mode & 0o077 == 0
    assert len({first.seed("a"), first.seed("b"), second.seed("a")}) == 3


def test_new_never_overwrites(pack):
    before = (pack / "pack.json").read_text()
    assert "already exists" in tp("new", pack)[0]
    assert (pack / "pack.json").read_text() == before


def test_release_never_overwrites_the_source(pack):
    assert "other than" in tp("release", pack, "--out", pack / "source.ipynb")[0]
    assert "HIDDEN" in (pack / "source.ipynb").read_text()


def test_what_the_release_and_the_model_answer_hold(pack, quick, tmp_path):
    tp("release", pack, "--out", tmp_path / "tp.ipynb")
    tp("release", pack, "--out", tmp_path / "model.ipynb", "--solution")
    release = (tmp_path / "tp.ipynb").read_text()
    model = (tmp_path / "model.ipynb").read_text()
    for solution in ["the teacher's way", "Because of Bayes", "Five for naming"]:
        assert solution in model and solution not in release
    for hidden in ["unseen_input", "Think of", "BEGIN", Pack.open(pack).secret]:
        assert hidden not in model + release


def test_outputs_left_in_the_source_are_not_released(pack, quick, tmp_path):
    source = nbformat.read(pack / "source.ipynb", 4)
    source.cells[1].outputs = [nbformat.v4.new_output("stream", text="spoiler")]
    source.cells[-1].attachments = {"proof.png": {"image/png": "spoiler"}}
    nbformat.write(source, pack / "source.ipynb")
    tp("release", pack, "--out", tmp_path / "tp.ipynb")
    assert "spoiler" not in (tmp_path / "tp.ipynb").read_text()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("BEGIN HIDDEN TESTS", "begin hidden tests", "misspelt"),
        ("HIDDEN TESTS", "HIDDEN TEST", "misspelt"),
        ("BEGIN HIDDEN TESTS", "BEGUN HIDDEN TESTS", "misspelt"),
        ("### END SOLUTION", "", "no matching partner"),
        ('"grade_id": "square"', '"grade_id": "double"', "Duplicate grade id"),
        ('"grade_id": "square"', '"grade_id": "name"', "grades.csv"),
        ('"cells"', "cells", "JSON"),
    ],
)
def test_a_faulty_source_is_refused(pack, tmp_path, old, new, cause):
    edit_source(pack, old, new)
    assert cause in tp("release", pack, "--out", tmp_path / "tp.ipynb")[0]
    assert not (tmp_path / "tp.ipynb").exists()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [('{"format": 4}', "later release"), ("{", "damaged"), ("[]", "damaged")],
)
def test_an_unknown_pack_is_refused(pack, settings, cause):
    (pack / "pack.json").write_text(settings)
    assert cause in tp("export", pack, "--out", pack / "out")[0]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "classif_tp.commands", raising=False)
    monkeypatch.setitem(sys.modules, "typer", None)
    assert "pip install '.[tp]'" in tp("--help")[0]


def test_a_lost_database_is_not_taken_for_an_empty_one(pack):
    (pack / "pack.db").unlink()
    assert "pack.db cannot be used" in tp("export", pack, "--out", pack / "out")[0]
    assert not (pack / "pack.db").exists()


def test_every_package_that_is_imported_is_declared(pytestconfig):
    root = pytestconfig.rootpath
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    declared = project["dependencies"] + project["optional-dependencies"]["tp"]
    code = "\n".join(path.read_text() for path in root.glob("lib/classif_tp/**/*.py"))
    imports = re.findall(r"^ *(?:from (\w+)\S* import |import (\w+)\S*$)", code, re.M)
    modules = set(map("".join, imports)) - sys.stdlib_module_names - {"classif_tp"}
    owners = packages_distributions()
    needed = {owners[module][0].lower().replace("_", "-") for module in modules}
    assert needed <= {re.match(r"[\w-]+", line)[0] for line in declared}
