"""Whether a TP is fit to release: what would otherwise come out after the deadline."""

from collections.abc import Iterator
from multiprocessing.pool import ThreadPool

from classif_tp.errors import Refusal
from classif_tp.language import speaking
from classif_tp.pack.folder import Pack
from classif_tp.pack.self_checks import complaints
from classif_tp.running.autograde import Result
from classif_tp.running.sandbox import Sandbox
from classif_tp.running.trial import cause, name, trial
from classif_tp.running.verdicts import Cells
from classif_tp.setting.check_paths import unreachable_files
from classif_tp.setting.check_points import misstated_points


def check(pack: Pack, timeout: float = 30) -> list[str]:
    """The TP's faults, each with its cell and its cause."""
    source = pack.source
    faults = [*misstated_points(source), *unreachable_files(source, pack.data)]
    try:
        sandbox = Sandbox([pack.root])
    except Refusal:
        sandbox = None  # The code is the teacher's own.
    with ThreadPool(2) as pool:
        papers = [source.model_answer(), source.release]
        model, blank = pool.map(lambda one: trial(pack, one, sandbox, timeout), papers)
    with speaking(source.language):
        faults += _of_model(model)
    # A given cell that fails does so on every paper, and has been reported.
    if all(result.passed for block, result in model if block.role == "given"):
        faults += _of_blank(pack, blank)
    return faults


def _of_model(cells: Cells) -> Iterator[str]:
    for block, result in cells:
        printed = "".join(output.get("text", "") for output in result.outputs)
        for said in complaints(printed):
            yield f"A visible check in {name(block)} rejects the model answer: {said}"
        if result.passed:
            continue
        hidden = block.role == "test" and result.error and not _raised(result)
        where = f"the hidden test of {name(block)}" if hidden else f"at {name(block)}"
        yield f"The model answer fails {where}. {cause(result)}"
        if block.role != "test" or result.passed is None:
            return  # What fails below would only be its consequence.


def _of_blank(pack: Pack, cells: Cells) -> Iterator[str]:
    for block, result in cells:
        question = pack.source.questions.get(block.slot)
        if block.role == "test" and result.passed and question and question.points:
            yield (
                f"The blank paper earns the points of {name(block)}. Its hidden test "
                "must assert something of the answer, and the answer must lie between "
                "### BEGIN SOLUTION and ### END SOLUTION."
            )
        elif result.error and (block.role != "test" or _raised(result)):
            yield (
                f"The blank paper raises an error at {name(block)}. {cause(result)} "
                "Give a function a docstring, a variable a first value of None, and "
                "put a visible check in `self_check`."
            )


def _raised(result: Result) -> bool:
    """Whether the error shows, as that of a hidden test never does."""
    return any("error" in output for output in result.outputs)
