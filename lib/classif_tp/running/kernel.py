"""One Python kernel, which runs cells under limits of time and memory."""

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
from classif_tp.running.outputs import Outputs
from classif_tp.running.sandbox import DISK, Sandbox, package_folder

WINDOWS = sys.platform == "win32"
MEMORY = 2 * 2**30
START_SECONDS = 120
DRAIN_SECONDS = 15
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


def call(function: str, *arguments: object) -> str:
    """The code that calls a function of inside.py."""
    return f"__import__('_tp').{function}(*{arguments!r})"


class Kernel:
    """Talks to the kernel through sockets in a folder that no other kernel sees."""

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
            self._client = BlockingKernelClient()
            self._client.load_connection_info(connection)
            self._client.start_channels(stdin=False, hb=False, control=False)
            stack.callback(self._client.stop_channels)
            try:
                self.run(f"exec({START!r}, {{}})", START_SECONDS, Outputs())
            except Stopped:
                log.seek(0)
                said = log.read().decode(errors="replace")[-500:]
                raise OSError(f"the kernel did not start. {said}") from None
            self.close = stack.pop_all().close

    def run(
        self, code: str, seconds: float, outputs: Outputs
    ) -> tuple[str, str] | None:
        """Run a cell, and give the type and the message of its error, if it has one."""
        request = self._client.execute(code, allow_stdin=False, stop_on_error=False)
        reply = self._follow(request, seconds, outputs)
        if reply["status"] == "ok":
            return None
        if reply["ename"].endswith("MemoryError"):
            said = _("The cell needed over {size} GB of memory.")
            raise Stopped(said.format(size=MEMORY // 2**30))
        return reply["ename"], reply["evalue"]

    def failed_line(self) -> int:
        """The line at which the last cell raised its error, or 0 if that is unknown."""
        question = {"line": call("failed_line")}
        request = self._client.execute("", silent=True, user_expressions=question)
        reply = self._follow(request, START_SECONDS, Outputs())
        answer = reply.get("user_expressions", {}).get("line", {})
        text = answer.get("data", {}).get("text/plain", "")
        return int(text) if text.isdecimal() else 0

    def _follow(self, request: str, seconds: float, outputs: Outputs) -> dict[str, Any]:
        """Collect a cell's outputs, which end with "idle", and give its reply."""
        shell, iopub = self._client.shell_channel, self._client.iopub_channel
        deadline = time.monotonic() + seconds
        reply: dict[str, Any] = {}
        idle = False
        while not (reply and idle):
            answered = shell.msg_ready()
            if time.monotonic() > deadline and not answered:
                if reply:
                    break  # A flood of output can make the kernel drop its "idle".
                said = _("The cell was stopped after {seconds} seconds.")
                raise Stopped(said.format(seconds=f"{seconds:g}"))
            try:
                message = (shell if answered or idle else iopub).get_msg(timeout=0.5)
            except Empty:
                if self._process.poll() is None:
                    continue
                raise Stopped(_("The cell crashed Python.")) from None
            if message["parent_header"].get("msg_id") != request:
                continue
            if message["msg_type"] == "execute_reply":
                # The cell has ended in time, but its outputs may still be on the way.
                reply, deadline = message["content"], time.monotonic() + DRAIN_SECONDS
            elif message["content"].get("execution_state") == "idle":
                idle = True
            else:
                outputs.add(message["msg_type"], message["content"])
        return reply

    def _kill(self) -> None:
        if WINDOWS:
            self._process.kill()
        else:
            # For a group that has already ended, macOS raises the second.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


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
