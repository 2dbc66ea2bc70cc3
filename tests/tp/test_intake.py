"""Finding notebooks in Moodle's zips, and answers in notebooks. No kernel runs."""

import unicodedata
from copy import deepcopy
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from tp.making import (
    DOUBLE,
    SQUARE,
    TINY,
    answered,
    as_bytes,
    edited,
    entry,
    find,
    grade,
    stripped,
    zipped,
)

from classif_tp.errors import Refusal
from classif_tp.moodle import archive, intake
from classif_tp.moodle.intake import collect, read
from classif_tp.pack.cells import read_cells
from classif_tp.running.rebuild import rebuild, section

GOOD = answered()
CELLS = read_cells(as_bytes(GOOD))
SHEET = new_notebook(cells=[new_markdown_cell("# Sheet 3"), new_code_cell("1 + 1")])


@pytest.fixture(params=["zip", "folder"])
def gather(request, tmp_path):
    def gather(files):
        path = tmp_path / "moodle"
        if request.param == "zip":
            path.write_bytes(zipped(files))
        else:
            for name, content in files.items():
                (path / name).parent.mkdir(parents=True, exist_ok=True)
                (path / name).write_bytes(as_bytes(content))
        with collect(path) as (labelled, _):
            return [
                SimpleNamespace(
                    participant=label.number or label.name,
                    name=label.name or label.number,
                    **vars(read(entries, TINY, "")[0]),
                )
                for label, entries in labelled.items()
            ]

    return gather


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("Full Name_123_assignsubmission_file_/tp.ipynb", "Full Name"),
        ("Full Name_123_assignsubmission_file/tp.ipynb", "Full Name"),
        ("Full Name_123_assignsubmission_file_tp.ipynb", "Full Name"),
        ("Participant_123_assignsubmission_file/tp.ipynb", "Participant"),
        ("Group name_123_assignsubmission_file/tp.ipynb", "Group name"),
        ("Zoé D'Été_2_b_123_assignsubmission_file_tp_7_final.ipynb", "Zoé D'Été_2_b"),
        (unicodedata.normalize("NFD", entry("김민준", 123)), "김민준"),
        ("Download/" + entry("Ann", 123, "work/Mon TP (1).IPYNB"), "Ann"),
        (entry("Ann", 123, "tp.ipynb.json"), "Ann"),
        ("123.ipynb", "123"),
    ],
)
def test_layouts_and_names(gather, path, name):
    (one,) = gather({path: GOOD})
    assert (one.participant, one.name, one.cells, one.doubts) == (
        "123",
        name,
        CELLS,
        [],
    )


def test_namesakes_are_kept_apart(gather):
    found = gather({entry("Kim", 1): GOOD, entry("Kim", 2): GOOD})
    assert [one.participant for one in found] == ["1", "2"]


def test_without_moodle_a_file_or_a_folder_is_a_student(gather):
    found = gather({"ann.ipynb": GOOD, "bob/tp.ipynb": GOOD, "list.csv": b""})
    assert [(one.participant, one.cells) for one in found] == [
        ("ann", CELLS),
        ("bob", CELLS),
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"tp.zip": zipped({"tp/tp.ipynb": GOOD, "__MACOSX/tp/._tp.ipynb": b"\0"})},
        {"tp.ipynb": GOOD, ".ipynb_checkpoints/tp.ipynb": answered(double="old")},
        {"tp.ipynb": GOOD, "copy.ipynb": GOOD, "tp.pdf": b"%PDF"},
        {"a blank.ipynb": TINY.release, "a sheet.ipynb": SHEET, "tp.ipynb": GOOD},
        {"tp.ipynb": b"\xef\xbb\xbf" + as_bytes(GOOD)},
    ],
    ids=["zipped", "checkpoint", "copy", "others", "bom"],
)
def test_the_right_notebook_is_found(gather, files):
    (one,) = gather({entry("Ann", 1, name): file for name, file in files.items()})
    assert (one.cells, one.doubts) == (CELLS, [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tp.pdf", b"%PDF", "only tp.pdf"),
        ("tp.ipynb", b"", "damaged"),
        ("tp.ipynb", as_bytes(GOOD)[:200], "damaged"),
        ("tp.ipynb", b'{"cells": [3]}', "damaged"),
        ("tp.ipynb", b"[" * 10**5, "damaged"),
        ("tp.ipynb", {"cells": [{"cell_type": "raw"}] * 1001}, "limit is 1,000"),
        ("tp.zip", b"PK", "damaged zip"),
        ("tp.zip", zipped({"a.zip": zipped({"tp.ipynb": GOOD})}), "inside a zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_explained_and_harms_nobody(gather, name, content, cause):
    bad, good = gather({entry("A", 1, name): content, entry("B", 2): GOOD})
    assert bad.cells is None and cause in bad.doubts[0]
    assert good.cells == CELLS


def test_one_large_file_costs_only_its_student(gather, monkeypatch):
    monkeypatch.setattr(archive, "MAX_FILE", 10**5)
    bad, good = gather({entry("A", 1): b" " * 10**6, entry("B", 2): GOOD})
    assert "larger than the limit" in bad.doubts[0] and good.cells == CELLS


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_UNPACKED"])
def test_limits_are_checked_before_anything_is_read(gather, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 1)
    monkeypatch.delattr(archive.Entry, "read")
    with pytest.raises(Refusal, match="more than the limit"):
        gather({entry("A", 1): GOOD, entry("B", 2): GOOD})


def test_no_entry_lands_outside_the_pack(pack, tmp_path):
    names = ["../a.pdf", f"{tmp_path}/b.pdf", entry("C", 1, "../../../c.pdf")]
    assert grade(pack, dict.fromkeys(names, b"%PDF"))[0] == 0
    assert {path.name for path in tmp_path.iterdir()} == {"pack", "moodle.zip"}
    assert not list(tmp_path.rglob("*.pdf"))


@pytest.mark.parametrize("content", [b"not a zip", zipped({})])
def test_a_useless_zip_is_refused(tmp_path, content):
    (tmp_path / "moodle.zip").write_bytes(content)
    with pytest.raises(Refusal, match="not a zip|no submission"):
        collect(tmp_path / "moodle.zip").__enter__()


def work(notebook):
    """The student's part of the rebuilt notebook, as (role, slot, text)."""
    blocks = rebuild(TINY, read_cells(as_bytes(notebook)))
    teachers = ("given", "test")
    return [(b.role, b.slot, b.source) for b in blocks if b.role not in teachers]


def test_answers_are_found_however_their_cells_are_named():
    colab = stripped(answered())
    for cell in colab.cells:
        cell.metadata = {"id": cell.pop("id")}
    renumbered = answered()
    for position, cell in enumerate(renumbered.cells):
        cell.id = str(position)
    shuffled = answered()
    shuffled.cells.reverse()
    bare = stripped(answered(), ids=True)
    for notebook in [stripped(answered()), bare, colab, renumbered, shuffled]:
        assert work(notebook) == work(GOOD)
    assert [text for _, _, text in work(GOOD)] == [DOUBLE, SQUARE, "It is sufficient."]


@pytest.mark.parametrize("offset", [0, 1])
def test_an_untouched_duplicate_never_hides_the_answer(offset):
    notebook, at = answered(), find(GOOD, "double-answer")
    notebook.cells.insert(at + offset, deepcopy(TINY.release.cells[at]))
    assert work(notebook) == work(GOOD)


def test_a_written_answer_keeps_its_sequel_and_its_photograph():
    notebook = answered(essay="![proof](attachment:a.png)")
    notebook.cells[-1].attachments = {"a.png": {"image/png": "AAAA"}}
    notebook.cells.append(new_markdown_cell("Continued."))
    assert work(notebook)[-2:] == [
        ("answer", "essay", "![proof](data:image/png;base64,AAAA)"),
        ("own", "essay", "Continued."),
    ]


def test_a_submission_is_kept_up_to_a_limit_notebook_first(gather, monkeypatch):
    monkeypatch.setattr(intake, "MAX_KEPT", 10**4)
    (one,) = gather({entry("A", 1, "a.mp4"): bytes(9000), entry("A", 1): GOOD})
    assert one.cells == CELLS
    kept = [(file.name, bool(file.sha256)) for file in one.files]
    assert kept == [("tp.ipynb", True), ("a.mp4", False)]


@pytest.mark.parametrize("place", ["above", "below", "in the statement"])
def test_a_written_answer_is_shown_from_beside_its_cell(place):
    new = new_markdown_cell("Mine.")
    change = {"above": lambda cell: [new, cell], "below": lambda cell: [cell, new]}
    notebook = edited("essay", change.get(place, lambda cell: [cell]), essay="")
    if place == "in the statement":
        notebook.cells[-2].source += " Mine."
    blocks = rebuild(TINY, read_cells(as_bytes(notebook)))
    for name, question in TINY.questions.items():
        text = "".join(blocks[at].source for at in section(blocks, question))
        assert ("Mine." in text) == (name == "essay")
