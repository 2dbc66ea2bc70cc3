"""A small book in French first, of which one passage is stale."""

import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from editions import small_book
from editions.previewing import Preview

from book.translation import Pair

SETTINGS = """languages = ["fr", "en"]
site = "https://example.org/course"
repository = "https://github.com/owner/course"
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = small_book.write(tmp_path_factory.mktemp("french"))
    (folder / "course.toml").write_text(SETTINGS)
    shutil.rmtree(folder / "exercises/solutions")
    (folder / "_toc.yml").write_text(small_book.TOC.partition("  - glob")[0])
    pair = Pair(folder, Path("chapters/01-first.ipynb"))
    passages = [
        replace(p, text=p.text.replace("For all", "Pour tout").replace("error is", ":"))
        for p in pair.english
    ]
    passages = [replace(p, text=re.sub("^# ", "# L'un : ", p.text)) for p in passages]
    caption = next(i for i, p in enumerate(passages) if p.key.endswith("caption"))
    passages[caption] = replace(passages[caption], digest="00000000", text="Périmé.")
    (folder / pair.file).parent.mkdir(parents=True)
    (folder / pair.file).write_text("\n".join(map(str, passages)), "utf-8")
    said = small_book.run(sys.executable, folder / "tools/build_site.py", "-W", "-n")
    return folder / "_build/html", said


def page(built, address):
    return BeautifulSoup((built[0] / address).read_text("utf-8"), "html.parser")


def test_each_page_declares_its_language_and_links_to_the_other(built):
    french = page(built, "chapters/01-first.html")
    english = page(built, "en/chapters/01-first.html")
    assert (french.html["lang"], english.html["lang"]) == ("fr", "en")
    assert french.select_one(".counterpart")["href"] == "../en/chapters/01-first.html"
    assert english.select_one(".counterpart")["href"] == "../../chapters/01-first.html"
    assert "Théorème 1.1" in french.text and "Theorem 1.1" in english.text
    assert "Pour tout" in french.text and "Pour tout" not in english.text
    assert "0,1707" in [value.text for value in french.select("span.quoted")]


def test_stale_french_is_shown_in_english_and_listed(built):
    caption = page(built, "chapters/01-first.html").select_one("figcaption").text
    assert "One dot." in caption
    (line,) = (line for line in built[1].splitlines() if "01-first.md" in line)
    assert "/caption. Mend the French" in line


def test_each_edition_leads_to_its_own_notebooks(built):
    links = [
        a["href"] for a in page(built, "en/chapters/01-first.html").select("a[href]")
    ]
    assert any(link.endswith("/notebooks/en/chapter-01-first.ipynb") for link in links)
    for folder, site, word in (
        ("", "course", "Théorème"),
        ("en", "course/en", "Theorem"),
    ):
        path = built[0] / "notebooks" / folder / "chapter-02-second.ipynb"
        text = "".join(cell.source for cell in nbformat.read(path, 4).cells)
        assert f"[{word} 1.1](https://example.org/{site}/chapters/01-first.html" in text


def test_the_pdf_names_statements_in_french_and_leaves_the_site_whole(built):
    folder = built[0].parents[1]
    small_book.run(sys.executable, folder / "tools/build_site.py", "--builder", "latex")
    (tex,) = (path.read_text("utf-8") for path in folder.glob("_build/latex/*.tex"))
    assert r"\chapter{L’un" in tex and "{note}{Théorème 1.1" in tex
    assert "{None:" not in tex
    assert (built[0] / "en/chapters/01-first.html").exists()


def test_the_preview_shows_an_edit_of_either_language(built):
    preview, name = Preview(built[0].parents[1]), "chapters/01-first"
    try:
        preview.replace(f"translations/fr/{name}.md", "Pour tout", "Quel que soit")
        preview.says("Up to date")
        assert "Quel que soit" in preview.page(name).text
        preview.replace(f"{name}.ipynb", "For all", "For every")
        preview.says(f"--accept {name}.ipynb")
        preview.says("Up to date")
        assert "For every" in preview.page(f"en/{name}").text
        assert "For every" in preview.page(name).text
    finally:
        preview.process.terminate()
        preview.process.communicate()
