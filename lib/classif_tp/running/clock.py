"""The time that a kernel has used, to which other programs add nothing."""

import time
from contextlib import suppress

import psutil

PERIOD = 0.5


class Clock:
    """The seconds for which a process and its children have `worked`, and `slept`.

    Waiting for a turn on the processor or for the disk is neither.
    """

    def __init__(self, pid: int) -> None:
        self._family = [psutil.Process(pid)]
        self.reset()

    def reset(self) -> None:
        """Count from zero."""
        self.worked = self.slept = 0.0
        self._origin, self._looked = self._processor_time(), time.monotonic()

    def look(self, limit: float) -> None:
        """Bring both counts up to date: seldom, while they are far from the limit."""
        period = max(PERIOD, (limit - max(self.worked, self.slept)) / 8)
        if time.monotonic() - self._looked < period:
            return
        self.find_children()
        self.read()
        # However long ago the last look was: the computer may have been suspended.
        self.slept += period * all(map(_asleep, self._family))
        self._looked = time.monotonic()

    def read(self) -> float:
        """The seconds worked, by the processes known so far."""
        self.worked = max(self.worked, self._processor_time() - self._origin)
        return self.worked

    def find_children(self) -> None:
        """This reads the whole table of processes, so a quick cell goes without."""
        with suppress(psutil.Error):
            self._family[1:] = self._family[0].children(recursive=True)

    def _processor_time(self) -> float:
        seconds = 0.0
        for process in self._family:
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])  # With children that ended.
        return seconds


def _asleep(process: psutil.Process) -> bool:
    """Only Linux tells a thread that sleeps from one that waits for its turn."""
    try:
        if not psutil.LINUX:
            before = process.cpu_times()
            time.sleep(PERIOD / 10)
            return bool(process.cpu_times() == before)
        states = {psutil.Process(thread.id).status() for thread in process.threads()}
    except psutil.Error:
        return False
    return states <= {psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE}
