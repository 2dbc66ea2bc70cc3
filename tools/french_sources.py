"""The French edition's sources: a copy of the book's, with the prose replaced.

The same build then runs on them, so both editions have the same pages and numbers.
"""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

import nbformat

import sample_tp
import sheets
from book import language
from book.translation import SAMPLE_TP, Pair, pairs

FOLDER = Path("_build/fr/sources")
COPIED = (
    "course.toml",
    "pyproject.toml",
    "constraints.txt",
    "tools/book.sty",
    "translations/fr/book.po",
)
WORDS = re.compile(r"(?<=^author: ).+|(?<=caption: ).+|(?<=name}{)Contents", re.M)
TREES = ("chapters", "exercises", "docs", "_static", "lib/classif")


def translated(pair: Pair) -> Iterator[tuple[Path, str]]:
    """The French page, and those that are made from it."""
    if pair.page.suffix == ".md":
        yield pair.page, pair.french_text()
        return
    notebook = pair.french_notebook()
    if pair.page == Path(SAMPLE_TP):
        for path, page in sample_tp.pages(notebook, "fr").items():
            yield path, nbformat.v4.writes(page)
        return
    yield pair.page, nbformat.v4.writes(notebook)
    if sheet_path := sheet_made_from(pair.page):
        try:
            sheet = sheets.sheet_of(notebook, pair.page.name)
        except ValueError as error:
            raise ValueError(f"{pair.file}: {error}") from None
        for cell in sheet.cells:
            cell.source = re.sub(
                r"\bChecker\((\d+)\)", r'Checker(\1, "fr")', cell.source
            )
        yield sheet_path, nbformat.v4.writes(sheet)


def sheet_made_from(page: Path) -> Path | None:
    if page.match("exercises/solutions/*.ipynb"):
        return Path("exercises", page.name)
    return None


def settings(root: Path) -> Iterator[tuple[Path, str]]:
    words = language.catalogue(root, "fr")
    for name in "_config.yml", "_toc.yml":
        text = (root / name).read_text("utf-8").replace("language: en", "language: fr")
        text = text.replace("book: tools", "book: ../../../tools")
        yield Path(name), WORDS.sub(lambda found: words.gettext(found[0]), text)


def write(path: Path, content: bytes) -> bool:
    """Only if it has changed, so that a build reads again only what it must."""
    if path.exists() and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return True


def update(root: Path, edited: Collection[Path] | None = None) -> set[Path]:
    """Follow the edited files, or all of them; return the files that changed."""
    folder, every = root / FOLDER, pairs(root)
    made = {pair.page for pair in every} | {sheet_made_from(p.page) for p in every}
    made |= set(sample_tp.PAGES if Path(SAMPLE_TP) in made else ())
    copied = {Path(name) for name in COPIED} | {
        path.relative_to(root)
        for tree in TREES
        for path in (root / tree).rglob("*")
        if path.is_file() and not {"__pycache__", ".ipynb_checkpoints"} & {*path.parts}
    }
    texts = dict(settings(root))
    with language.speaking(root, "fr"):
        for pair in every:
            if pair.is_among(edited):
                texts.update(translated(pair))
    contents = {path: text.encode() for path, text in texts.items()}
    contents |= {path: (root / path).read_bytes() for path in copied - made}
    changed = {path for path in contents if write(folder / path, contents[path])}
    for path in (p for tree in TREES for p in (folder / tree).rglob("*")):
        if path.is_file() and path.relative_to(folder) not in copied | made:
            path.unlink()
    return changed
