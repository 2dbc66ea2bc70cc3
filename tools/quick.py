"""The checks for an edit in progress: the rules of the text, and what the edit touches.

python tools/quick.py

The edit is all that differs from the last commit.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat

from book import settings
from book.stored_outputs import code
from book.translation import say_what_is_stale
from notebooks import ROOT, stored_notebooks

RULES = [
    "tests/book/test_notebooks.py",
    "tests/book/test_guide.py",
    "tests/book/test_exams.py",
    "tests/book/test_translation.py",
    "tests/editions/test_settings.py",
    "tests/practice/test_sheets.py::test_sheet_is_not_stale",
]


def git(root: Path, *words: str) -> str:
    """Its output, which is empty for a file that the last commit does not have."""
    done = subprocess.run(["git", *words], cwd=root, capture_output=True)
    return done.stdout.decode()


def edited(root: Path) -> list[Path]:
    names = git(root, "diff", "--name-only", "-z", "HEAD")
    names += git(root, "ls-files", "--others", "--exclude-standard", "-z")
    return [Path(name) for name in names.split("\0") if (root / name).is_file()]


def code_has_changed(root: Path, path: Path) -> bool:
    old = git(root, "show", f"HEAD:{path.as_posix()}")
    new = nbformat.read(root / path, 4)
    return not old or code(nbformat.reads(old, 4)) != code(new)


def checks(root: Path, path: Path) -> Iterator[str]:
    """What pytest should run for one edited file."""
    if root / path in stored_notebooks(root) and code_has_changed(root, path):
        yield path.as_posix()
    if path.match("tests/*/test_*.py") or path.match("tests/test_*.py"):
        yield path.as_posix()
    if path.parts[:2] == ("lib", "classif"):
        subject = Path(path.parts[2]).stem
        for name in f"tests/{subject}", f"tests/test_{subject}.py":
            if (root / name).exists():
                yield name


def sheets(paths: list[Path]) -> set[str]:
    """The numbers of the sheets whose solutions or key were edited."""
    solved = {p.name[:2] for p in paths if p.match("exercises/solutions/[0-9]*")}
    return solved | {p.stem[-2:] for p in paths if p.match("exercises/keys/sheet*.py")}


def pytest(*words: str) -> int:
    command = [sys.executable, "-m", "pytest", "-q", *words]
    return subprocess.run(command, cwd=ROOT).returncode


def main() -> None:
    paths = edited(ROOT)
    chosen = dict.fromkeys([*RULES, *(c for p in paths for c in checks(ROOT, p))])
    failed = pytest("--nbval", *chosen)
    if numbers := " or ".join(f"{number}-" for number in sorted(sheets(paths))):
        failed |= pytest("tests/practice/test_sheets.py", "-k", numbers)
    if "fr" in settings.read(ROOT).languages:
        say_what_is_stale(ROOT)
    sys.exit(failed)


if __name__ == "__main__":
    main()
