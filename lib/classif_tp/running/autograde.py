"""Run one rebuilt notebook, and decide each of its tests."""

import ast
import time
from dataclasses import dataclass, field

from classif_tp.pack.folder import Pack
from classif_tp.running.kernel import START_SECONDS, Kernel, Stopped
from classif_tp.running.outputs import Outputs
from classif_tp.running.rebuild import Block
from classif_tp.running.sandbox import Sandbox

NOTEBOOK_SECONDS = 600
MAX_OUTPUT = 10_000_000
# A hidden test gets a copy of the student's names, so that it cannot change them,
# less any that hides a built-in: `sum = 0` is no reason to fail.
HARNESS = """
import builtins
names = {name: value for name, value in student.items() if not hasattr(builtins, name)}
exec(compile(test, "<hidden test>", "exec"), names | {"TP_SEED": seed})
"""


@dataclass(frozen=True)
class Step:
    """A code cell to run; if it is a test, with its hidden part and a seed."""

    block: Block
    hidden: str = ""
    seed: int = 0


@dataclass
class Result:
    """What a step showed; whether it passed, or None if it never ran; and why not."""

    outputs: list[dict[str, str]] = field(default_factory=list)
    passed: bool | None = None
    error: str = ""
    hint: str = ""


def plan(pack: Pack, blocks: list[Block]) -> list[Step]:
    """All that a run depends on: while it is unchanged, the run stays valid."""
    return [
        Step(block, pack.source.questions[block.slot].hidden, pack.seed(block.slot))
        if block.role == "test"
        else Step(block)
        for block in blocks
        if block.kind == "code"
    ]


def run(steps: list[Step], sandbox: Sandbox | None, timeout: float) -> list[Result]:
    """Run the steps in order. A cell that stops the kernel costs only itself."""
    results = [Result() for _ in steps]
    deadline = time.monotonic() + max(NOTEBOOK_SECONDS, 10 * timeout)
    survivors: list[Step] = []
    kernel, opening, room = None, True, MAX_OUTPUT
    try:
        for step, result in zip(steps, results, strict=True):
            if time.monotonic() > deadline:
                break
            kernel = kernel or _restore(survivors, sandbox, timeout)
            # The teacher's opening imports are slow, and are not the student's doing.
            opening = opening and step.block.role != "answer"
            patient = opening and step.block.role == "given"
            outputs = Outputs()
            try:
                seconds = max(timeout, START_SECONDS) if patient else timeout
                result.error, result.hint = _attempt(kernel, step, seconds, outputs)
                survivors.append(step)
            except Stopped as reason:
                result.error, result.hint = "Stopped", str(reason)
                outputs.items.append({"error": str(reason)})
                kernel.close()
                kernel = None
            result.passed = not result.error
            room -= len(str(outputs.items))
            result.outputs = outputs.items if room > 0 else [{"text": "[Truncated.]"}]
    finally:
        if kernel:
            kernel.close()
    return results


def _restore(survivors: list[Step], sandbox: Sandbox | None, timeout: float) -> Kernel:
    """A new kernel that has run the cells so far, less those that stopped the last."""
    kernel = Kernel(sandbox)
    try:
        for step in survivors:
            kernel.run(step.block.source, max(timeout, START_SECONDS), Outputs())
    except Stopped as reason:
        kernel.close()
        raise OSError(f"a cell that had run could not run again. {reason}") from None
    return kernel


def _attempt(
    kernel: Kernel, step: Step, seconds: float, outputs: Outputs
) -> tuple[str, str]:
    """The type of the step's error and a hint for the student; both empty if none."""
    if error := kernel.run(step.block.source, seconds, outputs):
        return error[0][:50], f"The cell raised {error[0][:50]}."
    if not step.hidden:
        return "", ""
    builtins = "__import__('builtins')"
    code = (
        f"{builtins}.exec({HARNESS!r}, {{'student': {builtins}.globals(), "
        f"'test': {step.hidden!r}, 'seed': {step.seed}}})"
    )
    # Outputs and tracebacks would show the test or its inputs, so they are dropped.
    if not (error := kernel.run(code, seconds, Outputs())):
        return "", ""
    kind, message = error[0][:50], error[1]
    if kind != "AssertionError":
        return kind, f"Testing your answer raised {kind}."
    return kind, message if message in _hints(step.hidden) else "A hidden test failed."


def _hints(test: str) -> set[object]:
    """The messages of a test's `assert` statements, where they are plain strings."""
    return {
        node.msg.value
        for node in ast.walk(ast.parse(test))
        if isinstance(node, ast.Assert) and isinstance(node.msg, ast.Constant)
    }
