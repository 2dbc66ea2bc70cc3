"""A kernel that outlives its crashes, and runs a cell on past a failed statement."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, takewhile
from typing import Any

from classif_tp.pack.data import Data
from classif_tp.running.kernel import START_SECONDS, Asleep, Kernel, Stopped
from classif_tp.running.outputs import Outputs
from classif_tp.running.sandbox import Sandbox
from classif_tp.running.statements import Statement

NOTEBOOK_SECONDS = 600
STOPPED = "Stopped"


class OutOfTime(Exception):
    """The notebook has used up its time."""


@dataclass(frozen=True)
class Fault:
    """An error. Its message may hold a hidden input, unless the kernel was stopped."""

    kind: str
    message: str
    located: bool = True  # False if it may have come from a neighbouring statement.
    asleep: bool = False  # It was stopped while waiting, and not while computing.

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


class Session:
    """After a stop, a new kernel first runs again all that had ended."""

    def __init__(self, sandbox: Sandbox | None, data: Data, timeout: float) -> None:
        self._sandbox, self._data, self._timeout = sandbox, data, timeout
        self._left = max(NOTEBOOK_SECONDS, 10 * timeout)
        self._kernel: Kernel | None = None
        self._log: list[Callable[[Kernel], object]] = []

    def run(
        self, code: str, outputs: Outputs | None = None, *, patient: bool = False
    ) -> Fault | None:
        """Run code up to its first error."""
        ample = max(self._timeout, START_SECONDS)
        seconds = ample if patient else self._timeout
        try:
            error = self._ready().run(code, seconds, outputs or Outputs())
        except Stopped as reason:
            if outputs:
                outputs.items.append({"error": str(reason)})
            return self._stopped(reason)
        self._log.append(lambda kernel: kernel.run(code, ample, Outputs()))
        return Fault(error[0][:50], error[1]) if error else None

    def test(self, code: str, seed: int) -> Fault | None:
        """Run a hidden test, which shows nothing and changes nothing."""
        try:
            error = self._ready().test(code, seed, self._timeout)
        except Stopped as reason:
            return self._stopped(reason)
        return Fault(error[0][:50], error[1]) if error else None

    def call(self, function: str, *arguments: object) -> Any:
        """What a function of inside.py gives."""
        try:
            answer = self._ready().call(function, *arguments)
        except Stopped as why:
            raise OSError(f"the kernel stopped between two cells. {why}") from None
        self._log.append(lambda kernel: kernel.call(function, *arguments))
        return answer

    def run_all(
        self, statements: Sequence[Statement], outputs: Outputs
    ) -> list[Fault | None]:
        """Run every statement, whatever the others do; gives the fault of each."""
        faults: list[Fault | None] = []
        while rest := statements[len(faults) :]:
            # As many as possible go together, since a figure ends with its cell.
            piece = list(takewhile(lambda one: not one.broken, rest)) or [rest[0]]
            faults += self._run_piece(piece, outputs)
        return faults

    def close(self) -> None:
        """End the kernel, if there is one."""
        if self._kernel:
            self._left -= self._kernel.spent
            self._kernel.close()
        self._kernel = None

    def _run_piece(
        self, piece: list[Statement], outputs: Outputs
    ) -> list[Fault | None]:
        """The faults of the first statements, as far as they got."""
        # IPython drops blank lines at the top, which would shift the others' numbers.
        codes = [piece[0].code.lstrip(), *(one.code for one in piece[1:])]
        fault = self.run("".join(codes), outputs)
        if not fault or len(piece) == 1:
            return [fault] * len(piece)
        line = self._kernel.call("failed_line") if self._kernel else 0
        for at, end in enumerate(accumulate(code.count("\n") for code in codes)):
            if 0 < line <= end:
                return [*[None] * at, fault]
        # Nothing says which one it was, so only the harmless ones are run again.
        suspects = sum(not one.inert for one in piece)
        fault = replace(fault, located=suspects == 1)
        return [self.run(one.code) if one.inert else fault for one in piece]

    def _ready(self) -> Kernel:
        if self._left < (self._kernel.spent if self._kernel else 0):
            raise OutOfTime
        self._kernel = self._kernel or self._restore()
        return self._kernel

    def _stopped(self, reason: Stopped) -> Fault:
        self.close()
        return Fault(STOPPED, str(reason), asleep=isinstance(reason, Asleep))

    def _restore(self) -> Kernel:
        kernel = Kernel(self._sandbox, self._data)
        try:
            for again in self._log:
                again(kernel)
        except (Stopped, OSError) as why:
            kernel.close()
            raise OSError(f"a cell that had run could not run again. {why}") from None
        return kernel
