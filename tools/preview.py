"""Serve the site, and rebuild what is edited. No cell is ever run.

    python tools/preview.py [--port N]

It keeps a text copy of each notebook under scratch/, so either one can be edited.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import nbformat
from sphinx.errors import ConfigError

import french_sources
import notebooks
from book import quotes, settings
from book.language import NAMES
from book.translation import say_what_is_stale
from build_site import sources
from preview_edition import Edition
from preview_server import OPENED, serve

ROOT = Path(__file__).resolve().parents[1]
SITE = ROOT / "_build/preview/html"
FRENCH = ROOT / "translations"
SOURCES = (
    "chapters",
    "exercises",
    "translations",
    "scratch/chapters",
    "scratch/exercises",
)
PAGES = (".md", ".ipynb")
SETTINGS = ("course.toml", "_toc.yml", "_config.yml")
# The scripts that write pages from the notebooks of a folder.
GENERATORS = {"exercises/solutions": "sheets.py", "exercises/exams/sources": "exams.py"}


def stamps() -> dict[Path, int]:
    """When each file that the site is made from was last written."""
    paths = [ROOT / name for name in SETTINGS] + [
        path
        for folder in SOURCES
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (*PAGES, ".bib", ".po")
        and "/." not in path.relative_to(ROOT).as_posix()
    ]
    found = {}
    for path in paths:
        with suppress(FileNotFoundError):
            found[path] = path.stat().st_mtime_ns
    return found


def is_copy(path: Path) -> bool:
    return path.is_relative_to(ROOT / notebooks.COPIES)


def carry(path: Path) -> None:
    """Carry an edit from a copy to its notebook, and on to what is made from that."""
    notebook = notebooks.target_of(path) if is_copy(path) else path
    if notebook not in notebooks.stored_notebooks() or not path.exists():
        return
    edited_copy = notebooks.as_text(path) != notebooks.as_text(notebook)
    if is_copy(path) and not edited_copy:
        return
    if edited_copy or quotes.fill(nbformat.read(notebook, 4)):
        notebooks.store(path, run=False)
    if script := GENERATORS.get(notebook.parent.relative_to(ROOT).as_posix()):
        named = [str(notebook)] if script == "sheets.py" else []
        command = [sys.executable, str(ROOT / "tools" / script), *named]
        subprocess.run(command, stdout=subprocess.DEVNULL)
    notebooks.write_copy(notebook)


def try_each(action: Callable[[Path], object], paths: Iterable[Path]) -> None:
    """A file that is half edited must not end the preview."""
    for path in sorted(paths):
        try:
            action(path)
        except Exception as error:
            print(f"{path.relative_to(ROOT)}: {error}", flush=True)


def page_of(path: Path) -> str:
    return path.with_suffix("").as_posix()


class Preview:
    def __init__(self) -> None:
        try_each(notebooks.write_copy, notebooks.stored_notebooks())
        self.seen = stamps()
        self.editions: dict[str, Edition] = {}
        self.build_all()

    def build_all(self) -> None:
        print("Building the site, which takes a few minutes…", flush=True)
        for edition in self.editions.values():
            edition.stop()
        self.editions = {}
        first, *others = languages = settings.read(ROOT).languages
        if "fr" in languages:
            french_sources.update(ROOT)
            say_what_is_stale(ROOT)
        sites = {first: SITE} | {code: SITE.parent / code / "html" for code in others}
        self.editions = {code: Edition(sources(code), sites[code]) for code in sites}
        for edition in self.editions.values():
            edition.finish([])
        for code in NAMES:
            (SITE / code).unlink(missing_ok=True)
        for code in others:
            (SITE / code).symlink_to(sites[code])
        self.report()

    @property
    def failed(self) -> bool:
        return not self.editions or any(e.failed for e in self.editions.values())

    def report(self) -> None:
        failure = "The build failed. Mend the cause above, and save."
        print(failure if self.failed else "Up to date.", flush=True)

    def show(self, edited: set[Path]) -> None:
        """Rebuild the pages that were edited or, if none was, those just opened."""
        opened = {OPENED.pop().resolve() for _ in range(len(OPENED))}
        english = {p.relative_to(ROOT) for p in edited if not p.is_relative_to(FRENCH)}
        shown = False
        for code, edition in self.editions.items():
            pages = english
            if code == "fr" and edited:
                pages = french_sources.update(ROOT, edited)
                say_what_is_stale(ROOT, edited)
            if wanted := set(map(page_of, pages)) or edition.put_off(opened):
                edition.finish(wanted)
                shown = True
        if shown:
            self.report()

    def step(self) -> None:
        before, saved = self.seen, stamps()
        try_each(carry, {path for path, _ in before.items() ^ saved.items()})
        # A copy that was saved meanwhile is seen at the next step.
        built = stamps()
        self.seen = {path: saved[path] for path in saved if is_copy(path)}
        self.seen |= {path: built[path] for path in built if not is_copy(path)}
        changed = {p for p, _ in before.items() ^ self.seen.items() if not is_copy(p)}
        prose = {p for p in changed if p in before and p in built and p.suffix in PAGES}
        try:
            if changed and (self.failed or changed != prose):
                self.build_all()
            elif not self.failed:
                self.show(prose)
        except (ConfigError, ValueError) as error:
            print(f"{error}\nMend it, and save.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    try:
        address = serve(SITE, parser.parse_args().port)
    except OSError as error:
        parser.error(
            f"{error.strerror}. Is a preview running? Else: make preview PORT=8001"
        )
    with suppress(KeyboardInterrupt):
        try:
            preview = Preview()
        except (ConfigError, ValueError) as error:
            raise SystemExit(str(error)) from None
        print(f"Open {address} and edit. Ctrl+C ends the preview.", flush=True)
        while True:
            time.sleep(0.25)
            preview.step()


if __name__ == "__main__":
    main()
