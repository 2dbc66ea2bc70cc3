"""How long an author waits for `make preview` and `make quick`, in a new clone."""

import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import urlopen

from benchmarks import page
from benchmarks.building import make, new_clone
from benchmarks.page import figure, verdict

CHAPTER = "chapters/07-trees"
# An author's pause between two saves.
PAUSE = 15


def shown_after(source: Path, address: str, word: str) -> float:
    """Seconds from saving a new word in the chapter until its page holds it."""
    time.sleep(PAUSE)
    text = source.read_text("utf-8")
    source.write_text(text.replace(" the ", f" the {word} ", 1), "utf-8")
    start = time.perf_counter()
    while time.perf_counter() < start + 300:
        with urlopen(f"{address}{CHAPTER}.html") as answer:
            if word.encode() in answer.read():
                return time.perf_counter() - start
        time.sleep(0.4)
    raise TimeoutError(f"The edit of {source} was never shown.")


def preview(folder: Path) -> list[float]:
    """Seconds for the first build, for an edit as text, and for one of the notebook."""
    command = [sys.executable, "tools/preview.py", "--port", "0"]
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, text=True
    ) as run:
        try:
            lines = (re.search(r"http\S+", line) for line in run.stdout or ())
            address = next(filter(None, lines))[0]
            return [
                time.perf_counter() - start,
                shown_after(folder / f"scratch/{CHAPTER}.md", address, "aardvark"),
                shown_after(folder / f"{CHAPTER}.ipynb", address, "zebu"),
            ]
        finally:
            run.terminate()


def main() -> None:
    with new_clone() as folder:
        first, text, notebook = preview(folder)
        checked = make(folder, "quick")
    waits = [
        ("`make preview`, an edit as text", text, 10),
        ("`make preview`, an edit of the notebook", notebook, 10),
        ("`make quick`, after those edits", checked, 120),
    ]
    rows = [["`make preview`, its first build", figure(first), ""]] + [
        [what, figure(wall), f"at most {limit}: {verdict(wall <= limit)}"]
        for what, wall, limit in waits
    ]
    page.rewrite("editing", page.table(["", "Wall s", "Target"], rows), page.machine())
