"""Grade a class: take in its submissions, then run whatever has not been run."""

from dataclasses import replace
from multiprocessing.pool import ThreadPool
from pathlib import Path

import nbformat
from joblib import cpu_count
from tqdm import tqdm

from classif_tp.errors import Refusal
from classif_tp.moodle.intake import collect
from classif_tp.pack import marks
from classif_tp.pack.cells import read_cells
from classif_tp.pack.folder import Pack
from classif_tp.pack.source import Question
from classif_tp.pack.submission import Submission
from classif_tp.running import autograde, runs
from classif_tp.running.autograde import Step
from classif_tp.running.rebuild import rebuild
from classif_tp.running.sandbox import Sandbox

# Each kernel may take 2 GB.
MAX_KERNELS = 4


def take_in(pack: Pack, path: Path) -> list[str]:
    """Add a zip's or a folder's submissions to the pack; gives notes to print."""
    if pack.root.is_relative_to(path.resolve()):
        raise Refusal(f"{path} holds the pack. Name a folder of submissions alone.")
    submissions, ignored = collect(path, pack.source)
    notes = [f"Ignored {name}, which is nobody's submission." for name in ignored]
    known = {one.participant: one for one in Submission.load_all(pack)}
    given = marks.load(pack)
    for new in submissions:
        old = known.get(new.participant)
        if old and old.cells is not None and new.cells is None:
            notes.append(f"Kept {old.name}'s earlier notebook. {' '.join(new.doubts)}")
        elif old != new:
            for name, question in pack.source.questions.items():
                mark = given.get((new.key, name))
                if old and mark and _changed(pack, question, old, new):
                    marks.save(pack, new.key, question, replace(mark, outdated=True))
            new.save(pack)
    return notes


def run_all(pack: Pack, sandbox: Sandbox | None, timeout: float) -> list[str]:
    """Run each notebook whose last run is out of date; gives the runs that failed."""
    pending = []
    for one in Submission.load_all(pack):
        if one.cells is not None:
            steps = autograde.plan(pack, rebuild(pack.source, one.cells))
            if runs.load(pack, one.key, steps, timeout) is None:
                pending.append((one, steps))
    if not pending:
        return []
    _check_model_answer(pack, sandbox, timeout)

    def run(job: tuple[Submission, list[Step]]) -> str:
        one, steps = job
        try:
            results = autograde.run(steps, sandbox, timeout)
            runs.save(pack, one.key, steps, timeout, results)
        except Exception as error:  # Whatever it is, the others must still be graded.
            return f"Could not run {one.name}'s notebook: {error}"
        return ""

    # The kernels do the work, so threads are enough, and they end with this process.
    with ThreadPool(min(cpu_count(), MAX_KERNELS)) as pool:
        finished = pool.imap_unordered(run, pending)
        return list(filter(None, tqdm(finished, "Grading", len(pending), unit="nb")))


def _check_model_answer(pack: Pack, sandbox: Sandbox | None, timeout: float) -> None:
    """A broken test or installation would give the whole class a zero."""
    cells = read_cells(nbformat.writes(pack.source.model_answer()).encode())
    steps = autograde.plan(pack, rebuild(pack.source, cells))
    for step, result in zip(steps, autograde.run(steps, sandbox, timeout), strict=True):
        if not result.passed:
            where = step.block.slot or step.block.source.partition("\n")[0]
            raise Refusal(
                f"Nobody was graded, because the model answer fails at {where!r}. "
                f"{result.hint} Run source.ipynb to see why, or raise --timeout."
            )


def _changed(pack: Pack, question: Question, old: Submission, new: Submission) -> bool:
    """A mark rests on the answer, or for a test on all of the student's code."""

    def work(submission: Submission) -> list[str]:
        blocks = rebuild(pack.source, submission.cells or [])
        theirs = [block for block in blocks if block.role in ("answer", "own")]
        if question.automatic:
            return [block.source for block in theirs if block.kind == "code"]
        return [block.source for block in theirs if block.slot == question.id]

    return work(old) != work(new)
