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

import notebooks
from book import quotes
from book.previewing import PUT_OFF
from preview_server import OPENED, serve

ROOT = Path(__file__).resolve().parents[1]
SITE = ROOT / "_build/preview/html"
SOURCES = ("chapters", "exercises", "scratch/chapters", "scratch/exercises")
PAGES = (".md", ".ipynb")
SETTINGS = ("course.toml", "_toc.yml", "_config.yml")
# The scripts that write pages from the notebooks of a folder.
GENERATORS = {"exercises/solutions": "sheets.py", "exercises/exams/sources": "exams.py"}
BUILD = """
import sys
from jupyter_book.sphinx import build_sphinx
settings = {"nb_execution_mode": "off", "nitpicky": True}
settings["latex_individualpages"] = False
settings["preview_waits"] = sys.argv[2] == "True"
sys.exit(bool(build_sphinx(".", sys.argv[1], noconfig=True, path_config="_config.yml",
                           confoverrides=settings, quiet=True)))
"""


def start_build(waits: bool) -> subprocess.Popen[str]:
    command = [sys.executable, "-c", BUILD, str(SITE), str(waits)]
    return subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, text=True)


def stamps() -> dict[Path, int]:
    """When each file that the site is made from was last written."""
    paths = [ROOT / name for name in SETTINGS] + [
        path
        for folder in SOURCES
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (*PAGES, ".bib")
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
        named = [notebook] if script == "sheets.py" else []
        command = [sys.executable, ROOT / "tools" / script, *named]
        subprocess.run(command, stdout=subprocess.DEVNULL)
    notebooks.write_copy(notebook)


def try_each(action: Callable[[Path], object], paths: Iterable[Path]) -> None:
    """A file that is half edited must not end the preview."""
    for path in sorted(paths):
        try:
            action(path)
        except Exception as error:
            print(f"{path.relative_to(ROOT)}: {error}", flush=True)


def page_of(path: Path, root: Path) -> str:
    return path.relative_to(root).with_suffix("").as_posix()


class Preview:
    """Between edits a build waits, with Sphinx loaded, for the pages to read."""

    def __init__(self) -> None:
        try_each(notebooks.write_copy, notebooks.stored_notebooks())
        self.seen = stamps()
        self.build_all()

    def build_all(self) -> None:
        print("Building the site…", flush=True)
        SITE.with_name(PUT_OFF).unlink(missing_ok=True)
        self.finish(start_build(waits=False), [])

    def finish(self, build: subprocess.Popen[str], pages: Iterable[str]) -> None:
        build.communicate("\n".join(pages))
        self.failed = bool(build.returncode)
        if self.failed:
            print("The build failed. Mend the cause above, and save.", flush=True)
        else:
            print("Up to date.", flush=True)
            self.waiting = start_build(waits=True)

    def put_off(self) -> set[str]:
        listing = SITE.with_name(PUT_OFF)
        return set(listing.read_text().splitlines()) if listing.exists() else set()

    def step(self) -> None:
        before, saved = self.seen, stamps()
        try_each(carry, {path for path, _ in before.items() ^ saved.items()})
        # A copy that was saved meanwhile is seen at the next step.
        built = stamps()
        self.seen = {path: saved[path] for path in saved if is_copy(path)}
        self.seen |= {path: built[path] for path in built if not is_copy(path)}
        changed = {p for p, _ in before.items() ^ self.seen.items() if not is_copy(p)}
        prose = {p for p in changed if p in before and p in built and p.suffix in PAGES}
        opened = {page_of(OPENED.pop(), SITE) for _ in range(len(OPENED))}
        pages = {page_of(path, ROOT) for path in prose} or opened & self.put_off()
        if changed and (self.failed or changed != prose):
            self.stop()
            self.build_all()
        elif pages and not self.failed:
            self.finish(self.waiting, pages)

    def stop(self) -> None:
        if not self.failed:
            self.waiting.kill()
            self.waiting.wait()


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
        preview = Preview()
        print(f"Open {address} and edit. Ctrl+C ends the preview.", flush=True)
        while True:
            time.sleep(0.25)
            preview.step()


if __name__ == "__main__":
    main()
