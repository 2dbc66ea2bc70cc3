"""Whose fault is a failed test? A zero stands only if it is the answer's own.

Each of the `RULES` gives one reason to doubt that. The first that applies is told to
the teacher, and the mark is left empty.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from classif_tp.running.history import Event, History
from classif_tp.running.session import STOPPED, Fault

# What a missing file, another version of a package or another computer would raise.
FOREIGN = re.compile(
    r"(Import|ModuleNotFound|OS|FileNotFound|NotADirectory|Permission|URL|Connection"
    r"|Usage|StdinNotImplemented|InvalidParameter)Error: |gaierror: "
    r"|AttributeError: (module |`)|TypeError: \S*__init__\(\) got an unexpected"
)
Faults = list[tuple[Event, Fault]]


@dataclass(frozen=True)
class Failure:
    """A test that read these names, to judge the cell `answer`, and met this fault."""

    history: History
    reads: set[str]
    answer: str
    fault: Fault

    @cached_property
    def support(self) -> list[Event]:
        """The student's statements that the test rests on."""
        return [e for e in self.history.behind(self.reads)[0] if e.block.theirs]

    @cached_property
    def needed(self) -> set[str]:
        """Every name that the test reads, itself or through other statements."""
        return self.history.behind(self.reads)[1]

    @property
    def failed_support(self) -> Faults:
        """The statements of `support` that failed."""
        return [(event, event.fault) for event in self.support if event.fault]

    @property
    def failed_anywhere(self) -> Faults:
        """All of the student's statements that failed."""
        return [(e, e.fault) for e in self.history.events if e.block.theirs and e.fault]


def the_test_waited(failure: Failure) -> str | None:
    """What it waited for, such as a server or a thread, may exist elsewhere."""
    if failure.fault.asleep:
        return "The test was stopped while it waited, perhaps on this computer only."
    return None


def the_test_met_this_computer(failure: Failure) -> str | None:
    """An answer that calls `input()` is wrong on any computer, though."""
    fault = failure.fault
    if FOREIGN.match(str(fault)) and fault.kind != "StdinNotImplementedError":
        return f"The test raised {fault.kind}, perhaps on this computer only."
    return None


def a_needed_line_met_this_computer(failure: Failure) -> str | None:
    """It reads a file, say, that the student has and we lack."""
    return _needs([(e, f) for e, f in failure.failed_support if _foreign(f)])


def a_needed_line_failed_in_another_cell(failure: Failure) -> str | None:
    """A slip in one answer is not counted again in the next."""
    own = ("answer", failure.answer)
    failed = failure.failed_support
    return _needs([(e, f) for e, f in failed if (e.block.role, e.block.slot) != own])


def a_needed_line_was_lost_with_its_cell(failure: Failure) -> str | None:
    """A neighbouring statement may be the one that stopped the kernel."""
    return _needs([(e, f) for e, f in failure.failed_support if not f.located])


def a_failed_line_could_set_any_name(failure: Failure) -> str | None:
    """As `%run` and `import *` can."""
    return _may_need([(e, f) for e, f in failure.failed_anywhere if e.statement.wild])


def a_line_that_met_this_computer_could_set_what_is_missing(
    failure: Failure,
) -> str | None:
    """The test found nothing of the student's, or lacked a name."""
    if failure.support and failure.fault.kind != "NameError":
        return None
    return _may_need([(e, f) for e, f in failure.failed_anywhere if _foreign(f)])


def a_line_that_met_this_computer_could_change_a_needed_value(
    failure: Failure,
) -> str | None:
    """As `fill(table, "a.csv")` could."""
    values = {
        name
        for event in failure.support
        if not event.statement.definition
        for name in event.statement.binds.difference(event.statement.imports)
    }
    foreign = [(e, f) for e, f in failure.failed_anywhere if _foreign(f)]
    return _may_need([(e, f) for e, f in foreign if e.statement.reads & values])


def the_tests_data_were_replaced(failure: Failure) -> str | None:
    """The test itself reads a value of the teacher's, which the student set anew."""
    history = failure.history
    return _taken({n for n in history.taken & failure.reads if history.is_data(n)})


def a_tool_was_replaced_and_something_raised(failure: Failure) -> str | None:
    """After `sum = 0`, an error proves nothing. A wrong result still does."""
    if failure.fault.kind == "AssertionError" and not failure.failed_support:
        return None
    history = failure.history
    return _taken({n for n in history.taken & failure.needed if not history.is_data(n)})


RULES: list[Callable[[Failure], str | None]] = [
    the_test_waited,
    the_test_met_this_computer,
    a_needed_line_met_this_computer,
    a_needed_line_failed_in_another_cell,
    a_needed_line_was_lost_with_its_cell,
    a_failed_line_could_set_any_name,
    a_line_that_met_this_computer_could_set_what_is_missing,
    a_line_that_met_this_computer_could_change_a_needed_value,
    the_tests_data_were_replaced,
    a_tool_was_replaced_and_something_raised,
]


def doubt(failure: Failure) -> str:
    """Why the test may not have judged the answer; nothing if the zero stands."""
    return next(filter(None, (rule(failure) for rule in RULES)), "")


def _foreign(fault: Fault) -> bool:
    return fault.asleep or bool(FOREIGN.match(str(fault)))


def _needs(faults: Faults) -> str | None:
    return f"It needs {_outcome(*faults[0])}." if faults else None


def _may_need(faults: Faults) -> str | None:
    return f"It may need {_outcome(*faults[0])}." if faults else None


def _taken(names: set[str]) -> str | None:
    if names:
        return f"The student gave the name `{min(names)}` another meaning."
    return None


def _outcome(event: Event, fault: Fault) -> str:
    if fault.kind == STOPPED:
        return f"{event}, which is in a cell that was stopped"
    return f"{event}, which raised {fault.kind}"
