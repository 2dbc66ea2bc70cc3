"""A kernel that outlives its crashes, and runs a cell on past a failed statement."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from classif_tp.pack.data import Data
from classif_tp.running.kernel import START_SECONDS, Kernel, Stopped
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


class Session:
    """After a stop, a new kernel first runs again all that had ended."""

    def __init__(self, sandbox: Sandbox | None, data: Data, timeout: float) -> None:
        self._sandbox, self._data, self._timeout = sandbox, data, timeout
        self._deadline = time.monotonic() + max(NOTEBOOK_SECONDS, 10 * timeout)
        self._kernel: Kernel | None = None
        self._log: list[str] = []

    def run(
        self,
        code: str,
        outputs: Outputs | None = None,
        *,
        patient: bool = False,
        replay: bool = True,
    ) -> Fault | None:
        """Run code up to its first error. Without `replay`, a new kernel skips it."""
        if time.monotonic() > self._deadline:
            raise OutOfTime
        self._kernel = self._kernel or self._restore()
        seconds = max(self._timeout, START_SECONDS if patient else 0)
        try:
            error = self._kernel.run(code, seconds, outputs or Outputs())
        except Stopped as reason:
            self.close()
            if outputs:
                outputs.items.append({"error": str(reason)})
            return Fault(STOPPED, str(reason))
        self._log += [code] if replay else []
        return Fault(error[0][:50], error[1]) if error else None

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
        line = self._kernel.failed_line() if self._kernel else 0
        for at, end in enumerate(accumulate(code.count("\n") for code in codes)):
            if 0 < line <= end:
                return [*[None] * at, fault]
        # Nothing says which one it was, so only the harmless ones are run again.
        suspects = sum(not one.inert for one in piece)
        fault = Fault(fault.kind, fault.message, located=suspects == 1)
        return [self.run(one.code) if one.inert else fault for one in piece]

    def _restore(self) -> Kernel:
        kernel = Kernel(self._sandbox, self._data)
        try:
            for code in self._log:
                kernel.run(code, max(self._timeout, START_SECONDS), Outputs())
        except Stopped as why:
            kernel.close()
            raise OSError(f"a cell that had run could not run again. {why}") from None
        return kernel
