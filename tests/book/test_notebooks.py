"""The rules of docs/writing.md that a machine can check on the stored notebooks."""

import re
from pathlib import Path

import nbformat
import pytest

from book import quotes

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted(ROOT.glob("chapters/*.ipynb"))
NUMBERED = sorted(ROOT.glob("chapters/[0-9]*.ipynb"))
STORED = CHAPTERS + sorted(ROOT.glob("exercises/solutions/*.ipynb"))
EXAMPLE = re.compile(r"^(:::+)\{prf:example\}.*?^\1$", re.M | re.S)


def name(path):
    return str(path.relative_to(ROOT))


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def prose(path):
    return "\n\n".join(cell.source for cell in cells(path, "markdown"))


@pytest.mark.parametrize("path", STORED, ids=name)
def test_no_cell_escapes_the_gate(path):
    for cell in cells(path, "code"):
        assert cell.execution_count is not None
        assert "nbval" not in f"{cell.source} {cell.metadata}".lower()
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"


@pytest.mark.parametrize("path", STORED, ids=name)
def test_each_figure_has_a_fingerprint_a_caption_and_alt_text(path):
    for cell in cells(path, "code"):
        figures = [o.data for o in cell.outputs if "image/png" in o.get("data", {})]
        assert len(figures) <= 1, cell.source
        for figure in figures:
            options = cell.metadata.get("mystnb", {})
            assert re.search(r"<Figure [0-9a-f]{12}>", figure["text/plain"])
            assert options.get("figure", {}).get("caption"), cell.source
            if "text/html" not in figure:  # A slider carries its own alt text.
                assert len(options.get("image", {}).get("alt", "")) > 30, cell.source


@pytest.mark.parametrize("path", STORED, ids=name)
def test_each_quoted_number_is_stored(path):
    assert quotes.fill(nbformat.read(path, 4)) == []


@pytest.mark.parametrize("path", CHAPTERS, ids=name)
def test_the_prose_types_no_measured_number(path):
    # An example is worked by hand, and a hidden cell checks its numbers.
    text = EXAMPLE.sub("", prose(path)).partition("## Quick questions")[0]
    typed = re.sub(r"`[^`]*`|\]\([^)]*\)", "", text)
    assert re.findall(r"\b0\.\d{2}[1-9]\d*|\b\d+\.\d+%", typed) == []


@pytest.mark.parametrize("path", STORED, ids=name)
def test_results_and_authors_are_cited_by_label(path):
    text = re.sub(r"^:::+\{.*", "", prose(path), flags=re.M)
    kinds = "Theorem|Proposition|Lemma|Corollary|Definition|Example|[Ss]ection|Figure"
    assert re.findall(rf"(?:{kinds}) \d+\.\d+(?! of )", text) == []
    assert re.findall(r"[A-Z]\w+,? \(?(?:19|20)\d\d\)", text) == []


@pytest.mark.parametrize("path", NUMBERED, ids=name)
def test_each_chapter_has_examples_that_are_checked(path):
    assert len(EXAMPLE.findall(prose(path))) >= 2
    checks = [
        c for c in cells(path, "code") if c.metadata.get("tags") == ["remove-cell"]
    ]
    assert sum("assert " in cell.source for cell in checks) >= 2


@pytest.mark.parametrize("path", NUMBERED, ids=name)
def test_each_section_is_labelled_and_is_core_or_further_reading(path):
    body = prose(path).partition("## Quick questions")[0]
    marked = r"^\(sec-[\w-]+\)=\n+## (.+)\n+:::\{(?:core|further)\}"
    assert re.findall(marked, body, re.M) == re.findall(r"^## (.+)", body, re.M)


@pytest.mark.parametrize("path", NUMBERED, ids=name)
def test_each_chapter_ends_with_questions_a_summary_and_its_sheet(path):
    ending = prose(path).partition("## Quick questions")[2]
    questions, _, summary = ending.partition("## What to remember")
    assert questions.count(":class: question") in (4, 5)
    assert questions.count(":class: question") == questions.count(":class: dropdown")
    assert f"(../exercises/{path.name})" in summary
