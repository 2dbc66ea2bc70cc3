"""What runs in the kernel, beside the student's code. It imports nothing of ours."""

import builtins
import sys
import traceback
from types import ModuleType
from typing import Any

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


def failed_line() -> int:
    """The line of the last cell at which its error arose."""
    for frame, line in traceback.walk_tb(sys.last_traceback):
        if frame.f_globals is _shell.user_global_ns:
            return line
    return getattr(sys.last_value, "lineno", 0)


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


def test(code: str, seed: int) -> None:
    """Run a hidden test on a copy of the student's names, so that it changes none."""
    # `sum = 0` is no reason to fail.
    names = {n: v for n, v in _shell.user_ns.items() if not hasattr(builtins, n)}
    exec(compile(code, "<hidden test>", "exec"), names | {"TP_SEED": seed})
