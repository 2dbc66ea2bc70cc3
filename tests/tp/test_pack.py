import json
import shutil
import sys

import nbformat
import pytest
from tp.making import answered, edit_source, entry, export, grade, tp

from classif_tp.pack.folder import Pack


def test_each_pack_is_private_and_has_its_own_secret(pack, tmp_path):
    tp("new", tmp_path / "other")
    first, second = Pack.open(pack), Pack.open(tmp_path / "other")
    assert json.loads((pack / "pack.json").read_text())["format"] == 1
    assert pack.stat().st_mode & 0o077 == 0
    assert len({first.seed("a"), first.seed("b"), second.seed("a")}) == 3


def test_new_never_overwrites(pack):
    before = (pack / "pack.json").read_text()
    assert "already exists" in tp("new", pack)[0]
    assert (pack / "pack.json").read_text() == before


def test_release_never_overwrites_the_source(pack):
    assert "other than" in tp("release", pack, "--out", pack / "source.ipynb")[0]
    assert "HIDDEN" in (pack / "source.ipynb").read_text()


def test_what_the_release_and_the_model_answer_hold(pack, tmp_path):
    tp("release", pack, "--out", tmp_path / "tp.ipynb")
    tp("release", pack, "--out", tmp_path / "model.ipynb", "--solution")
    release = (tmp_path / "tp.ipynb").read_text()
    model = (tmp_path / "model.ipynb").read_text()
    for solution in ["the teacher's way", "Because of Bayes", "Five for naming"]:
        assert solution in model and solution not in release
    for hidden in ["unseen_input", "Think of", "BEGIN", Pack.open(pack).secret]:
        assert hidden not in model + release


def test_outputs_left_in_the_source_are_not_released(pack, tmp_path):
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
    [('{"format": 2}', "later release"), ("{", "damaged"), ("[]", "damaged")],
)
def test_an_unknown_pack_is_refused(pack, settings, cause):
    (pack / "pack.json").write_text(settings)
    assert cause in tp("export", pack, "--out", pack / "out")[0]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "classif_tp.commands", raising=False)
    monkeypatch.setitem(sys.modules, "typer", None)
    assert "pip install '.[tp]'" in tp("--help")[0]


def test_a_pack_of_format_1_opens(pytestconfig, tmp_path):
    """The stored pack is never regenerated: later releases must read it as it is."""
    stored = pytestconfig.rootpath / "tests" / "tp" / "format-1.zip"
    shutil.unpack_archive(stored, pack := tmp_path / "pack")
    assert grade(pack, {entry("Late", 2): answered()})[0] == 0
    row = export(pack)["1"]
    assert (row["name"], row["auto_points"], row["grade"]) == ("Zoé", "5", "8.5")
