"""All that a student reads from the program is in the pack's language."""

import ast
import html
import re
from pathlib import Path

import nbformat
import pytest
from babel.messages.pofile import read_po
from messages import messages_in
from tp.making import (
    FRENCH,
    entry,
    export,
    feedback,
    find,
    grade,
    mark,
    saved,
    tiny_source,
    tp,
)

from classif_tp.language import FOLDER, LANGUAGES
from classif_tp.pack.folder import SAMPLE, Pack
from classif_tp.pack.self_checks import MESSAGES
from classif_tp.pack.source import Source

USED = messages_in(FOLDER.parent)


def in_french(notebook, language="fr"):
    notebook.metadata["tp"] = {"language": language}
    return notebook


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_catalogue_holds_every_message_and_no_other(language):
    with (FOLDER / f"{language}.po").open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    assert {message.id for message in messages} == USED
    for message in messages:
        assert message.string and not message.fuzzy and '"' not in message.string
        fields = (re.findall(r"\{.*?\}", t) for t in (message.id, message.string))
        assert next(fields) == next(fields)


def test_the_catalogues_are_package_data(pytestconfig):
    assert 'classif_tp = ["**/*"]' in Path(pytestconfig.inipath).read_text()
    assert "fr" in LANGUAGES and not list(FOLDER.rglob("*.mo"))


def test_every_sentence_of_the_self_checks_is_translated():
    source = Source(in_french(nbformat.read(SAMPLE, 4)))
    english, french = (one.cells[1].source for one in (Source.read(SAMPLE), source))
    assert set(re.findall(r'"([A-Z][^"]* [^"]*)"', english)) == set(MESSAGES)
    assert not [message for message in MESSAGES if message in french]
    assert "Correct sur cet exemple." in ast.unparse(ast.parse(french))
    assert (
        source.model_answer().cells[0].source.partition("\n")[0].endswith("(corrigé)")
    )


def test_an_unknown_language_is_refused(pack):
    nbformat.write(in_french(tiny_source(), "French"), pack / "source.ipynb")
    assert '"language": "fr"' in tp("check", pack)[0]


def test_the_feedback_and_the_comment_are_in_french(pack):
    nbformat.write(in_french(tiny_source()), pack / "source.ipynb")
    paper = Pack.open(pack).source.release
    assert "# VOTRE CODE ICI" in paper.cells[find(paper, "double-answer")].source
    assert paper.cells[-1].source == "VOTRE RÉPONSE ICI"
    paper.cells[
        find(paper, "square-answer")
    ].source = "print('x' * 10**5)\ndef square(x):\n    __import__('os')._exit(1)"
    assert grade(pack, {entry("Zoé", 1): paper})[0] == 0
    export(pack)
    assert "en attente de correction" in feedback(pack, 1)
    mark(pack, "1", "essay", 1.5)
    rows = [FRENCH.split(","), ["Participant1", "Zoé", "", "", "10", ""]]
    (worksheet := pack.parent / "in.csv").write_bytes(saved(rows))
    assert export(pack, "--worksheet", worksheet)["1"]["grade"] == "1.5"

    page = html.unescape(feedback(pack, 1)).replace("\xa0", " ")
    for words in ['lang="fr"', "Note : <strong>1,5 / 10", "pas été remplie"]:
        assert words in page
    assert "arrêt brutal de Python" in page and "La sortie a été tronquée" in page
    english = [max(re.split(r"\{.*?\}", message), key=len) for message in USED]
    assert not [words for words in english if len(words) > 8 and words in page]
    out = pack.parent / "out"
    filled = (out / "worksheet.csv").read_text("utf-8").replace("\xa0", " ")
    assert "double : 0/2 ; square : 0/3 ; essay : 1,5/5" in filled
    assert 'lang="en"' in (out / "summary.html").read_text("utf-8")
