"""Writing results into the two pages on performance."""

import os
import platform
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from joblib import cpu_count
from tabulate import tabulate

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "docs" / "performance.md", ROOT / "docs" / "performance-tables.md"]


def rewrite(name: str, *paragraphs: str, pages: Sequence[Path] = PAGES) -> None:
    """Replace the text between `<!-- name -->` and `<!-- /name -->`, and print it."""
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    for page in pages:
        before, _, rest = page.read_text("utf-8").partition(start)
        _, found, after = rest.partition(end)
        if found:
            break
    else:
        raise ValueError(f"A page needs the line {start} and, later, {end}.")
    text = "\n\n".join(paragraphs)
    page.write_text(f"{before}{start}\n\n{text}\n\n{end}{after}", "utf-8")
    print(text, end="\n\n", flush=True)


def table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table: names on the left, then figures."""
    align = ["left"] + ["right"] * (len(headers) - 1)
    return tabulate(rows, headers, "pipe", colalign=align, disable_numparse=True)


def figure(value: float) -> str:
    """Two significant digits, or all of the whole part."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}"


def verdict(met: bool) -> str:
    """The word for a target."""
    return "met" if met else "**missed**"


def machine() -> str:
    """The hardware and the versions, to go under a table."""
    info = Path("/proc/cpuinfo")
    named = info.exists() and re.search(r"model name\s*: (.*)", info.read_text())
    processor = named[1] if named else platform.machine()
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    packages = [
        f"{name} {version(name)}" for name in ("NumPy", "SciPy", "scikit-learn")
    ]
    return (
        f"*{processor}, {cpu_count()} cores, {memory:.0f} GB, {platform.system()}, "
        f"load average {os.getloadavg()[0]:.1f}; Python {platform.python_version()}, "
        f"{', '.join(packages)}.*"
    )
