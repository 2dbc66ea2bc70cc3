"""Run one rebuilt notebook, and decide each of its tests."""

import ast
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace

from classif_tp.language import _, speaking
from classif_tp.pack.data import Data
from classif_tp.pack.folder import Pack
from classif_tp.running.blame import Failure, doubt
from classif_tp.running.history import Event, History
from classif_tp.running.outputs import Outputs
from classif_tp.running.rebuild import Block
from classif_tp.running.sandbox import Sandbox
from classif_tp.running.session import STOPPED, Fault, OutOfTime, Session
from classif_tp.running.statements import free_names, split

MAX_OUTPUT = 10_000_000
NUMBER = "student_number"


@dataclass(frozen=True)
class Step:
    """A code cell to run; if it is a test, with its hidden part and a seed."""

    block: Block
    hidden: str = ""
    seed: int = 0

    @property
    def reads(self) -> set[str]:
        """The names that it takes from the cells above."""
        return free_names(split(self.block.source) + split(self.hidden))


@dataclass(frozen=True)
class Plan:
    """The cells to run, and the model's answers, which show what an answer may set."""

    steps: list[Step]
    model: list[str]
    data: Data
    language: str


@dataclass
class Result:
    """What a step showed, and whether it passed, or None if it never ran.

    A failure has a `hint` for the student, and a `doubt` for the teacher if it may not
    be the answer's fault. Its `message` may show a hidden input, and is on no page.
    A test that passed names the `libraries` that the answer called on, and is
    `anonymous` if it rested on a student number that was blank.
    """

    outputs: list[dict[str, str]] = field(default_factory=list)
    passed: bool | None = None
    error: str = ""
    hint: str = ""
    doubt: str = ""
    message: str = ""
    libraries: list[str] = field(default_factory=list)
    anonymous: bool = False


def plan(pack: Pack, blocks: list[Block]) -> Plan:
    """All that a run depends on: while it is unchanged, the run stays valid."""
    steps = [
        Step(block, pack.source.questions[block.slot].hidden, pack.seed(block.slot))
        if block.role == "test"
        else Step(block)
        for block in blocks
        if block.kind == "code"
    ]
    model = list(pack.source.model_code.values())
    return Plan(steps, model, pack.data, pack.source.language)


def run(plan: Plan, sandbox: Sandbox | None, timeout: float) -> list[Result]:
    """Run the steps in order. A statement that fails costs only itself."""
    results = [Result() for _step in plan.steps]
    with speaking(plan.language):
        session = Session(sandbox, plan.data, timeout)
        with closing(session), suppress(OutOfTime):
            _Run(plan, session).fill(results)
        room = MAX_OUTPUT
        for result in results:
            room -= len(str(result.outputs))
            if room < 0:
                result.outputs = [{"text": _("[The output was truncated.]")}]
    return results


class _Run:
    def __init__(self, plan: Plan, session: Session) -> None:
        self._steps, self._session = plan.steps, session
        model = [statement for cell in plan.model for statement in split(cell)]
        self._history = History(
            frozenset(n for one in model for n in one.binds.difference(one.imports))
        )
        teachers = [step.block for step in plan.steps if not step.block.theirs]
        self._read_by_teacher = {
            name for cell in teachers for s in split(cell.source) for name in s.reads
        }

    def fill(self, results: list[Result]) -> None:
        failed, answer = [], ""
        for at, step in enumerate(self._steps):
            answer = step.block.slot if step.block.role == "answer" else answer
            if step.block.theirs:
                results[at] = self._theirs(step.block)
            elif step.block.role == "given":
                # The opening imports are slow, and are not the student's doing.
                results[at] = self._given(step.block, patient=not answer)
            else:
                results[at] = self._test(step, answer)
                if results[at].error:
                    failed.append((at, answer, len(self._history.events)))

        # The student may have run the cells in another order than the page's.
        history = self._history
        late = [t for t in failed if history.came_late(self._steps[t[0]].reads, t[2])]
        for at, _answer, _now in late:
            results[at] = Result(results[at].outputs)
        for at, answer, now in late:
            for event in history.behind(self._steps[at].reads, now)[0]:
                if event.fault and event.fault.kind == "NameError":
                    fault = self._session.run(event.statement.code)
                    history.add(Event(event.statement, event.block, fault))
            results[at] = self._test(self._steps[at], answer)

    def _theirs(self, block: Block) -> Result:
        statements, outputs = split(block.source), Outputs()
        faults = self._session.run_all(statements, outputs)
        for statement, fault in zip(statements, faults, strict=True):
            self._history.add(Event(statement, block, fault))
        stops = (fault for fault in faults if fault and fault.kind == STOPPED)
        return _result(outputs, next(stops, None) or next(filter(None, faults), None))

    def _given(self, block: Block, patient: bool) -> Result:
        statements, outputs = split(block.source), Outputs()
        with self._teachers_names():
            fault = self._session.run(block.source, outputs, patient=patient)
            for statement in statements:
                self._history.add(Event(statement, block))
        names = sorted(name for statement in statements for name in statement.binds)
        self._session.call("remember", names)
        return _result(outputs, fault)

    def _test(self, step: Step, answer: str) -> Result:
        outputs, reads = Outputs(), step.reads
        with self._teachers_names(reads):
            fault = self._session.run(step.block.source, outputs)
            result = _result(outputs, fault)
            if step.hidden and not fault:
                fault = self._session.test(step.hidden, step.seed)
                if fault:
                    result = replace(_result(outputs, fault), hint=_hint(step, fault))
        if fault:
            result.doubt = doubt(Failure(self._history, reads, answer, fault))
        else:
            result.libraries = sorted(self._history.libraries(reads - {"TP_SEED"}))
            if NUMBER in self._history.behind(reads)[1]:
                result.anonymous = self._session.call("is_blank", NUMBER)
        return result

    @contextmanager
    def _teachers_names(self, also: set[str] | None = None) -> Iterator[None]:
        """`print = 5` or `np = n * p` must not break a cell of the teacher's."""
        history = self._history
        hidden = {name for name in also or () if history.is_given(name)}
        if names := sorted(history.taken & (self._read_by_teacher | hidden)):
            self._session.call("lend", names)
        yield
        if names:
            self._session.call("take_back", sorted(history.taken))


def _result(outputs: Outputs, fault: Fault | None) -> Result:
    if not fault:
        return Result(outputs.items, True)
    raised = _("The cell raised {error}.").format(error=fault.kind)
    hint = fault.message if fault.kind == STOPPED else raised
    return Result(outputs.items, False, fault.kind, hint, message=fault.message[:300])


def _hint(step: Step, fault: Fault) -> str:
    """Only an `assert` with a plain string is quoted: any other may show the inputs."""
    if fault.kind == STOPPED:
        return fault.message
    if fault.kind != "AssertionError":
        return _("Testing your answer raised {error}.").format(error=fault.kind)
    plain = {
        node.msg.value
        for node in ast.walk(ast.parse(step.hidden))
        if isinstance(node, ast.Assert) and isinstance(node.msg, ast.Constant)
    }
    return fault.message if fault.message in plain else _("A hidden test failed.")
