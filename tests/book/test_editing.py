"""An edit is stored without a run, and merges with a later release."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import notebooks
import quick
from book import quotes
from book.stored_outputs import NeedsRun, code_cells

ROOT = Path(__file__).parents[2]
PAGE = Path("chapters/02-risk.ipynb")


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.setattr(notebooks, "execute", lambda *_: pytest.fail("A cell was run."))
    folder = tmp_path / "release"
    (folder / "chapters").mkdir(parents=True)
    (folder / "tools").mkdir()
    for name in PAGE, ".gitattributes", "Makefile", "course.toml", "tools/merge.py":
        shutil.copy(ROOT / name, folder / name)
    (folder / ".gitignore").write_text("scratch\n.venv\n")
    return folder


def replace(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def edit(book, old, new):
    copy = notebooks.write_copy(book / PAGE, book)
    replace(copy, old, new)
    notebooks.store(copy, run=False)
    return nbformat.read(book / PAGE, 4)


def two_paragraphs(book):
    """The first and the last paragraph of one cell."""
    cells = nbformat.read(book / PAGE, 4).cells
    for cell in (cell for cell in cells if cell.cell_type == "markdown"):
        plain = [
            p for p in cell.source.split("\n\n") if p[0].isupper() and p[-1] == "."
        ]
        if len(plain) >= 2:
            return plain[0], plain[-1]


def test_a_new_sentence_changes_one_line_of_the_notebook(book):
    first, _ = two_paragraphs(book)
    edit(book, first, f"{first} Voilà.")
    old, new = ((root / PAGE).read_text("utf-8").splitlines() for root in (ROOT, book))
    changed = [b for a, b in zip(old, new, strict=True) if a != b]
    assert len(changed) == 1 and "Voilà." in changed[0]


def test_a_quote_can_be_dropped_and_the_others_keep_their_values(book):
    before = nbformat.read(book / PAGE, 4)
    cell = next(cell for cell in before.cells if len(quotes.expressions(cell)) > 1)
    dropped = f"{{eval}}`{quotes.expressions(cell)[0]}`"
    after = edit(book, cell.source, cell.source.replace(dropped, "some"))
    cell.source = cell.source.replace(dropped, f"{dropped}GONE")
    assert quotes.fill(before, "<<{}>>") == quotes.fill(after, "<<{}>>") == []
    new = next(other for other in after.cells if other.id == cell.id)
    assert new.source.endswith(cell.source.rpartition("GONE")[2])
    assert "<<" in new.source


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("notebook.setup()", "notebook.setup()\nx = 1", "its code has changed"),
        ("{eval}`", "{eval}`6 * 7` and {eval}`", r"a new value, print\(6 \* 7\)"),
    ],
)
def test_what_needs_a_run_is_refused_and_the_copy_is_kept(book, old, new, said):
    with pytest.raises(NeedsRun, match=said):
        edit(book, old, new)
    assert (book / PAGE).read_bytes() == (ROOT / PAGE).read_bytes()
    with pytest.raises(notebooks.OutOfStep):
        notebooks.write_copy(book / PAGE, book)
    assert new in (book / "scratch/chapters/02-risk.md").read_text("utf-8")


def test_an_old_copy_never_undoes_an_edit_of_the_notebook(book):
    copy = notebooks.write_copy(book / PAGE, book)
    replace(book / PAGE, '"# ', '"# First ')
    assert "# First " in notebooks.write_copy(book / PAGE, book).read_text("utf-8")
    replace(book / PAGE, "# First ", "# Second ")
    replace(copy, "# First ", "# Third ")
    with pytest.raises(notebooks.OutOfStep, match="would undo"):
        notebooks.store(copy, run=False)
    assert "# Second " in (book / PAGE).read_text("utf-8")


def git(folder, *words, check=True):
    who = ["-c", "user.name=Teacher", "-c", "user.email=teacher@example.org"]
    return subprocess.run(
        ["git", *who, *words], cwd=folder, check=check, capture_output=True, text=True
    )


def commit(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "Edit")


@pytest.fixture
def own(book, tmp_path):
    """A teacher's clone of the release, set up as docs/publishing.md says."""
    git(book, "init", "--initial-branch", "main")
    commit(book)
    git(tmp_path, "clone", "--origin", "upstream", book, "own")
    (tmp_path / "own/.venv").symlink_to(sys.prefix)
    make = ["make", "--old-file", ".venv/ready", "git"]
    subprocess.run(make, cwd=tmp_path / "own", check=True, capture_output=True)
    return tmp_path / "own"


def add_a_cell(book, place, text):
    """As a run would, this shifts the count of every later cell."""
    notebook = nbformat.read(book / PAGE, 4)
    cell = nbformat.v4.new_code_cell(text, execution_count=0)
    notebook.cells.insert(notebook.cells.index(code_cells(notebook)[place]), cell)
    nbformat.write(notebook, book / PAGE)
    notebooks.store(book / PAGE, run=False)


def test_a_release_merges_into_an_edited_copy(book, own):
    first, last = two_paragraphs(book)
    edit(own, first, f"{first} Mine.")
    shown = git(own, "diff").stdout
    assert "Mine." in shown and '\\n",' not in shown
    add_a_cell(own, 1, "mine = 1")
    add_a_cell(own, 1, "mine = 2")
    with (own / "course.toml").open("a") as settings:
        settings.write("2099-01-11 = 2\n")
    commit(own)
    edit(book, last, f"{last} Theirs.")
    add_a_cell(book, 3, "theirs = 1")
    replace(book / "course.toml", "The course's settings", "The settings")
    commit(book)

    git(own, "pull", "--no-rebase", "--no-edit", "upstream", "main")
    merged = nbformat.read(own / PAGE, 4)
    nbformat.validate(merged)
    assert any("Mine." in c.source and "Theirs." in c.source for c in merged.cells)
    assert {"mine = 1", "theirs = 1"} <= {cell.source for cell in merged.cells}
    assert quotes.fill(merged) == []
    counts = [cell.execution_count for cell in merged.cells if "outputs" in cell]
    assert counts == list(range(1, len(counts) + 1))
    assert "2099-01-11" in (own / "course.toml").read_text("utf-8")


def test_a_true_conflict_leaves_a_notebook_that_opens(book, own):
    first, _ = two_paragraphs(book)
    for folder, word in (own, "Mine."), (book, "Theirs."):
        edit(folder, first, f"{first} {word}")
        commit(folder)
    assert git(own, "pull", "--no-rebase", "upstream", "main", check=False).returncode
    (cell,) = (c for c in nbformat.read(own / PAGE, 4).cells if "<<<<<<<" in c.source)
    assert "Mine." in cell.source and "Theirs." in cell.source


def test_make_quick_runs_a_notebook_only_if_its_code_was_edited(own):
    first, _ = two_paragraphs(own)
    edit(own, first, f"{first} Mine.")
    assert quick.edited(own) == [PAGE] and list(quick.checks(own, PAGE)) == []
    add_a_cell(own, 1, "mine = 1")
    assert list(quick.checks(own, PAGE)) == [PAGE.as_posix()]
