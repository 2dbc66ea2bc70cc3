"""One Python kernel, which runs cells under limits of time and memory."""

import ast
import json
import os
import secrets
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.connect import write_connection_file

from classif_tp.language import _
from classif_tp.pack.data import NAME, Data
from classif_tp.running.clock import PERIOD, Clock
from classif_tp.running.outputs import Outputs
from classif_tp.running.sandbox import DISK, Sandbox, package_folder

WINDOWS = sys.platform == "win32"
MEMORY = 2 * 2**30
START_SECONDS = 120
DRAIN_SECONDS = 15
KILLED = (-9, 128 + 9)  # The exit codes of SIGKILL, without and with bubblewrap.
INSIDE = Path(__file__).with_name("inside.py").read_text(encoding="utf-8")
# The sandbox hides this package, so the kernel gets that module as text.
START = f"""
import sys, types
module = sys.modules["_tp"] = types.ModuleType("_tp")
exec({INSIDE!r}, vars(module))
module.start({MEMORY}, {DISK})
"""


class Stopped(Exception):
    """A cell left the kernel unusable; the message is for the student."""


class Asleep(Stopped):
    """A cell was waiting for something that did not come."""


class Kernel:
    """Talks to the kernel through sockets in a folder that no other kernel sees.

    Limits of time count the kernel's own work, or its sleep, and never the wall's
    clock. `spent` adds up both.
    """

    def __init__(self, sandbox: Sandbox | None, data: Data) -> None:
        with ExitStack() as stack:
            folder, home = (Path(stack.enter_context(_temporary())) for _n in range(2))
            data.copy_to(home)
            shown = home / NAME if data.files else None
            file, connection = write_connection_file(
                str(folder / "kernel.json"),
                # Windows has no sockets in files.
                ip="127.0.0.1" if WINDOWS else str(folder / "socket"),
                transport="tcp" if WINDOWS else "ipc",
                key=secrets.token_hex(16).encode(),
            )
            log = stack.enter_context(tempfile.TemporaryFile())
            self._process = subprocess.Popen(
                [
                    *(sandbox.command(folder, shown) if sandbox else []),
                    *(sys.executable, "-m", "ipykernel_launcher", "-f", file),
                    "--HistoryManager.enabled=False",
                ],
                env=_environment(sandbox, home),
                cwd=home,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )
            stack.callback(self._kill)
            self._clock, self.spent = Clock(self._process.pid), 0.0
            self._client = BlockingKernelClient()
            self._client.load_connection_info(connection)
            self._client.start_channels(stdin=False, hb=False, control=False)
            stack.callback(self._client.stop_channels)
            try:
                self._evaluate(f"exec({START!r}, {{}})", START_SECONDS)
            except Stopped:
                log.seek(0)
                said = log.read().decode(errors="replace")[-500:]
                raise OSError(f"the kernel did not start. {said}") from None
            self._clock.find_children()
            self.close = stack.pop_all().close

    def run(
        self, code: str, seconds: float, outputs: Outputs
    ) -> tuple[str, str] | None:
        """Run a cell, and give the type and the message of its error, if it has one."""
        request = self._client.execute(code, allow_stdin=False, stop_on_error=False)
        reply = self._follow(request, seconds, outputs)
        if reply["status"] == "ok":
            return None
        return _error(reply["ename"], reply["evalue"])

    def test(self, code: str, seed: int, seconds: float) -> tuple[str, str] | None:
        """As `run`, for hidden code: it leaves no output and no trace."""
        status, error = self.call("test", code, seed, seconds=seconds)
        if status:
            raise _death(status)
        return _error(*error) if error else None

    def call(
        self, function: str, *arguments: object, seconds: float = START_SECONDS
    ) -> Any:
        """What a function of inside.py gives."""
        code = f"__import__('_tp').answer({function!r}, {arguments!r})"
        return json.loads(self._evaluate(code, seconds))

    def _evaluate(self, expression: str, seconds: float) -> Any:
        """Unlike a cell, an expression is not in IPython's history or cache."""
        request = self._client.execute(
            "", silent=True, user_expressions={"it": expression}, allow_stdin=False
        )
        reply = self._follow(request, seconds, Outputs())
        answer = reply.get("user_expressions", {}).get("it", reply)
        if "data" not in answer:
            raise OSError(f"the kernel raised {answer.get('ename')} in tp's own code.")
        return ast.literal_eval(answer["data"]["text/plain"])

    def _follow(self, request: str, seconds: float, outputs: Outputs) -> dict[str, Any]:
        """Collect a cell's outputs, which end with "idle", and give its reply."""
        shell, iopub = self._client.shell_channel, self._client.iopub_channel
        reply: dict[str, Any] = {}
        idle, drained = False, 0.0
        self._clock.reset()
        try:
            while not (reply and idle):
                answered = shell.msg_ready()
                if reply and time.monotonic() > drained:
                    break  # A flood of output can make the kernel drop its "idle".
                if not (reply or answered):
                    self._watch(seconds)
                try:
                    message = (shell if answered or idle else iopub).get_msg(PERIOD)
                except Empty:
                    if (status := self._process.poll()) is None:
                        continue
                    raise _death(status) from None
                if message["parent_header"].get("msg_id") != request:
                    continue
                if message["msg_type"] == "execute_reply":
                    # The cell has ended in time, but its outputs may be on the way.
                    reply, drained = (
                        message["content"],
                        time.monotonic() + DRAIN_SECONDS,
                    )
                elif message["content"].get("execution_state") == "idle":
                    idle = True
                else:
                    outputs.add(message["msg_type"], message["content"])
        finally:
            self.spent += self._clock.read() + self._clock.slept
        return reply

    def _watch(self, seconds: float) -> None:
        self._clock.look(seconds)
        if max(self._clock.worked, self._clock.slept) > seconds:
            said = _("The cell was stopped after {seconds} seconds.")
            stop = Stopped if self._clock.worked > seconds else Asleep
            raise stop(said.format(seconds=f"{seconds:g}"))

    def _kill(self) -> None:
        if WINDOWS:
            self._process.kill()
        else:
            # For a group that has already ended, macOS raises the second.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


def _error(kind: str, message: str) -> tuple[str, str]:
    if kind.endswith("MemoryError"):
        said = _("The cell needed over {size} GB of memory.")
        raise Stopped(said.format(size=MEMORY // 2**30))
    return kind, message


def _death(status: int) -> Exception:
    """A process that was killed from outside says nothing of the student's code."""
    if status in KILLED:
        return OSError("the system killed it, perhaps for want of memory. Try again.")
    return Stopped(_("The cell crashed Python."))


def _temporary() -> tempfile.TemporaryDirectory[str]:
    # A socket's path is limited to about a hundred bytes, hence not $TMPDIR.
    parent = None if WINDOWS else "/tmp"
    return tempfile.TemporaryDirectory("", "tp-", parent, ignore_cleanup_errors=True)


def _environment(sandbox: Sandbox | None, home: Path) -> dict[str, str]:
    """None of the teacher's variables, which may hold passwords."""
    single = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
    common = dict.fromkeys([*single, "MALLOC_ARENA_MAX", "PIP_NO_INDEX"], "1") | {
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        # `n_jobs=-1` uses one process: a pool would not survive into a hidden test.
        "JOBLIB_MULTIPROCESSING": "0",
    }
    if sandbox:
        return common | {"HOME": "/student", "PYTHONPATH": sandbox.python_path}
    paths = [str(package_folder("classif").parent)]
    paths += [path for path in sys.path if path.endswith("-packages")]
    common |= {"HOME": str(home), "PYTHONPATH": os.pathsep.join(paths)}
    if not WINDOWS:
        return common | {"JPY_PARENT_PID": str(os.getpid())}  # It ends when we do.
    system = ["PATH", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC"]
    folders = ["USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"]
    common |= {name: os.environ[name] for name in system if name in os.environ}
    return common | dict.fromkeys(folders, str(home)) | {"PYTHONUTF8": "1"}
