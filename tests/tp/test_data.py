"""The files of PACK/data/ go out with the TP, and are there when each paper runs."""

import zipfile

import pytest
from tp.making import (
    NO_SANDBOX,
    TINY,
    answered,
    edit_source,
    entry,
    export,
    feedback,
    grade,
    tp,
    zipped,
)

from classif_tp.pack import data

READS = "def double(x):\n    return int(open('data/k.txt').read()) * x"
WRITES = "import os\nos.chmod('data/k.txt', 0o600)\nopen('data/k.txt', 'w').write('9')"


@pytest.fixture
def pack(pack, tmp_path):
    (pack / "data" / "more").mkdir(parents=True)
    (tmp_path / "elsewhere.txt").write_text("2")
    (pack / "data" / "k.txt").symlink_to(tmp_path / "elsewhere.txt")
    (pack / "data" / "more" / "pre\u0302ts.csv").write_bytes(b"\xff\r\n")
    (pack / "data" / ".DS_Store").touch()
    return pack


@pytest.mark.parametrize("name", ["tp.ipynb", "tp.zip"])
def test_the_release_is_one_zip(pack, quick, tmp_path, name):
    code, printed = tp("release", pack, "--out", tmp_path / name)
    assert code == 0 and f"Hand out {tmp_path / 'tp.zip'}" in printed
    with zipfile.ZipFile(tmp_path / "tp.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    notebook = files.pop("tp.ipynb")
    assert b"YOUR CODE HERE" in notebook and b"unseen_input" not in notebook
    assert files == {"data/k.txt": b"2", "data/more/prêts.csv": b"\xff\r\n"}


def test_a_release_replaces_no_other_zip_and_never_joins_the_data(pack, tmp_path):
    (tmp_path / "tp.zip").write_bytes(moodle := zipped({entry("Ann", 1): b"{}"}))
    assert "not a release" in tp("release", pack, "--out", tmp_path / "tp.ipynb")[0]
    assert (tmp_path / "tp.zip").read_bytes() == moodle
    inside = pack / "data" / "model.ipynb"
    assert "outside data/" in tp("release", pack, "--solution", "--out", inside)[0]


@pytest.mark.parametrize(("limit", "value"), [("MAX_BYTES", 3), ("MAX_FILES", 1)])
def test_data_past_a_limit_are_refused(pack, monkeypatch, limit, value):
    monkeypatch.setattr(data, limit, value)
    assert "past the limit of" in tp("release", pack, "--out", pack / "tp.ipynb")[0]
    assert not (pack / "tp.ipynb").exists()


def test_papers_read_the_data_and_run_again_when_they_change(pack):
    edit_source(pack, "import math", "open('data/more/prêts.csv').close()")
    notebook = answered(
        READS, square=f"{WRITES}\nprint('Read', open('data/k.txt').read())"
    )
    assert grade(pack, {entry("Ann", 1): notebook})[0] == 0
    assert export(pack)["1"]["double"] == "2"
    assert ("Read 9" if NO_SANDBOX else "Read 2") in feedback(pack, 1)
    assert (pack / "data" / "k.txt").read_text() == "2"

    (pack / "data" / "k.txt").write_text("3")
    row = export(pack)["1"]
    assert (row["status"], row["double"]) == ("needs review", "")
    assert grade(pack, {entry("Ann", 1): notebook})[0] == 0
    assert export(pack)["1"]["double"] == "0"


def test_data_that_are_sent_back_are_not_taken_for_an_answer(pack, quick):
    folder = zipped({"tp/tp.ipynb": TINY.release, "tp/data/k.txt": b"2"})
    assert grade(pack, {entry("Ann", 1, "tp.zip"): folder})[0] == 0
    row = export(pack)["1"]
    assert (row["status"], row["auto_points"]) == ("graded", "0")
