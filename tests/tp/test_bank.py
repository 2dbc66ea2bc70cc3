"""Every entry of the bank, in every variant: its tests tell right from wrong."""

import re
from functools import cache

import matplotlib.pyplot as plt
import pytest
from tp.drawing import BANK, cells_of, failed, sit

from classif_tp.setting.bank import LANGUAGES

VERSIONS = [(name, at) for name, e in BANK.items() for at in range(len(e.variants))]
CODE = [version for version in VERSIONS if BANK[version[0]].kind == "code"]
ANALYSES = [version for version in VERSIONS if BANK[version[0]].kind == "analysis"]
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.fixture(autouse=True)
def no_window(monkeypatch):
    monkeypatch.setattr(plt, "show", plt.close)


@cache
def questions(name, variant):
    """Each tested question, with the names that a paper has when only it is left."""
    source, cells = cells_of(name, variant, "en")
    blank = sit(source.release)
    numbered = [item for item in BANK[name].items(variant, "en", "1") if item.points]
    return [
        (item, source, f"q{number}-answer", blank | {"student_number": "42"})
        for number, item in enumerate(numbered, 1)
        if item.tests
    ]


def lost(question, code, seed=0):
    _, source, answer, names = question
    exec(code, names := dict(names))
    return failed(source, names, seed, answer)


def test_the_bank_covers_the_course():
    code, analyses, written = (
        [entry for entry in BANK.values() if entry.kind == kind]
        for kind in ("code", "analysis", "written")
    )
    assert len(code) >= 18 and len(analyses) >= 4 and len(written) >= 10
    assert {number for entry in code for number in entry.chapters} == {*range(1, 14)}
    assert all(len(entry.variants) > 1 for entry in BANK.values())


@pytest.mark.parametrize(("name", "variant"), CODE + ANALYSES)
def test_two_right_answers_pass_with_every_other_question_blank(name, variant):
    for question in questions(name, variant):
        item = question[0]
        assert item.second
        fresh = item.answer.partition("###")[0] if name[0] == "a" else ""
        for seed in range(5 if name[0] == "c" else 1):
            assert lost(question, item.answer, seed) == [], item.title
            assert lost(question, fresh + item.second, seed) == [], item.title


@pytest.mark.parametrize(("name", "variant"), CODE + ANALYSES)
def test_the_usual_mistakes_and_the_blank_fail(name, variant):
    for question in questions(name, variant):
        item = question[0]
        assert len(item.wrong) >= 2
        assert len(lost(question, "")) == len(item.tests)
        for old, new in item.wrong:
            assert old in item.answer
            for seed in range(5 if name[0] == "c" else 1):
                assert lost(question, item.answer.replace(old, new), seed), (old, new)


@pytest.mark.parametrize(("name", "variant"), CODE + ANALYSES)
def test_the_answer_to_another_variant_fails(name, variant):
    other = (variant + 1) % len(BANK[name].variants)
    for ours, theirs in zip(
        *(questions(name, v) for v in (variant, other)), strict=True
    ):
        assert lost(ours, theirs[0].answer), ours[0].title


@pytest.mark.parametrize("name", sorted({name for name, _ in ANALYSES}))
def test_a_neighbours_figures_fail(name):
    for item, source, answer, names in questions(name, 0):
        exec(item.answer, names := names | {"student_number": "43"})
        assert failed(source, names | {"student_number": "42"}, 0, answer)


@pytest.mark.parametrize("name", sorted({name for name, _ in ANALYSES}))
def test_spoiling_the_data_in_one_step_costs_no_other(name):
    spoil = "X_train = X_test = y_train = y_test = law = None\n"
    for question in questions(name, 0):
        assert lost(question, spoil + question[0].answer) == []


def test_no_question_asks_for_a_name_that_another_or_the_sample_uses():
    from classif_tp.pack.folder import SAMPLE

    asked = re.findall(r"def (\w+)", SAMPLE.read_text("utf-8"))
    for entry in BANK.values():
        for item in entry.items(0, "en"):
            asked += re.findall(r"(?m)^def (\w+)", f"{item.setup}\n{item.answer}")
            asked += re.findall(r"(?m)^(\w+) = None", item.answer)
    assert len(asked) == len(set(asked))


@pytest.mark.parametrize(("name", "variant"), VERSIONS)
def test_both_languages_say_the_same_things(name, variant):
    def marks(text):
        inline = re.findall(r"\$[^$]+\$|`[^`]+`", text.replace("$$", "$"))
        return {mark.replace("{,}", ".") for mark in inline if mark != "$k$"}

    versions = (BANK[name].items(variant, language) for language in LANGUAGES)
    for english, french in zip(*versions, strict=True):
        assert english.title != french.title
        assert marks(english.statement) == marks(french.statement)
        if english.rubric:
            assert marks(english.answer) == marks(french.answer)
        for ours, theirs in zip(english.tests, french.tests, strict=True):
            hints = re.findall(r'(?m)^ *assert .*, "(.+)"$', ours.hidden)
            assert len(hints) == ours.hidden.count("assert ") > 0
            assert not [hint for hint in hints if hint in theirs.hidden]
    for language in LANGUAGES:
        text = "\n".join(cells_of(name, variant, language)[1].values())
        assert not re.search(r"<<|>>|\|\|", text)
