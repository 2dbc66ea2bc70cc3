"""Run every notebook of a pack that has not been run with the present tests."""

from multiprocessing.pool import ThreadPool

from joblib import cpu_count
from tqdm import tqdm

from classif_tp.errors import Refusal
from classif_tp.pack import submissions
from classif_tp.pack.folder import Pack
from classif_tp.pack.submissions import Submission
from classif_tp.running import autograde, runs
from classif_tp.running.autograde import Plan
from classif_tp.running.rebuild import rebuild
from classif_tp.running.sandbox import Sandbox
from classif_tp.running.trial import cause, name, trial

# Each kernel may take 2 GB.
MAX_KERNELS = 4


def run_all(pack: Pack, sandbox: Sandbox | None, timeout: float) -> list[str]:
    """Run each notebook whose last run is out of date; gives the runs that failed."""
    with pack.transaction() as db:
        everyone = submissions.load(db)
    pending = []
    for one in everyone:
        if one.counting and one.current.cells is not None:
            plan = autograde.plan(pack, rebuild(pack.source, one.current.cells))
            if runs.load(pack, one.key, plan, timeout) is None:
                pending.append((one, plan))
    if not pending:
        return []
    _check_model_answer(pack, sandbox, timeout)

    def run(job: tuple[Submission, Plan]) -> str:
        one, plan = job
        try:
            results = autograde.run(plan, sandbox, timeout)
            runs.save(pack, one.key, plan, timeout, results)
        except Exception as error:  # Whatever it is, the others must still be graded.
            return f"Could not run {one.title}'s notebook: {error}"
        return ""

    # The kernels do the work, so threads are enough, and they end with this process.
    with ThreadPool(min(cpu_count(), MAX_KERNELS)) as pool:
        finished = pool.imap_unordered(run, pending)
        return list(filter(None, tqdm(finished, "Grading", len(pending), unit="nb")))


def _check_model_answer(pack: Pack, sandbox: Sandbox | None, timeout: float) -> None:
    """A broken test or installation would give the whole class a zero."""
    for block, result in trial(pack, pack.source.model_answer(), sandbox, timeout):
        if not result.passed:
            raise Refusal(
                f"Nobody was graded, because the model answer fails at {name(block)}. "
                f"{cause(result)} Mend source.ipynb until `tp check` passes."
            )
