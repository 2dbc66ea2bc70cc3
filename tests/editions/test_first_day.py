"""From nothing to a changed chapter and an answered sheet, in new environments."""

import re
import sys
import zipfile

import pytest
from editions import small_book
from editions.jupyterlab_driver import jupyterlab
from editions.small_book import ROOT, run
from playwright.sync_api import expect
from uv import find_uv_bin

from lab import deliver

UV = find_uv_bin()
SHEET = "sheet-01-supervised-learning.ipynb"
# In JupyterLab's command mode, these letters would cut, add and delete cells.
ANSWER = "x and b are added"
NUMBER = re.compile(r"\d+\.\d{3,}")


def printed(cells):
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [o for o in outputs if "ename" in o or o.get("name") == "stderr"] == []
    return "\n".join(o.get("text") or o.data.get("text/markdown", "") for o in outputs)


def change_a_chapter(lab, name, setting=r"\w.*?"):
    lab.open(name)
    before = lab.stored()
    code = "\n".join(cell.source for cell in before if cell.cell_type == "code")
    invited = re.search(rf"^({setting} = ).+  # Try (.+?)(, or .+)?\.$", code, re.M)
    lab.retype(invited[0], invited[1] + invited[2])
    after = lab.run_all_and_save()
    assert not any(invited[0] in cell.source for cell in after)
    gone = set(NUMBER.findall(printed(before))) - set(NUMBER.findall(printed(after)))
    assert gone
    for cell in after:
        if cell.cell_type == "markdown" and gone & set(NUMBER.findall(cell.source)):
            assert "book’s run" in cell.source


def answer_a_sheet(lab):
    lab.open(SHEET)
    before = lab.stored()
    lab.retype("compared_shape = ...", "compared_shape = (200, 200)")
    first = [cell.source for cell in before].index("")
    lab.write(first, ANSWER)
    after = lab.run_all_and_save()
    assert "compared_shape: right." in printed(after)
    assert after[first].source == ANSWER
    assert [cell.id for cell in after][: len(before)] == [cell.id for cell in before]
    lab.rewrite(first, ANSWER.upper())
    assert lab.run_all_and_save()[first].source == ANSWER.upper()


@pytest.fixture
def unpacked(built, tmp_path):
    folder = tmp_path / "my cours d'été"
    zipfile.ZipFile(built / "classif-notebooks.zip").extractall(folder)
    return folder


def test_as_getting_started_says(browser, unpacked, tmp_path):
    page = (ROOT / "chapters/getting-started.md").read_text(encoding="utf-8")
    command = [UV, *re.search(r"^uv (.+)\n```", page, re.M)[1].split()]
    with jupyterlab(
        browser, command, unpacked, tmp_path, UV_PYTHON=sys.executable
    ) as lab:
        lab.open("getting-started.ipynb")
        assert "The installation works." in printed(lab.run_all_and_save())
        change_a_chapter(lab, "chapter-08-svm.ipynb", "C")
        answer_a_sheet(lab)


@pytest.mark.parametrize(
    "system",
    ["x86_64-pc-windows-msvc", "x86_64-apple-darwin", "aarch64-apple-darwin"],
)
@pytest.mark.parametrize("python", ["3.11", "3.13"])
def test_other_systems_need_no_compiler(unpacked, system, python):
    target = ("--python-platform", system, "--python-version", python)
    resolved = run(UV, "pip", "compile", "pyproject.toml", *target, cwd=unpacked)
    assert "jupyterlab==" in resolved and "sphinx" not in resolved


def test_as_binder_does(browser, built, tmp_path):
    programs = tmp_path / "environment/bin"
    run(UV, "venv", "--seed", "--python", sys.executable, programs.parent)
    run(
        UV,
        "pip",
        "install",
        "--python",
        programs.parent,
        "-r",
        ROOT / "requirements.txt",
    )
    path = f"{programs}:/usr/bin:/bin"
    repository = small_book.write(tmp_path / "repository")
    run(UV, "pip", "install", "--python", programs / "python", repository)
    # Its last step is tried on the small book; the real notebooks are built already.
    run("./postBuild", cwd=repository, PATH=path)
    assert not (programs / "nbgrader").exists()
    folder = repository / "notebooks"
    assert (folder / "chapter-01-first.ipynb").exists()
    deliver(built / "notebooks", folder)
    command = [programs / "jupyter", "lab"]
    with jupyterlab(browser, command, folder, tmp_path, PATH=path) as lab:
        change_a_chapter(lab, "chapter-01-supervised-learning.ipynb")
        answer_a_sheet(lab)


def type_without_pressing_enter(lab):
    """After a run, a student clicks her proof or an empty answer, and types."""
    lab.open("sheet-02-second.ipynb")
    ids = [cell.id for cell in lab.stored()]
    answer = [cell.source for cell in lab.stored()].index("")
    lab.write(answer, "My proof.")
    for click in "dblclick", "click":
        lab.run_all_and_save()
        getattr(lab.cell(answer).locator(".jp-RenderedMarkdown"), click)()
        lab.page.keyboard.type("x, so dd and M fix it")
        kept = {cell.id: cell.source for cell in lab.run_all_and_save()}
        assert set(ids) <= set(kept) and "My proof." in kept[ids[answer]]


def test_make_lab_shows_formulas_follows_links_and_keeps_written_answers(
    browser, tmp_path
):
    folder = small_book.build(small_book.write(tmp_path / "book")) / "notebooks"
    setting = re.search(r'(\w+)="\$\(CURDIR\)/(.+?)"', (ROOT / "Makefile").read_text())
    command = [sys.executable, "-m", "jupyterlab"]
    variables = {setting[1]: str(ROOT / setting[2])}
    with jupyterlab(browser, command, folder, tmp_path, **variables) as lab:
        lab.open("chapter-02-second.ipynb")
        lab.page.get_by_role("link", name="Theorem 1.1").click()
        theorem = lab.page.locator(".jp-NotebookPanel blockquote:visible")
        expect(theorem.locator("mjx-container")).to_have_count(3, timeout=120_000)
        assert lab.page.locator("mjx-merror").count() == 0
        plugins = lab.page.evaluate(
            "jupyterapp.listPlugins().filter(id => jupyterapp.isPluginActivated(id))"
        )
        assert plugins and not [name for name in plugins if "nbgrader" in name]
        assert lab.page.get_by_text("Validate").count() == 0
        type_without_pressing_enter(lab)
