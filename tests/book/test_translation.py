"""French passages: tied to their English, held to it, and set in French."""

import re
from datetime import date
from pathlib import Path

import nbformat
import pytest
from messages import messages_in
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import french_sources
import sample_tp
from book import french, language, parity, passages, quotes
from book.translation import SAMPLE_TP, Pair, pairs

ROOT = Path(__file__).parents[2]
ENGLISH = "The risk is {eval}`a`, and $n = {eval}`b`$."
FRENCH = "Avec $n = {eval}`b`$, le risque : {eval}`a`."


def page(root, text=ENGLISH, cell_id="intro"):
    figure = {"mystnb": {"figure": {"caption": "A line."}, "image": {"alt": "Red."}}}
    cells = [new_markdown_cell(text, id=cell_id), new_code_cell("1", metadata=figure)]
    cells[1].id = "plot"
    notebook = new_notebook(cells=cells)
    quotes.add_printers(notebook)
    notebook.cells[1].outputs = [new_output("stream", text="12.5%\n0.25\n")]
    nbformat.write(notebook, root / "a.ipynb")
    return Pair(root, Path("a.ipynb"))


@pytest.fixture
def translated(tmp_path):
    pair = page(tmp_path)
    texts = zip(pair.english, [FRENCH, "Une droite.", "Rouge."], strict=True)
    (tmp_path / pair.file).parent.mkdir(parents=True)
    (tmp_path / pair.file).write_text(
        "".join(str(passages.Passage(p.key, p.digest, text)) for p, text in texts),
        "utf-8-sig",
        newline="\r\n",
    )
    return tmp_path


def test_the_french_takes_its_numbers_from_the_english_run(translated):
    pair = page(translated)
    text, _, figure = pair.french_notebook().cells
    formula = f"$n = 0{{,}}25{quotes.IN_FORMULA}$"
    assert text.source == f"Avec {formula}, le risque\xa0: {{quoted}}`12,5\xa0%`."
    assert figure.metadata.mystnb.figure.caption == "Une droite."
    assert (figure.source, pair.stale(), list(pair.faults())) == ("1", [], [])


def test_changed_english_is_shown_until_its_french_is_accepted(translated):
    pair = page(translated, ENGLISH.replace("risk", "true risk"))
    assert [passage.key for passage in pair.stale()] == ["intro"]
    text, _, figure = pair.french_notebook().cells
    assert text.source.startswith("The true risk is {quoted}`12.5%`")
    assert figure.metadata.mystnb.image.alt == "Rouge."
    pair.accept()
    assert pair.stale() == [] and pair.written["intro"].text == FRENCH


def test_english_that_is_moved_or_wrapped_keeps_its_french(translated):
    pair = page(translated, ENGLISH.replace(", ", ",\n"), "elsewhere")
    assert (pair.stale(), list(pair.faults())) == ([], [])


def test_a_text_page_is_cut_at_headings_and_terms_but_not_in_code():
    text = "# A\n\n```sh\n# no\n```\n\n(sec-b)=\n## B\n\nTerm\n: Sense\n\n## B\n"
    cut = passages.of_text(text)
    assert [passage.key for passage in cut] == ["a", "b", "term", "b+"]
    assert "\n\n".join(passage.text for passage in cut) + "\n" == text


@pytest.mark.parametrize(
    "text", ["Texte.", "<!-- a -->\nTexte.", 2 * "<!-- a 0123abcd -->\nTexte.\n"]
)
def test_a_damaged_file_is_refused(text):
    with pytest.raises(ValueError, match="KEY DIGEST|twice"):
        passages.read(text)


@pytest.mark.parametrize(
    ("english", "right", "wrong"),
    [
        (r"$x \in [0, 1)$", r"$x \in [0, 1[$", r"$x \in [0, 2[$"),
        (r"$$a \text{ if } b.$$", r"$$a \text{ si } b$$", r"$$b \text{ si } a$$"),
        ("{eval}`a`", "vaut {eval}`a`", "vaut {eval}`b`"),
        ("{numref}`Section %s <a>`", "{numref}`section %s <a>`", "la section"),
        ("[sheet](a.md)", "[feuille](a.md)", "[feuille](b.md)"),
        ("Call `fit`", "Appelez `fit`", "Appelez `ajuster`"),
        ("1,403 of 0.5", "1 403 de 0,5", "1 430 de 0,5"),
        (":::{core} 10\nGo.\n:::", ":::{core} 10\nVa.\n:::", ":::{core} 15\nVa.\n:::"),
        ("## Risk", "## Risque", "### Risque"),
        ("Take the mean.", "Prenez la moyenne.", "Take the mean."),
    ],
)
def test_a_translation_is_held_to_its_english(english, right, wrong):
    assert parity.differences(english, right) == []
    assert parity.differences(english, wrong)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("« Oui » : 10 000 ou 5 % ?", "«~Oui~»~: 10~000 ou 5~%~?"),
        ("l'$x$", "l’$x$"),
        ("$x$ : `a ? b : 0.5`", "$x$~: `a ? b : 0.5`"),
        ("Terme\n: sens\n\n| :-- |", "Terme\n: sens\n\n| :-- |"),
        ("$f(x, y) = (0.5, a)$", r"$f(x, y) = (0{,}5\,; a)$"),
        (r"$0.1, 0.2, \dots$", r"$0{,}1\,; 0{,}2\,; \dots$"),
        (r"$1{,}000 \\[0.5em] 1{,}125$", r"$1\,000 \\[0.5em] 1{,}125$"),
    ],
)
def test_french_typography(typed, shown):
    assert french.typeset(typed, "$1{,}000$") == shown.replace("~", "\xa0")


@pytest.mark.parametrize("pair", pairs(ROOT), ids=lambda pair: str(pair.page))
def test_the_books_french_has_the_formulas_references_and_values_of_its_english(pair):
    assert [fault for fault in pair.faults() if "translates nothing" not in fault] == []


def test_every_word_of_the_build_has_its_french_with_the_same_blanks():
    words = messages_in(ROOT / "tools")
    catalogue = language.catalogue(ROOT, "fr")._catalog
    assert words <= catalogue.keys()
    for english in words:
        blanks = (re.findall(r"\{\w*\}|%s", w) for w in (english, catalogue[english]))
        assert sorted(next(blanks)) == sorted(next(blanks))


@pytest.mark.parametrize(
    ("day", "code", "words"),
    [(1, "fr", "1er mars"), (11, "fr", "11 mars"), (1, "en", "1 March")],
)
def test_a_date_is_spelt_as_the_language_does(day, code, words):
    assert language.spelt_date(date(2027, 3, day), "long", code) == f"{words} 2027"


def test_the_french_sample_tp_names_its_own_stubs_and_gives_no_answer():
    pages = dict(french_sources.translated(Pair(ROOT, Path(SAMPLE_TP))))
    release, model = (pages[path] for path in sample_tp.PAGES)
    assert "YOUR" not in release and release.count("VOTRE RÉPONSE ICI") == 4
    for answer in "Barème", "Utilisez la règle 3", "np.argmin(expected":
        assert answer in model and answer not in release
    assert "===" not in model and "HIDDEN" not in model
