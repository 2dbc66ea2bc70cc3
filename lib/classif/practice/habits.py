"""Hints for those who think in R."""

import dis
import inspect
import re
import traceback
from collections.abc import Iterator
from itertools import pairwise
from types import CodeType
from typing import Any

import numpy as np
from numpy.typing import NDArray

FROM_ZERO = "Python counts from 0: n items have the indices 0 to n − 1."
POWER = "In Python a power is `x ** 2`; `^` is the exclusive or."
DIVISOR = (
    "R's `sd` and `var` divide by n − 1. `np.std` and `np.var` divide by n, "
    "unless given `ddof=1`."
)
NO_RETURN = "The result is None. Unlike R, Python returns nothing without `return`."
ARROW = "R's `<-` is written `=`. To Python, `x <- 1` asks whether x is below −1."
DECIMAL_COMMA = "The decimal mark is a point. To Python, `0,5` is the pair (0, 5)."
CHANGED_ARGUMENT = (
    "Your function changes an array that it was given. Unlike R, Python does not "
    "copy arguments: work on `x.copy()`, or write `x = x - 1` for `x -= 1`."
)
FROM_R = {
    "length": "len(x)",
    "nrow": "X.shape[0]",
    "ncol": "X.shape[1]",
    "dim": "X.shape",
    "sd": "np.std(x, ddof=1)",
    "var": "np.var(x, ddof=1)",
    "c": "np.array([1, 2])",
    "t": "X.T",
    "seq": "np.arange(start, stop)",
    "rep": "np.full(n, value)",
    "cbind": "np.column_stack([a, b])",
    "rbind": "np.vstack([a, b])",
    "colMeans": "X.mean(axis=0)",
    "rowMeans": "X.mean(axis=1)",
    "colSums": "X.sum(axis=0)",
    "rowSums": "X.sum(axis=1)",
    "ifelse": "np.where(test, yes, no)",
    "which": "np.flatnonzero(test)",
    "which.min": "np.argmin(x)",
    "which.max": "np.argmax(x)",
    "apply": "np.apply_along_axis(f, axis, X)",
    "sweep": "X - v",
    "order": "np.argsort(x)",
    "pmin": "np.minimum(a, b)",
    "pmax": "np.maximum(a, b)",
    "solve": "np.linalg.solve(A, b)",
    "pnorm": "scipy.stats.norm.cdf(x)",
    "TRUE": "True",
    "FALSE": "False",
    "NULL": "None",
    **{name: f"np.{name}(x)" for name in ("mean", "sqrt", "exp", "log", "cumsum")},
}


def instructions(function: Any) -> Iterator[dis.Instruction]:
    """A function's bytecode, nested functions included. Its source may be lost."""
    for step in dis.get_instructions(function):
        yield step
        if isinstance(step.argval, CodeType):
            yield from instructions(step.argval)


def has_loop(function: Any) -> bool:
    return inspect.isfunction(function) and any(
        "BACKWARD" in step.opname for step in instructions(function)
    )


def has_decimal_comma(answer: Any) -> bool:
    return isinstance(answer, tuple) and list(map(type, answer)) == [int, int]


def in_code(answer: Any) -> Iterator[str]:
    """Habits seen in the text of a wrong function, which may raise no error."""
    steps = list(instructions(answer)) if inspect.isfunction(answer) else []
    if any(step.opname == "BINARY_OP" and step.argrepr == "^" for step in steps):
        yield POWER
    if any((a.argrepr, b.opname) == ("<", "POP_TOP") for a, b in pairwise(steps)):
        yield ARROW


def in_cell(source: str, error: BaseException | None) -> Iterator[str]:
    """Habits seen in a cell. Once x exists, `x <- 1` does nothing, and in silence."""
    indent = " *" if error else ""
    if re.search(rf"^{indent}[\w.]+(\[.*\])? *<-", source, re.M):
        yield ARROW
    if error:
        yield from in_error(error)


def in_numbers(given: NDArray[Any], due: NDArray[Any], by_code: bool) -> Iterator[str]:
    """Habits seen in wrong numbers of the right shape.

    Numbers found by hand are often 5/4 of the right ones with no variance in sight.
    """
    if np.isnan(given).any():
        yield "It holds NaN: look for 0/0, or the mean of an empty selection."
    elif due.dtype.kind in "iu":
        if (given == due + 1).all():
            yield f"If these are indices: {FROM_ZERO}"
    elif by_code and due.dtype.kind == "f" and due.any():
        ratios = given[due != 0] / due[due != 0]
        if np.allclose(ratios, ratios[0]) and _is_bessel_factor(ratios[0]):
            yield f"Is a divisor off by one? {DIVISOR}"


def _is_bessel_factor(ratio: float) -> bool:
    """Whether this is n/(n − 1), its root, or the inverse of either, for some n."""
    n = np.arange(5, 1001)
    factors = (n / (n - 1)) ** np.array([[1], [0.5], [-0.5], [-1]])
    return bool((np.abs(factors - ratio) < 1e-11).any())


def explain_shape(given: tuple[int, ...], due: tuple[int, ...]) -> str:
    """The two shapes, and the likely cause."""
    if not due:
        fault = f"Expected a single value, not shape {given}."
    elif not given:
        fault = f"Expected shape {due}, not a single value."
    else:
        fault = f"Expected shape {due}, not shape {given}."
    if len(due) == 1 and given in [(*due, 1), (1, *due)]:
        return f"{fault} To NumPy a column or a row is not a vector: use `.ravel()`."
    if not due and np.prod(given) == 1:
        return f"{fault} Unlike R, NumPy tells a number from an array: use `.item()`."
    if not given:
        return f"{fault} Without `axis=`, a sum or a mean takes the whole array."
    return fault


def explain_error(error: Exception, answer: Any) -> str:
    """An exception, the line of the answer that led to it, and the likely cause."""
    lines = [f"{type(error).__name__}: {error}"]
    if inspect.isfunction(answer):
        frames = traceback.extract_tb(error.__traceback__)
        own = [f for f in frames if f.filename == answer.__code__.co_filename]
        lines += [f"in the line: {frame.line}" for frame in own[-1:] if frame.line]
    return "\n".join([*lines, *in_error(error)])


def r_name(error: NameError) -> str | None:
    """The missing name as R reads it: to Python, `which.min` is a part of `which`."""
    for frame, _ in list(traceback.walk_tb(error.__traceback__))[-1:]:
        for a, b in pairwise(dis.get_instructions(frame.f_code)):
            if a.argval == error.name and b.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                return f"{a.argval}.{b.argval}"
    return error.name


def in_error(error: BaseException) -> Iterator[str]:
    """Habits seen in an exception."""
    message = str(error)
    if isinstance(error, NameError) and (name := r_name(error)) in FROM_R:
        yield f"R's `{name}` is written `{FROM_R[name]}`."
    elif isinstance(error, SyntaxError) and re.search(r"\d,0\d", error.text or ""):
        yield DECIMAL_COMMA
    elif isinstance(error, SyntaxError) and "%*%" in (error.text or ""):
        yield "R's `%*%` is written `@`."
    elif isinstance(error, TypeError) and ("for ^" in message or "_xor" in message):
        yield POWER
    elif isinstance(error, IndexError) and "out of" in message:
        yield FROM_ZERO
    elif "broadcast" in message:
        yield (
            "NumPy does not recycle as R does: it matches shapes from the last axis. "
            "`v[:, None]` makes a column of a vector."
        )
    elif "truth value of an array" in message:
        yield (
            "On arrays, use `np.where` for `if`, `np.minimum` for `min`, and "
            "`(a < b) & (b < c)`, with its brackets, for `and`."
        )
