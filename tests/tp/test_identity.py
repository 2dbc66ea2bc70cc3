"""A notebook of another TP is told from one of this TP, however old its release."""

from copy import deepcopy
from random import Random

import nbformat
import pytest
from nbformat import v3
from tp.drawing import BANK
from tp.making import (
    DOUBLE,
    TINY,
    answered,
    as_bytes,
    edit_source,
    entry,
    export,
    find,
    grade,
    stripped,
    tiny_pack,
    tiny_source,
)

from classif_tp.pack.cells import read_cells
from classif_tp.pack.folder import Pack
from classif_tp.pack.source import Source
from classif_tp.pack.submissions import Version
from classif_tp.running.identity import examined
from classif_tp.running.rebuild import rebuild
from classif_tp.setting.draw import choose
from classif_tp.setting.draw_notebook import assemble
from classif_tp.setting.release import release

pytestmark = pytest.mark.usefixtures("quick")
OTHER = "This is not this TP"


def doubts(pack, notebook):
    return examined(pack, Version("", read_cells(as_bytes(notebook)), [], [])).doubts


def released(pack):
    release(Pack.open(pack), out := pack.parent / "tp.ipynb", solution=False)
    return nbformat.read(out, 4)


def format_3():
    cells = [v3.new_heading_cell("TP 2014"), v3.new_code_cell(input=DOUBLE[:10])]
    return v3.writes_json(v3.new_notebook(worksheets=[v3.new_worksheet(cells=cells)]))


@pytest.mark.parametrize("language", ["en", "fr"])
def test_drawn_tps_are_told_apart_with_no_stamp(tmp_path, language):
    packs = []
    for seed in range(4):
        chosen = choose(list(BANK.values()), None, Random(seed))
        packs.append(pack := Pack(tmp_path, "secret"))
        vars(pack)["source"] = Source(assemble([(e, 0) for e in chosen], language, "1"))
    for pack in packs:
        for other in packs:
            notebook = deepcopy(other.source.release)
            for paper in (other.source.release, stripped(notebook)):
                found = doubts(pack, paper)
                assert [d.startswith(OTHER) for d in found] == [True] * (
                    other is not pack
                )


def test_another_tp_needs_review_and_says_so_first(pack, tmp_path):
    (tmp_path / "old").mkdir()
    other = as_bytes(TINY.release).replace(b"def double", b"def half")
    other = other.replace(b"double(", b"half(").replace(b"Write double", b"Halve it")
    one_question = other
    other = other.replace(b"Why is", b"Prove that no").replace(b"enough", b"exists")
    files = {
        entry("This year", 1): released(pack),
        entry("No stamp", 2): TINY.release,
        entry("Last year", 3): released(tiny_pack(tmp_path / "old")),
        entry("Drawn", 4): other,
        entry("Format three", 5): format_3().encode(),
        entry("One question", 6): one_question,
    }
    printed = grade(pack, files)[1]
    rows = [(r["status"], r["double"], r["square"]) for r in export(pack).values()]
    assert rows[:5] == [("graded", "0", "0")] * 2 + [("needs review", "", "")] * 3
    assert rows[5] == ("needs review", "", "0") and "another question" in printed
    for number in (3, 4, 5):
        assert f"({number}): needs review. {OTHER}" in printed
    assert printed.count(OTHER) == 3 and "damaged" not in printed


def test_format_3_reads_the_same_each_time():
    first, second = (read_cells(format_3().encode()) for _ in range(2))
    assert first == second
    assert [cell.source for cell in first] == ["# TP 2014", DOUBLE[:10]]


def test_rewording_every_statement_leaves_the_class_its_tp(pack):
    stamped = released(pack)
    edit_source(pack, "Write ", "Now define a function called ")
    edit_source(pack, "Why is", "Say what makes")
    for notebook in (stamped, answered(), stripped(answered(), ids=True)):
        assert doubts(Pack.open(pack), notebook) == []


def test_a_renamed_question_keeps_its_answer_and_not_the_deleted_one_s():
    source = tiny_source()
    del source.cells[find(source, "double-text") : find(source, "square-text")]
    for cell in source.cells[2:5]:
        roles = cell.metadata.nbgrader
        roles.grade_id = roles.grade_id.replace("square", "double")
    blocks = rebuild(Source(source), read_cells(as_bytes(answered())))
    answers = {block.slot: block.source for block in blocks if block.role == "answer"}
    assert answers["double-answer"].startswith("def square")
