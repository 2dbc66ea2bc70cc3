"""What the build hands to students, first with no settings and then with all."""

import gzip
import html
import json
import re
import shutil
import zipfile
from urllib.parse import quote

import nbformat
import pytest
from editions import small_book

SITE = "https://example.org/course"
SETTINGS = f"""
title = "Statistics & learning"
teacher = "The teacher"
site = "{SITE}/"
jupyterhub = "https://hub.example.org"
solutions = 1
"""


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """The second is built over the first, as by a teacher who changes her mind."""
    folder = small_book.write(tmp_path_factory.mktemp("book"))
    first = tmp_path_factory.mktemp("first") / "html"
    shutil.copytree(small_book.build(folder), first)
    (folder / "course.toml").write_text(SETTINGS)
    with (folder / "exercises/keys/sheet01.py").open("a") as key:
        key.write("# Corrected.\n")
    return first, small_book.build(folder, BOOK_REPOSITORY="https://github.com/o/book")


@pytest.fixture
def plain(sites):
    return sites[0]


@pytest.fixture
def hosted(sites):
    return sites[1]


def cells(site, name):
    return nbformat.read(site / f"notebooks/{name}.ipynb", 4).cells


def prose(site, name):
    return "\n\n".join(c.source for c in cells(site, name) if c.cell_type == "markdown")


def links(site, page):
    text = (site / f"{page}.html").read_text(encoding="utf-8")
    return [html.unescape(link) for link in re.findall(r'<a [^>]*href="([^"]*)"', text)]


@pytest.mark.parametrize(
    "passage",
    [
        "# 1. First\n",
        "## 1.1. A bound",
        r"> **Theorem 1.1 (The $\ell_1$ bound)**",
        "\n> $$|x| > -1. \\tag{1.1}$$",
        "<details><summary><b>Proof</b></summary>\n\nIt is 2 \\* 3 \\< 7, by [(1.1)](#",
        "<details open><summary><b>Second proof</b></summary>",
        "| Norm | Value |\n| :-- | --: |",
        "**Fig. 1.1** One dot.",
    ],
)
def test_the_text_is_plain_markdown_with_the_sites_numbers(plain, passage):
    assert passage in prose(plain, "chapter-01-first")


def test_checks_and_slides_are_dropped_and_drawing_is_folded(plain):
    _, setting, drawing = (
        c for c in cells(plain, "chapter-01-first") if "outputs" in c
    )
    assert setting.source == "C = 1  # Try 0.1." and setting.metadata == {}
    assert drawing.metadata.jupyter.source_hidden
    still = {"image/png": small_book.PIXEL, "text/plain": "A single dot."}
    assert drawing.outputs[0].data == still
    assert "slide alone" not in prose(plain, "chapter-01-first")


def test_text_that_quotes_the_books_run_says_so(plain):
    paragraphs = prose(plain, "chapter-01-first").split("\n\n")
    marked = [text.split(" <small>")[0] for text in paragraphs if "Quoted" in text]
    assert marked[:2] == ["The error is 0.1707.", "In a formula, $R = 0.1707$."]
    assert len(marked) == 3 and "$$S = 0.1707$$\n\n<small>" in "\n\n".join(paragraphs)
    assert "{}{}" not in (plain / "chapters/01-first.html").read_text("utf-8")
    assert any("book’s run, with `C = 1`" in text for text in paragraphs)


def test_with_no_site_a_link_leads_to_a_cell_of_another_notebook(plain):
    text = prose(plain, "chapter-02-second")
    targets = {
        words: next(c.source for c in cells(plain, name) if c.id == cell)
        for words, name, cell in re.findall(
            r"\[([^]]+)\]\(([\w-]+)\.ipynb#cell-id=([\w-]+)\)", text
        )
    }
    assert "**Theorem 1.1" in targets["Theorem 1.1"]
    assert r"\tag{1.1}" in targets["(1.1)"]
    assert targets["Fig. 1.1"].startswith("**Fig. 1.1**")
    assert targets["Section 1.1"].startswith("## 1.1.")
    assert any("1999" in words and "Smith" in cell for words, cell in targets.items())
    assert text.endswith("See the front.")


def test_with_a_site_a_link_leads_there(hosted):
    link = f"[Theorem 1.1]({SITE}/chapters/01-first.html#thm-bound)"
    assert link in prose(hosted, "chapter-02-second")


def test_a_sheet_says_how_to_start_and_has_a_cell_to_write_in(plain):
    assert "../chapters/getting-started.html" in links(plain, "exercises/02-second")
    texts = [cell.source for cell in cells(plain, "sheet-02-second")]
    assert "[Getting started](getting-started.ipynb)" in texts[0]
    assert "Answer in the cell below" in texts[texts.index("") - 1]


def test_a_cell_has_the_id_of_its_source(plain, sites):
    source = nbformat.read(sites[1].parents[1] / "exercises/02-second.ipynb", 4).cells
    first, prompt, last = (cell.id for cell in source)
    sheet = cells(plain, "sheet-02-second")
    ids = [first, f"{first}-1", prompt, f"{prompt}-1", last]
    assert [cell.id for cell in sheet] == ids
    assert not any(cell.metadata.deletable for cell in sheet)


def test_the_first_cell_and_the_pages_name_the_wheel_that_is_there(plain, hosted):
    for site, address in (plain, ""), (hosted, f"{SITE}/notebooks"):
        latest = json.loads((site / "notebooks/library.json").read_text())
        first = next(c for c in cells(site, "chapter-01-first") if "outputs" in c)
        assert f"{latest['version']!r},\n    {address!r}," in first.source
        assert (site / "notebooks" / latest["wheel"]).is_file()
        link = f"../notebooks/{quote(latest['wheel'])}"
        assert link in links(site, "chapters/getting-started")


def test_the_zip_is_the_folder_and_the_wheel_is_the_library_alone(plain):
    archive = zipfile.ZipFile(plain / "classif-notebooks.zip")
    assert sorted(archive.namelist()) == sorted(
        path.name for path in plain.glob("notebooks/*")
    )
    (wheel,) = map(zipfile.ZipFile, plain.glob("notebooks/*.whl"))
    assert {re.split("[/-]", name)[0] for name in wheel.namelist()} == {"classif"}
    assert "classif/datasets/spam.npz" in wheel.namelist()
    assert "classif/practice/keys/sheet16.py" in wheel.namelist()
    assert not any(name.endswith("entry_points.txt") for name in wheel.namelist())


def test_the_buttons_give_the_students_edition(plain, hosted):
    name = "chapter-01-first.ipynb"
    for site, expected in {
        plain: [],
        hosted: [
            "https://hub.example.org/hub/user-redirect/git-pull?repo=https%3A%2F%2F"
            f"github.com%2Fo%2Fbook&branch=notebooks&urlpath=lab%2Ftree%2Fbook%2F{name}",
            f"https://colab.research.google.com/github/o/book/blob/notebooks/{name}",
            f"https://mybinder.org/v2/gh/o/book/main?urlpath=lab/tree/notebooks/{name}",
        ],
    }.items():
        found = [link for link in links(site, "chapters/01-first") if ".ipynb" in link]
        assert found == [*expected, f"../notebooks/{name}"]


def test_the_title_and_the_teacher_are_on_the_front_page(hosted):
    page = (hosted / "chapters/index.html").read_text(encoding="utf-8")
    assert "<h1>Statistics &amp; learning" in page and "The teacher" in page


def holders(site, word):
    """The files that hold the word, the zip's and the search's included."""
    files = {str(p): p.read_bytes() for p in site.rglob("*") if p.is_file()}
    for name in (str(path) for path in site.rglob("*.pf_*")):
        files[name] = gzip.decompress(files[name])
    with zipfile.ZipFile(site / "classif-notebooks.zip") as archive:
        files |= {f"zip/{name}": archive.read(name) for name in archive.namelist()}
    return [name for name, content in files.items() if word in content]


def test_solutions_held_back_leave_no_trace_and_no_dead_link(plain, hosted):
    assert "zip/exam-1-solutions-fr.ipynb" in holders(plain, b"is zebu")
    assert any(".pf_" in name for name in holders(plain, b"is zebu"))
    assert holders(hosted, b"is zebu") == holders(hosted, b'"zebu"') == []
    assert "zip/solutions-01-first.ipynb" in holders(hosted, b"aardvark")
    assert not (hosted / "notebooks/solutions-02-second.ipynb").exists()
    assert list(plain.glob("_images/*")) and not list(hosted.glob("_images/*"))
    notice = hosted / "exercises/solutions/02-second.html"
    assert "not published yet" in notice.read_text(encoding="utf-8")
    for page in "exercises/02-second", "exercises/solutions/02-second":
        for link in links(hosted, page):
            path = link.partition("#")[0]
            assert ":" in path or ((hosted / page).parent / path).exists(), link


def test_the_pdf_numbers_from_chapter_1_and_each_of_its_links_lands(tmp_path):
    small_book.build(small_book.write(tmp_path), "--builder", "latex")
    (tex,) = (path.read_text("utf-8") for path in tmp_path.glob("_build/latex/*.tex"))
    before = tex[: tex.index(r"\chapter{First")]
    assert re.findall(r"secnumdepth\}\{(-?\d)", before)[-2:] == ["-1", "2"]
    targets = set(re.findall(r"\\hyperref\[\\detokenize\{(.+?)\}", tex))
    assert any(name.startswith("chapters/02-second:id") for name in targets)
    assert targets <= set(re.findall(r"\\label\{(?:\\detokenize\{)?(.+?)\}", tex))
