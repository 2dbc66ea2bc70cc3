"""The checks in French. `make translations` lists the keys' hints that have none."""

import re
from pathlib import Path

import numpy as np
import pytest
from classif.practice.keys.french import SENTENCES

from book import hints
from classif.practice import Checker, checker
from classif.practice.language import translate


@pytest.mark.parametrize(
    "source", sorted(Path(checker.__file__).parent.glob("*.py")), ids=lambda p: p.name
)
def test_every_sentence_of_the_package_has_french(source):
    assert hints.untranslated(source) == []


def test_each_entry_keeps_its_blanks_and_code_and_is_not_hidden_by_another():
    for english, french in SENTENCES.items():
        kept = [sorted(re.findall(r"`.*?`|\{\}", text)) for text in (english, french)]
        assert kept[0] == kept[1]
        assert translate(english.format(*"123"), "fr") == french.format(*"123")


def test_a_new_hint_is_listed(tmp_path):
    key = tmp_path / "sheet17.py"
    key.write_text('"""A sheet."""\nA = "The test is two-sided.", f"Row {1} is odd."')
    assert hints.untranslated(key) == ["Row {} is odd."]


@pytest.mark.parametrize(
    "line",
    [
        "A hint of my own.",
        "The test is two-sided. So mine says.",
        "Mine says so. The test is two-sided.",
        "ValueError: Expected numbers, not this.",
        "C'est juste, à la précision donnée.",
    ],
)
def test_a_line_that_is_not_wholly_known_is_left_alone(line):
    assert translate(line, "fr") == line


def test_a_line_of_code_is_left_alone():
    code = "return x  # Why? The test is two-sided."
    assert translate(f"in the line: {code}", "fr") == f"à la ligne\xa0: {code}"


@pytest.mark.parametrize(
    ("name", "answer", "said"),
    [
        ("compared_shape", (200, 200), "compared_shape : juste.\n"),
        ("compared_shape", ..., "compared_shape : pas de réponse.\n"),
        ("compared_shape", (200, 1), " : faux.\n  C'est la forme de `fitted` seul.\n"),
        ("compared_shape", (3, 3), "Résultat 1 sur 2. Votre résultat, 3, n'est pas"),
        ("compared_shape", object(), "et non un objet de type object."),
        ("with_square", lambda X: X ^ 2, "En Python, une puissance s'écrit `x ** 2`"),
        ("with_square", np.sum, "Appel avec (un tableau de forme (9, 1)) :"),
        ("with_square", np.sum, "forme (9, 2), et non une seule valeur. Sans `axis=`"),
    ],
)
def test_a_french_sheet_is_answered_in_french(name, answer, said, capsys):
    Checker(1, "fr")(name, answer)
    assert said in capsys.readouterr().out.replace("\xa0", " ")


def test_a_series_is_named_so_that_the_call_stays_on_one_line(capsys):
    Checker(13, "fr")("encode", lambda *given: 1.5)
    assert f"Appel avec ({3 * 'un objet de type Series, '}1)" in capsys.readouterr().out
