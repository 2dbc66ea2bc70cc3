"""Whose fault is a failed test? A zero stands only if it is the answer's own.

The names that the test reads are followed back to the statements that set them.
"""

import builtins
import re
from collections import defaultdict
from dataclasses import dataclass

from classif_tp.running.rebuild import Block
from classif_tp.running.session import STOPPED, Fault
from classif_tp.running.statements import Statement

# What a missing file, another version of a package or another computer would raise.
FOREIGN = re.compile(
    r"(Import|ModuleNotFound|OS|FileNotFound|NotADirectory|Permission|URL|Connection"
    r"|Usage|StdinNotImplemented|InvalidParameter)Error: |gaierror: "
    r"|AttributeError: (module |`)|TypeError: \S*__init__\(\) got an unexpected"
)


@dataclass(frozen=True)
class Event:
    """A statement that was run, the cell that holds it, and what came of it."""

    statement: Statement
    block: Block
    fault: Fault | None = None

    def __str__(self) -> str:
        lines = (line.strip() for line in self.statement.code.split("\n"))
        first = next((line for line in lines if line and line[0] != "#"), "")
        return f"`{first[:60]}`"


class History:
    """What a notebook has run so far, apart from its tests."""

    def __init__(self, expected: frozenset[str]) -> None:
        """`expected` holds the names that the model answer sets."""
        self.events: list[Event] = []
        self.taken: set[str] = set()  # From the teacher or Python, by the student.
        self._expected = expected
        self._given: dict[str, Statement] = {}
        self._modules: set[str] = set()
        self._setters: dict[str, list[int]] = defaultdict(list)

    def add(self, event: Event) -> None:
        """Note a statement that has just run."""
        statement = event.statement
        self._modules |= statement.imports.keys()
        for name in statement.binds | (statement.alters - self._modules):
            self._setters[name].append(len(self.events))
        self.events.append(event)
        if not event.block.theirs:
            self._given |= dict.fromkeys(statement.binds, statement)
            self.taken -= statement.binds
        elif not event.fault:
            self.taken |= {n for n in statement.binds if self._takes(statement, n)}

    def is_given(self, name: str) -> bool:
        """Whether a cell of the teacher's has set this name."""
        return name in self._given

    def behind(self, names: set[str], now: int) -> tuple[list[Event], set[str]]:
        """Of the first `now` events, those that these names rest on; and every name."""
        found: set[int] = set()
        todo, seen = [(name, now) for name in names], set()
        while todo:
            if (item := todo.pop()) in seen:
                continue
            seen.add(item)
            name, moment = item
            for at in reversed([i for i in self._setters.get(name, []) if i < moment]):
                found.add(at)
                statement = self.events[at].statement
                then = moment if statement.definition else at
                todo += [(read, then) for read in statement.reads]
                certain = not (self.events[at].fault or statement.conditional)
                if certain and name in statement.binds:
                    break
        return [self.events[at] for at in sorted(found)], {name for name, _ in seen}

    def came_late(self, names: set[str], now: int) -> bool:
        """Whether the student set, further down, something that the test needed."""
        events, needed = self.behind(names, now)
        bound = {name for e in events if not e.fault for name in e.statement.binds}
        lacking = {name for name in needed - bound if not hasattr(builtins, name)}
        redone = names.union(
            *(e.statement.binds for e in events if e.statement.definition)
        )
        return any(
            event.statement.binds & (lacking | redone if own else lacking)
            for event in self.events[now:]
            if (own := event.block.role == "own") or event.block.role == "answer"
        )

    def doubt(self, names: set[str], answer: str, fault: Fault) -> str:
        """Why a test that reads these names may not have judged the answer."""
        if _foreign(fault) and fault.kind != "StdinNotImplementedError":
            return f"The test raised {fault.kind}, perhaps on this computer only."
        events, needed = self.behind(names, len(self.events))
        theirs = [event for event in events if event.block.theirs]
        for event in theirs:
            own = event.block.role == "answer" and event.block.slot == answer
            if (f := event.fault) and (_foreign(f) or not (own and f.located)):
                return f"It needs {event}, which {_outcome(f)}."

        # A line that cannot work here may have been meant to set what is missing.
        adrift = not theirs or fault.kind == "NameError"
        made = {n for e in theirs if not e.statement.definition for n in _values(e)}
        for event in self.events:
            if event.block.theirs and (f := event.fault):
                touches = adrift or event.statement.reads & made
                if event.statement.wild or (_foreign(f) and touches):
                    return f"It may need {event}, which {_outcome(f)}."

        raised = fault.kind != "AssertionError" or any(e.fault for e in theirs)
        for name in sorted(self.taken & needed):
            given = self._given.get(name)
            data = given and not (given.definition or given.imports)
            if name in names if data else raised:
                return f"The student gave the name `{name}` another meaning."
        return ""

    def _takes(self, statement: Statement, name: str) -> bool:
        if name in self._expected:
            return False
        if not (given := self._given.get(name)):
            return hasattr(builtins, name)
        return name not in given.imports or (
            given.imports[name] != statement.imports.get(name)
        )


def _values(event: Event) -> frozenset[str]:
    return event.statement.binds.difference(event.statement.imports)


def _foreign(fault: Fault) -> bool:
    return bool(FOREIGN.match(f"{fault.kind}: {fault.message}"))


def _outcome(fault: Fault) -> str:
    if fault.kind == STOPPED:
        return "is in a cell that was stopped"
    return f"raised {fault.kind}"
