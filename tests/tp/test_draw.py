"""`tp new --draw`: what a drawn TP holds, and the manual's path from it to Moodle."""

import re
import zipfile
from pathlib import Path
from random import Random

import nbformat
import pytest
from tp.drawing import BANK, failed, room, sit, source_of  # noqa: F401
from tp.making import entry, export, feedback, grade, tp

from classif_tp.errors import Refusal
from classif_tp.pack.folder import SAMPLE, Pack
from classif_tp.pack.source import Source
from classif_tp.setting import bank
from classif_tp.setting.check_points import misstated_points
from classif_tp.setting.draw import choose, read_chapters
from classif_tp.setting.draw_avoid import Earlier
from classif_tp.setting.draw_notebook import assemble

MANUAL = (Path(__file__).parents[2] / "docs/bank.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1]
ENTRIES = list(BANK.values())


@pytest.fixture
def private(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/gap.toml").write_text(EXAMPLE, "utf-8")
    return tmp_path / "mine"


def drawn(printed):
    return dict(re.findall(r"min  (\S+), variant (\d)", printed))


@pytest.mark.parametrize("minutes", [30, 60, 90, 120, 150, 180, 240])
@pytest.mark.parametrize("last", [4, 7, 13])
def test_a_draw_fits_its_time_and_what_was_taught(last, minutes):
    chosen = choose(ENTRIES, set(range(1, last + 1)), Random(last), minutes)
    assert 0.8 * minutes <= sum(one.minutes for one in chosen) <= minutes
    assert max(max(one.chapters) for one in chosen) <= last
    assert not any(one.needs_table for one in chosen)
    assert minutes < 150 or {one.kind for one in chosen} == set(bank.KINDS)
    source = Source(assemble([(one, 0) for one in chosen], "fr", "1"))
    assert source.total == 20 and list(misstated_points(source)) == []
    assert all(
        4 * one.points % 1 == 0 < one.points for one in source.questions.values()
    )


@pytest.mark.parametrize("minutes", [150, 180])
@pytest.mark.parametrize("last", [4, 7])
def test_a_whole_resit_shares_no_question(last, minutes):
    for seed in range(3):
        taught, rng = set(range(1, last + 1)), Random(seed)
        first = {one.path for one in choose(ENTRIES, taught, rng, minutes)}
        resit = choose(ENTRIES, taught, rng, minutes, first)
        assert not first & {one.path for one in resit}
        assert {one.kind for one in resit} == set(bank.KINDS)


def test_a_resit_inherits_the_settings_and_names_what_returns(tmp_path, room):  # noqa: F811
    table = ["--table", room / "loans.csv", "--label", "bad"]
    options = ["--chapters", "1-7", "--minutes", 150, "--language", "fr"]
    first = drawn(tp("new", tmp_path / "a", "--draw", *options, *table)[1])
    printed = tp("new", tmp_path / "b", "--draw", "--avoid", tmp_path / "a", *table)[1]
    name = "analysis-04-your-table"
    assert first.keys() & drawn(printed).keys() == {name}
    assert first[name] != drawn(printed)[name] and f"ran short: {name}." in printed
    assert "of the 150 allowed, drawn from chapters 1-7" in printed
    resit = Pack.open(tmp_path / "b")
    assert resit.source.language == "fr" and list(resit.data.files) == [
        "data/table.csv"
    ]


def test_an_earlier_tp_is_recognised_though_edited_and_with_no_record(tmp_path):
    names = ["code-04-ball", "analysis-06-markers", "written-04-pure-noise"]
    text = nbformat.writes(assemble([(BANK[name], 1) for name in names], "fr", "1"))
    (tmp_path / "source.ipynb").write_text(
        text.replace("Des voisins dans", "X"), "utf-8"
    )
    old = Earlier.read(tmp_path)
    assert {name for name, one in BANK.items() if old.asked(one)} == set(names)
    assert (
        "give --chapters" in tp("new", tmp_path / "b", "--draw", "--avoid", tmp_path)[0]
    )


def test_the_secret_decides_the_draw():
    draws = [[e.path for e in choose(ENTRIES, None, Random(s))] for s in (0, 0, 1, 2)]
    assert draws[0] == draws[1] and len(set(map(tuple, draws))) == 3


@pytest.mark.usefixtures("room")
def test_the_public_samples_solution_earns_nothing_in_any_draw():
    pasted = sit(Source.read(SAMPLE).model_answer())
    for name in BANK:
        source = source_of(name, 0, "fr")
        automatic = [q.id for q in source.questions.values() if q.automatic]
        lost = failed(source, sit(source.release) | pasted)
        assert [name for name, _ in lost] == automatic


def test_an_example_that_gives_nan_is_refused(private):
    (private / "gap.toml").write_text(
        EXAMPLE.replace("0.5, 0.9", "0.5, np.nan"), "utf-8"
    )
    with pytest.raises(Refusal, match="gives NaN"):
        assemble([(bank.read(private / "gap.toml"), 0)], "en", "1")


@pytest.mark.parametrize("text", ["1-3,7", " 1 – 3 ; 7", "1:3, 7", "7,3,2,1"])
def test_chapters_as_they_are_typed(text):
    assert read_chapters(text) == {1, 2, 3, 7}


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--draw", "--chapters", "8-1"], "must read like"),
        (["--draw", "--chapters", "1"], "Widen --chapters"),
        (["--draw", "--language", "de"], "en or fr"),
        (["--language", "fr"], "need --draw"),
        (["--minutes", "150"], "need --draw"),
        (["--draw", "--avoid", "nowhere"], "is not a pack"),
        (["--draw", "--label", "y"], "--table with --label"),
    ],
)
def test_a_draw_that_cannot_be_made_leaves_no_pack(tmp_path, options, said):
    assert said in tp("new", tmp_path / "pack", *options)[0]
    assert not (tmp_path / "pack").exists()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("minutes =", "minute =", "`minutes` is missing"),
        ("power = 3", "powr = 3", "no value for <<power>>"),
        ("### BEGIN SOLUTION", "", "students would see"),
        ("points = 2", 'points = "2"', "must be a number"),
        ("return np", "return return np", "line 4 of `answer`"),
        ("Un score>>", "Un score", "not closed"),
    ],
)
def test_a_faulty_question_is_refused_with_its_file_and_cause(private, old, new, said):
    (private / "gap.toml").write_text(EXAMPLE.replace(old, new), "utf-8")
    with pytest.raises(Refusal, match=rf"gap\.toml cannot be used.*{said}"):
        bank.load(private)


def test_a_copy_has_the_tp_and_its_data_but_a_new_secret(pack, tmp_path):
    (pack / "data").mkdir()
    (pack / "data/k.txt").write_text("2")
    assert tp("new", tmp_path / "resit", "--from", pack)[0] == 0
    old, new = Pack.open(pack), Pack.open(tmp_path / "resit")
    assert new.source.release == old.source.release and new.data == old.data
    assert new.seed("q1") != old.seed("q1")


def test_a_french_tp_with_a_question_on_a_csv_goes_through_to_the_grades(
    private, tmp_path, monkeypatch
):
    monkeypatch.setattr("secrets.token_hex", lambda size: "5e" * size)
    reads = EXAMPLE.replace("rng.random(50)", "np.loadtxt('data/eta.csv')")
    (private / "gap.toml").write_text(reads, "utf-8")
    pack, out = tmp_path / "pack", tmp_path / "tp.ipynb"
    options = ["--language", "fr", "--chapters", "1-4", "--bank", private]
    code, printed = tp("new", pack, "--draw", *options)
    assert code == 0 and re.search(r"gap, variant \d \(private\)", printed)
    code, printed = tp("check", pack)
    assert code == 1 and "data/eta.csv" in printed

    (pack / "data").mkdir()
    (pack / "data/eta.csv").write_text("0.25\n0.5\n" * 25)
    assert "It passes `tp check`" in tp("release", pack, "--out", out)[1]
    with zipfile.ZipFile(out.with_suffix(".zip")) as archive:
        assert archive.namelist() == ["tp.ipynb", "data/eta.csv"]

    source = Pack.open(pack).source
    slip = nbformat.writes(source.model_answer()).replace(
        "mean(np.abs(eta", "sum(abs(eta"
    )
    papers = [source.model_answer(), slip.encode(), source.release]
    assert grade(pack, {entry("Zoé", i): p for i, p in enumerate(papers, 1)})[0] == 0
    rows = export(pack)
    full = float(rows["1"]["auto_max"])
    (gap,) = (q for q in source.questions.values() if "eta.csv" in q.hidden)
    earned = [float(rows[i]["auto_points"]) for i in "123"]
    assert earned == [full, full - gap.points, 0]
    assert "La moyenne vient en dernier." in feedback(pack, 2)
