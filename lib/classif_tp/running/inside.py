"""What runs in the kernel, beside the student's code. It imports nothing of ours.

Its functions are called outside any cell, so IPython keeps no record of them.
"""

import builtins
import json
import mmap
import os
import sys
import traceback
from types import ModuleType
from typing import Any

from ipykernel.iostream import OutStream
from IPython import get_ipython

_shell: Any = get_ipython()
_tools: dict[str, Any] = {}
_set_aside: dict[str, Any] = {}


def start(memory: int, disk: int) -> None:
    """Set the limits, and make `exit()` do nothing."""
    _shell.ask_exit = lambda: None
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (disk, disk))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))


def answer(function: str, arguments: tuple[Any, ...]) -> str:
    """What a function of this module gives, as JSON."""
    return json.dumps(globals()[function](*arguments))


def failed_line() -> int:
    """The line of the last cell at which its error arose."""
    for frame, line in traceback.walk_tb(sys.last_traceback):
        if frame.f_globals is _shell.user_global_ns:
            return line
    return getattr(sys.last_value, "lineno", 0) or 0


def remember(names: list[str]) -> None:
    """Note the modules and the functions that a teacher's cell has just named."""
    for name in names:
        value = _shell.user_ns.get(name)
        if callable(value) or isinstance(value, ModuleType):
            _tools[name] = value


def lend(names: list[str]) -> None:
    """Give back to these names the meaning that the teacher, or Python, gave them."""
    _set_aside.clear()
    for name in _shell.user_ns.keys() & names:
        if name in _tools or hasattr(builtins, name):
            _set_aside[name] = _shell.user_ns.pop(name)
        if name in _tools:
            _shell.user_ns[name] = _tools[name]


def take_back(names: list[str]) -> None:
    """Undo `lend` for these names."""
    _shell.user_ns.update({n: _set_aside[n] for n in names if n in _set_aside})


def is_blank(name: str) -> bool:
    """Whether a variable holds nothing but spaces, or None."""
    value = _shell.user_ns.get(name)
    return value is None or (isinstance(value, str) and not value.strip())


def test(code: str, seed: int) -> tuple[int, list[str]]:
    """Run a hidden test; gives an exit code, and the type and message of any error.

    It runs in a copy of this process, which takes with it all that the student's
    functions print, draw or store of their inputs. Only Linux copies one safely.
    """
    if sys.platform != "linux":
        return 0, _try(code, seed)
    with mmap.mmap(-1, 2**16) as shared:
        if not (child := os.fork()):
            try:
                _silence()
                shared.write(json.dumps(_try(code, seed)).encode())
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        said = shared.read().rstrip(b"\0")
    return (0, json.loads(said)) if said else (status or 1, [])


def _try(code: str, seed: int) -> list[str]:
    # On a copy of the student's names, where `sum = 0` is no reason to fail.
    names = {n: v for n, v in _shell.user_ns.items() if not hasattr(builtins, n)}
    try:
        exec(compile(code, "<hidden test>", "exec"), names | {"TP_SEED": seed})
    except BaseException as error:
        return [type(error).__name__[:100], str(error)[:4000]]
    return []


def _silence() -> None:
    """Cut every way from this process to the notebook's outputs."""
    stream: Any = OutStream
    stream.write, stream.flush = lambda _self, text: len(text), lambda _self: None
    _shell.kernel.session.send = lambda *_arguments, **_options: None
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
