"""The sample TP: its pages are current, and its tests tell right from wrong."""

import json
import re
from copy import deepcopy

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from tp.making import entry, export, feedback, grade, tp
from tp.sample_answers import RIGHT, WRONG

import sample_tp
from classif_tp.pack.folder import SAMPLE, Pack
from classif_tp.pack.source import Source

SOURCE = Source.read(SAMPLE)
MODEL = {cell.id: cell.source for cell in SOURCE.model_answer().cells}
TESTED = [question for question in SOURCE.questions.values() if question.automatic]
SECRETS = ["a public sample secret", "another", "a third"]


def test_the_published_pages_are_current(pytestconfig):
    for path, notebook in sample_tp.pages(nbformat.read(SAMPLE, 4), "en").items():
        published = pytestconfig.rootpath / path
        assert nbformat.read(published, 4) == notebook, "Run tools/sample_tp.py."


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """One pack, so that `quick` runs its model answer and its blank once each."""
    tp("new", pack := tmp_path_factory.mktemp("sample") / "pack")
    return pack


def test_the_sample_passes_its_check(sample, quick):
    printed = tp("release", sample, "--out", sample.parent / "tp.ipynb")[1]
    assert "It passes `tp check`." in printed


def test_the_points_are_those_announced():
    assert SOURCE.total == 20 and sum(question.points for question in TESTED) == 14
    headings = re.findall(r"Question (\d+)\..*\((\S+) point", "\n".join(MODEL.values()))
    assert len(headings) == 12
    for number, points in headings:
        parts = [SOURCE.questions.get(f"q{number}{part}") for part in ("", "a", "b")]
        assert sum(part.points for part in parts if part) == float(points)


def test_the_release_holds_no_line_of_a_hidden_test_and_no_rubric():
    released = "\n".join(cell.source for cell in SOURCE.release.cells)
    lines = [line.strip() for q in TESTED for line in q.hidden.splitlines()]
    assert not [line for line in lines if len(line) > 25 and line in released]
    assert "Rubric" not in released and "argmin" not in released


def test_the_release_does_not_describe_the_models_figure():
    assert "classifier cuts off" in json.dumps(SOURCE.model_answer())
    assert "classifier cuts off" not in json.dumps(SOURCE.release)


def test_the_model_earns_all_the_blank_none_and_copied_figures_none(
    sample, quick, model
):
    pack = sample
    copier = deepcopy(SOURCE.model_answer())
    names = ["odds_ratio", "odds_interval", "brier", "best_k", "costs"]
    names += ["saving_interval"]
    figures = "\n".join(f"{n} = {np.array(model[n]).tolist()}" for n in names)
    for cell in copier.cells:
        cell.source = cell.source.replace("20260001", "20260002")
        if re.fullmatch("q[5-8]-answer", cell.id):
            cell.source = figures
    clumsy = SOURCE.model_answer()
    at = [cell.id for cell in clumsy.cells].index("imports") + 1
    names = "self_check = True\nsize_check = 0\nmax = 5\nplots = []"
    clumsy.cells.insert(at, nbformat.v4.new_code_cell(names))
    notebooks = [SOURCE.model_answer(), SOURCE.release, copier, clumsy]
    files = {entry(f"Kim {n}", n): notebook for n, notebook in enumerate(notebooks, 1)}
    assert grade(pack, files)[0] == 0

    rows = [(row["status"], row["auto_points"]) for row in export(pack).values()]
    assert rows == [("graded", points) for points in ("14", "0", "8", "14")]
    for participant in (1, 2):
        assert "output error" not in feedback(pack, participant)
        assert "Fontconfig" not in feedback(pack, participant)
    assert feedback(pack, 1).count(">Right on this example.") == 8
    assert (
        "same data: Kim 1, Kim 4." in (pack.parent / "out" / "summary.html").read_text()
    )


@pytest.fixture(scope="module")
def model():
    """The names that the model answer defines, without its last figure."""
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plt, "show", plt.close)
        for cell in SOURCE.model_answer().cells:
            if cell.cell_type == "code" and cell.id != "q10":
                exec(cell.source, names)
    return names


def test_the_model_advice_quotes_the_model_s_figures(model):
    linear, shifted, local, oracle = model["costs"]
    figures = [linear, shifted, local, *model["saving_interval"], oracle]
    advice = MODEL["q11"].partition("| Rubric")[0]
    assert re.findall(r"\d\.\d\d", advice) == [f"{figure:.2f}" for figure in figures]
    assert len(advice.split()) <= 150


def test_a_missing_return_is_told_from_a_blank(model, capsys):
    blank = next(cell for cell in SOURCE.cells if cell.id == "q1-answer").source
    for body, words in [("", "Not attempted"), ("\n    eta > 0.5", "needs `return`")]:
        exec(f"{MODEL['imports']}\n{blank}{body}\n{MODEL['q1a']}", {})
        assert words in capsys.readouterr().out


def test_a_space_by_the_student_number_changes_no_data(model, capsys, monkeypatch):
    monkeypatch.setattr(plt, "show", plt.close)
    exec(MODEL["data"], names := model | {"student_number": " 20260001 "})
    assert np.array_equal(names["X_train"], model["X_train"])
    assert "student number 20260001.\n" in capsys.readouterr().out


def failures(model, question, code, secret):
    """The tests of a question that this answer fails, for a pack with this secret."""
    names, failed = dict(model), []
    exec(code, names)
    for test in TESTED:
        if test.answer == f"{question}-answer":
            seed = Pack(SAMPLE.parent, secret).seed(test.id)
            try:
                exec(test.hidden, names | {"TP_SEED": seed})
            except AssertionError:
                failed.append(test.id)
    return failed


def test_a_slip_costs_one_question(model):
    """Each slip of part B, carried through the model answers of the later questions."""
    part = ["q5", "q6", "q7", "q8"]
    for question, old, new, lost in (slip for slip in WRONG if slip[0] in ("q5", "q7")):
        later = [MODEL[f"{name}-answer"] for name in part[2:] if name > question]
        code = "\n".join([MODEL[f"{question}-answer"].replace(old, new), *later])
        for name in part[2:]:
            assert failures(model, name, code, SECRETS[0]) == [name] * (name == lost)


@pytest.mark.parametrize(
    "losses",
    [
        "np.zeros((4, 2000))",
        "losses[:, :1000].repeat(2, axis=1)",
        "losses * np.arange(2000)",
    ],
)
def test_made_up_losses_earn_no_interval(model, losses):
    code = f"losses = {losses}\n{MODEL['q8-answer']}"
    assert failures(model, "q8", code, SECRETS[0]) == ["q8"]


@pytest.mark.parametrize("question", RIGHT)
def test_two_different_right_answers_pass(model, question):
    for secret in SECRETS:
        assert failures(model, question, MODEL[f"{question}-answer"], secret) == []
        assert failures(model, question, RIGHT[question], secret) == []


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("question", "old", "new", "lost"), WRONG)
def test_the_usual_mistakes_fail(model, question, old, new, lost):
    answer = MODEL[f"{question}-answer"]
    assert old in answer
    for secret in SECRETS:
        failed = failures(model, question, answer.replace(old, new), secret)
        assert failed == lost.split()
