"""Follow the names that a test reads back to the statements that set them."""

import builtins
from collections import defaultdict
from dataclasses import dataclass

from classif_tp.running.rebuild import Block
from classif_tp.running.session import Fault
from classif_tp.running.statements import Statement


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

    def is_data(self, name: str) -> bool:
        """Whether the teacher set it to a value, and not to a function or a module."""
        given = self._given.get(name)
        return given is not None and not (given.definition or given.imports)

    def behind(
        self, names: set[str], now: int | None = None
    ) -> tuple[list[Event], set[str]]:
        """Of the first `now` events, those that these names rest on; and every name."""
        now = len(self.events) if now is None else now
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

    def libraries(self, names: set[str]) -> set[str]:
        """The packages that the student's statements behind these names call on."""
        events = self.behind(names)[0]
        theirs = [event.statement for event in events if event.block.theirs]
        read = {name for statement in theirs for name in statement.reads} | names
        found = {
            origin.split()[0].partition(".")[0]
            for event in events
            for name, origin in event.statement.imports.items()
            if name in read
            if event.block.theirs or any(name in one.reads for one in theirs)
        }
        found.update(*(one.packages for one in theirs if one.definition))
        # What no statement sets, and Python lacks, came with an `import *`.
        if any(n not in self._setters and not hasattr(builtins, n) for n in read):
            stars = (e.statement for e in self.events if "*" in e.statement.imports)
            found.update(*(one.packages for one in stars))
        return found

    def _takes(self, statement: Statement, name: str) -> bool:
        if name in self._expected:
            return False
        if not (given := self._given.get(name)):
            return hasattr(builtins, name)
        return name not in given.imports or (
            given.imports[name] != statement.imports.get(name)
        )
