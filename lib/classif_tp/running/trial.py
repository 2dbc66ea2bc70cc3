"""Run one of the teacher's own notebooks as a student's paper is run."""

import nbformat
from nbformat import NotebookNode

from classif_tp.pack.cells import read_cells
from classif_tp.pack.folder import Pack
from classif_tp.running import autograde
from classif_tp.running.autograde import Result
from classif_tp.running.rebuild import Block, rebuild
from classif_tp.running.sandbox import Sandbox
from classif_tp.running.session import STOPPED
from classif_tp.running.verdicts import Cells

MEND = "Put the file in the pack's folder data/, and read it as data/NAME."


def trial(
    pack: Pack, notebook: NotebookNode, sandbox: Sandbox | None, timeout: float
) -> Cells:
    """Each code cell, with what came of it."""
    cells = read_cells(nbformat.writes(notebook).encode())
    plan = autograde.plan(pack, rebuild(pack.source, cells))
    results = autograde.run(plan, sandbox, timeout)
    return list(zip((step.block for step in plan.steps), results, strict=True))


def name(block: Block) -> str:
    """A cell's id, or else its first line."""
    return repr(block.slot or block.source.strip().partition("\n")[0][:60])


def cause(result: Result) -> str:
    """For the teacher alone: why a cell failed, and the mend if it is known."""
    if result.passed is None:
        return "The notebook ran out of time before this cell."
    if result.error == STOPPED:
        return f"{result.message} Make it lighter or, if it is slow, raise --timeout."
    said = f"{result.error}: {' '.join(result.message.split())}".rstrip(":. ") + "."
    if result.error == "FileNotFoundError":
        said += f" {MEND}"
    return said
