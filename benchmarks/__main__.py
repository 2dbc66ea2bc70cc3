"""Run benchmarks, and write their results into docs/performance*.md."""

import argparse
import io
import time
from collections.abc import Callable
from contextlib import redirect_stdout

from benchmarks import (
    building,
    chapters,
    copying,
    editing,
    grading,
    growth,
    million,
    page,
    path,
    phone,
    speed,
)
from benchmarks.measure import one_quiet_thread


def grade() -> None:
    """Put what `benchmarks.grading` prints on the page."""
    with redirect_stdout(io.StringIO()) as printed:
        grading.main()
    page.rewrite("grading", f"```text\n{printed.getvalue()}```", page.machine())


PARTS: dict[str, Callable[[], None]] = {
    "speed": speed.main,
    "growth": growth.main,
    "path": path.main,
    "million": million.main,
    "chapters": chapters.main,
    "editing": editing.main,
    "building": building.book,
    "testing": building.tests,
    "phone": phone.main,
    "copying": copying.main,
    "grading": grade,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    choices = ", ".join(PARTS)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{choices} (default: every part)"
    )
    names = parser.parse_args().parts or list(PARTS)
    if unknown := [name for name in names if name not in PARTS]:
        parser.error(f"no part is named {unknown[0]!r}; the parts are {choices}")
    for name in names:
        start = time.perf_counter()
        with one_quiet_thread():
            PARTS[name]()
        print(f"{name} took {time.perf_counter() - start:.0f} s.\n", flush=True)


if __name__ == "__main__":
    main()
