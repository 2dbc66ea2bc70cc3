"""How long `make book` and `make test` take, each in a new clone."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import page
from benchmarks.page import figure, verdict

HEADERS = ["", "Wall minutes", "Target"]
TURNS = 2


@contextmanager
def new_clone() -> Iterator[Path]:
    """A clone of the last commit, which shares this Python's packages."""
    with tempfile.TemporaryDirectory() as name:
        subprocess.run(["git", "clone", "--quiet", page.ROOT, name], check=True)
        Path(name, ".venv").symlink_to(sys.prefix)
        yield Path(name)


def make(folder: Path, *arguments: str) -> float:
    """Seconds for `make`, which must succeed."""
    command = ["make", "--old-file", ".venv/ready", *arguments]
    start = time.perf_counter()
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stdout + run.stderr)
    return time.perf_counter() - start


def minutes(*arguments: str) -> float:
    with new_clone() as folder:
        return make(folder, *arguments) / 60


def book() -> None:
    settings = [f"BOOK_LANGUAGES={languages}" for languages in ("en", "en,fr")]
    turns = [[minutes("book", setting) for setting in settings] for _ in range(TURNS)]
    one, both = map(min, zip(*turns, strict=True))
    ratio = f"{both / one:.1f} times as long, at most 1.5: {verdict(both <= 1.5 * one)}"
    rows = [
        ["`make book`, in English", figure(one), ""],
        ["`make book`, in both languages", figure(both), ratio],
    ]
    page.rewrite("building", page.table(HEADERS, rows), page.machine())


def tests() -> None:
    wall = minutes("test")
    row = ["`make test`", figure(wall), f"at most 25: {verdict(wall <= 25)}"]
    page.rewrite("testing", page.table(HEADERS, [row]), page.machine())
