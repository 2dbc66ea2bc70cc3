"""What holds for every notebook of the built site."""

import re

import nbformat
import pytest

MYST = re.compile(r"(?m):::|<script|```\{|\{[\w:]+\}`|^\(.+\)=$")
CODE_OR_FORMULA = re.compile(r"(?s)```.*?```|`[^`]*`|(?<!\\)(\$\$?).+?\1")


@pytest.fixture(scope="module")
def notebooks(built):
    return {
        path.name: nbformat.read(path, 4) for path in built.glob("notebooks/*.ipynb")
    }


def sources(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def test_every_chapter_and_sheet_has_its_code_and_no_authors_check(
    notebooks, pytestconfig
):
    for folder, prefix in ("chapters", "chapter"), ("exercises", "sheet"):
        for path in pytestconfig.rootpath.glob(f"{folder}/[0-9]*.ipynb"):
            shown = [
                cell.source
                for cell in nbformat.read(path, 4).cells
                if cell.cell_type == "code"
                and "remove-cell" not in cell.metadata.get("tags", [])
            ]
            code = sources(notebooks[f"{prefix}-{path.name}"], "code")
            assert "find_library(" in code[0] and code[1:] == shown, path.name


def test_no_markup_of_myst_is_left(notebooks):
    for name, notebook in notebooks.items():
        text = "\n".join(sources(notebook, "markdown"))
        assert MYST.findall(text) == [], name


def test_every_link_within_the_folder_lands(notebooks, built):
    for name, notebook in notebooks.items():
        text = "\n".join(sources(notebook, "markdown"))
        for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", CODE_OR_FORMULA.sub("", text)):
            file, _, place = link.partition("#")
            if not file:
                assert f'<a id="{place}"' in text, (name, link)
                continue
            ids = [f"cell-id={cell.id}" for cell in notebooks[file].cells]
            assert place in ["", *ids], (name, link)


def test_the_sample_tp_keeps_the_cells_that_the_grader_knows(notebooks, pytestconfig):
    release = nbformat.read(pytestconfig.rootpath / "exercises/tp/tp.ipynb", 4)
    given = [
        cell for cell in notebooks["tp-sample.ipynb"].cells if cell.id != "install"
    ]
    assert [(c.id, c.source, c.metadata) for c in given] == [
        (c.id, c.source, c.metadata) for c in release.cells
    ]
