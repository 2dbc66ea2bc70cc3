"""Each chapter's time and peak memory on one core."""

import os
import resource
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from benchmarks import page
from benchmarks.measure import in_new_process, resident_megabytes
from benchmarks.page import figure, verdict

LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LOKY_MAX_CPU_COUNT")


def run(path: Path) -> tuple[float, float, float]:
    """A notebook's wall seconds, and its kernel's CPU seconds and peak megabytes."""
    os.environ.update(dict.fromkeys(LIMITS, "1"))
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    notebook, start = nbformat.read(path, as_version=4), time.perf_counter()
    NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()
    wall = time.perf_counter() - start
    kernel = resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, kernel.ru_utime + kernel.ru_stime, resident_megabytes(kernel)


def main(pattern: str = "*.ipynb") -> None:
    paths = sorted((page.ROOT / "chapters").glob(pattern))
    costs = {path.stem: in_new_process(run, path) for path in paths}
    _, cpu, peak = map(max, zip(*costs.values(), strict=True))
    rows = [[name, *map(figure, cost)] for name, cost in costs.items()]
    page.rewrite(
        "chapters",
        f"The slowest takes {cpu:.0f} s of CPU (at most 60: {verdict(cpu <= 60)}), "
        f"and the largest {peak:,.0f} MB (under 1 GB: {verdict(peak < 1000)}).",
        page.table(["Chapter", "Wall s", "CPU s", "Peak, MB"], rows),
        page.machine(),
    )
