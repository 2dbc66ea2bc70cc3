"""Every entry of the bank, in every variant: its tests tell right from wrong."""

import re
from contextlib import redirect_stdout
from functools import cache, cached_property
from io import StringIO

import numpy as np
import pytest
import sklearn
from tp.drawing import BANK, failed, room, sit, source_of  # noqa: F401

from classif_tp.pack.data import Data
from classif_tp.pack.self_checks import complaints
from classif_tp.setting.bank import LANGUAGES
from classif_tp.setting.check_paths import unreachable_files
from classif_tp.setting.check_points import misstated_points

VERSIONS = [(name, at) for name, e in BANK.items() for at in range(len(e.variants))]
TESTED = [version for version in VERSIONS if BANK[version[0]].kind != "written"]
ANALYSES = [name for name, entry in BANK.items() if entry.kind == "analysis"]
pytestmark = [
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
    pytest.mark.usefixtures("room"),
]


class Question:
    """A tested question, on a paper where every other one is blank."""

    def __init__(self, item, source, answer, blank):
        self.item, self.source, self.answer = item, source, answer
        self.blank = blank | {"student_number": "42", "sklearn": sklearn}
        self.step = "student_number" in item.answer
        self.seeds = range(1 if self.step else 5)

    def run(self, code, **more):
        exec(code, names := self.blank | more)
        return names

    @cached_property
    def model(self):
        """After the model answer, though an earlier step spoilt the data."""
        data = ["X_train", "X_test", "x_train", "x_test", "y_train", "y_test", "law"]
        return self.run(self.item.answer, **dict.fromkeys(data))

    @cached_property
    def _expected(self):
        """What a step's hidden test works out, which no answer changes."""
        (test,) = (q for q in self.source.questions.values() if q.answer == self.answer)
        work, found, _ = test.hidden.rpartition(self.item.tests[0].hidden)
        assert found
        names = self.run(work)
        return {k: v for k, v in names.items() if self.blank.get(k, self) is not v}

    def lost(self, names):
        """For each seed, the number of tests that these names fail."""
        if not self.step:
            return [len(failed(self.source, names, s, self.answer)) for s in self.seeds]
        try:
            exec(self.item.tests[0].hidden, names | self._expected)
        except AssertionError:
            return [1]
        return [0]


@cache
def questions(name, variant):
    source = source_of(name, variant, "en")
    blank = sit(source.release)
    numbered = [item for item in BANK[name].items(variant, "en", "1") if item.points]
    return [
        Question(item, source, f"q{number}-answer", blank)
        for number, item in enumerate(numbered, 1)
        if item.tests
    ]


def test_the_bank_covers_the_course():
    code, analyses, written = (
        [entry for entry in BANK.values() if entry.kind == kind]
        for kind in ("code", "analysis", "written")
    )
    assert len(code) >= 18 and len(analyses) >= 4 and len(written) >= 10
    assert {number for entry in code for number in entry.chapters} == {*range(1, 14)}
    assert all(len(entry.variants) > 1 for entry in BANK.values())


@pytest.mark.parametrize(("name", "variant"), VERSIONS)
def test_every_variant_meets_the_conditions_of_tp_check(name, variant):
    for language in LANGUAGES:
        source = source_of(name, variant, language)
        assert source.total == 20
        assert [*misstated_points(source), *unreachable_files(source, Data())] == []
    for one in questions(name, variant):
        assert set(one.lost(one.blank)) == {len(one.item.tests)}
        assert failed(one.source, one.model, 0, one.answer) == []
        tests = {q.id for q in one.source.questions.values() if q.answer == one.answer}
        with redirect_stdout(printed := StringIO()):
            for cell in one.source.cells:
                if cell.grade_id in {"imports", *tests}:
                    exec(cell.source, one.model)
        assert printed.getvalue() and complaints(printed.getvalue()) == []


def asked_by(item):
    return re.findall(r"(?m)^(\w+) = None", item.answer)


@pytest.mark.parametrize(("name", "variant"), TESTED)
def test_other_right_answers_and_allowed_libraries_pass(name, variant):
    for one in questions(name, variant):
        item = one.item
        assert item.second and all(old in item.answer for old, _ in item.also)
        assert not any(one.lost(one.model)), item.title
        fresh = item.answer.partition("###")[0] if one.step else ""
        for code in [
            fresh + item.second,
            *(item.answer.replace(*a) for a in item.also),
        ]:
            assert not any(one.lost(one.run(code))), code


@pytest.mark.parametrize(("name", "variant"), TESTED)
def test_the_usual_mistakes_fail(name, variant):
    for one in questions(name, variant):
        assert len(one.item.wrong) >= 2
        for old, new in one.item.wrong:
            assert old in one.item.answer
            assert all(one.lost(one.run(one.item.answer.replace(old, new)))), (old, new)


@pytest.mark.parametrize(("name", "variant"), TESTED)
def test_the_answer_to_another_variant_fails(name, variant):
    other = questions(name, (variant + 1) % len(BANK[name].variants))
    for ours, theirs in zip(questions(name, variant), other, strict=True):
        assert ours.lost(theirs.model)[0], ours.item.title


@pytest.mark.parametrize("name", ANALYSES)
def test_a_neighbours_figures_fail(name):
    for one in questions(name, 0):
        assert one.lost(one.run(one.item.answer, student_number="43")) == [1]


def test_the_numbers_of_the_noisy_labels_and_of_the_flat_split():
    for v in BANK["written-02-noisy-labels"].variants:
        kept, flipped = (1 - v["q"]) * v["risk"], v["q"] * (1 - v["risk"])
        assert kept + flipped == pytest.approx(v["seen"])
    for v in BANK["written-07-flat-split"].variants:
        y = np.repeat([0, 1], [v["zeros"], v["ones"]])
        right = y[v["pure"] :]
        before, after = 2 * y.var(), 2 * right.var() * len(right) / len(y)
        assert right.mean() < 1 / 2
        assert np.allclose(
            [before, after, before - after], [v["before"], v["after"], v["gain"]]
        )


def test_no_question_asks_for_a_name_that_another_or_the_sample_uses():
    from classif_tp.pack.folder import SAMPLE

    asked = re.findall(r"def (\w+)", SAMPLE.read_text("utf-8"))
    for entry in BANK.values():
        for item in entry.items(0, "en"):
            asked += re.findall(r"(?m)^def (\w+)", f"{item.setup}\n{item.answer}")
            asked += asked_by(item)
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
        cells = source_of(name, variant, language).cells
        assert not any(re.search(r"<<|>>|\|\|", cell.source) for cell in cells)


@pytest.mark.parametrize(("name", "variant"), VERSIONS)
def test_the_french_has_its_commas_and_spaces_and_names_no_points(name, variant):
    for item in BANK[name].items(variant, "fr"):
        texts = [item.title, item.statement, *(text for _, text in item.rubric)]
        text = re.sub(
            "`[^`]+`", "x", "\n".join(texts + [item.answer] * bool(item.rubric))
        )
        assert not re.search(r"\d\.\d|(premier|second) point|\(0,25\)", text)
        assert not re.search(r" [:;?!%]", re.sub(r"\$+[^$]+\$+", "x", text))
