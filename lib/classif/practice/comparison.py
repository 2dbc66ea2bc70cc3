"""How an answer differs from what is expected, said without showing the latter."""

import inspect
from collections.abc import Iterator, Set, ValuesView
from decimal import Decimal
from typing import Any

import numpy as np

from classif.practice import habits


def plain(value: Any) -> Any:
    """Numbers in any usual form, such as fractions in a Series, as floats in lists."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype != object:
        return value
    if hasattr(value, "to_numpy"):
        return plain(value.to_numpy())
    if isinstance(value, np.ndarray):
        return plain(value.tolist())
    if isinstance(value, Set):
        return sorted(map(plain, value))
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, list | map | ValuesView) or inspect.isgenerator(value):
        return list(map(plain, value))
    if hasattr(value, "__float__") and not isinstance(value, int | type):
        return float(value)
    return value


def numbers(value: Any) -> Iterator[Any]:
    """The entries of nested lists, tuples and arrays, in order."""
    if isinstance(value, np.ndarray):
        yield from value.flat
    elif isinstance(value, list | tuple):
        for part in value:
            yield from numbers(part)
    else:
        yield value


def is_rounding(answer: Any, expected: Any, atol: float) -> bool:
    """Whether each number is right, or rounded to two significant digits or more."""
    if difference(answer, expected, atol=1e300):  # More than the numbers differs.
        return False
    for given, due in zip(numbers(answer), numbers(expected), strict=True):
        if difference(given, due, atol):
            _, digits, last = Decimal(str(float(given))).normalize().as_tuple()
            if not (isinstance(last, int) and last < 0 and len(digits) >= 2):
                return False
            if abs(given - due) > 0.5 * 10.0**last + 1e-15:
                return False
    return True


def describe(value: Any) -> str:
    """A few words for a value; a small one is written out."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > 8:
            return f"an array of shape {value.shape}"
        value = (value.round(4) if value.dtype.kind == "f" else value).tolist()
    if isinstance(value, float):
        return f"{value:.6g}"
    text = repr(value)
    brief = len(text) <= 80 and "\n" not in text and not text.startswith("<")
    return text if brief else f"a {type(value).__name__}"


def difference(
    answer: Any, expected: Any, atol: float, by_code: bool = False
) -> str | None:
    """What is wrong with the answer, or None. Tuples are compared part by part."""
    if answer is None:
        return habits.NO_RETURN
    if answer is ...:
        return "There is still a `...` to replace."
    if isinstance(expected, tuple):
        return _difference_of_parts(answer, expected, atol, by_code)

    due = np.asarray(expected)
    if not due.ndim and habits.has_decimal_comma(answer):
        return habits.DECIMAL_COMMA
    try:
        given = np.asarray(answer)
    except ValueError:
        return f"Expected entries of one shape, not {describe(answer)}."
    words = due.dtype.kind == "U"
    if given.dtype.kind not in ("U" if words else "biuf"):
        if words:
            return f"Expected text, not {describe(answer)}."
        return f"Expected numbers, not {describe(answer)}."
    if given.shape != due.shape:
        return habits.explain_shape(given.shape, due.shape)
    wrong = f"Your result, {describe(given)}, is not the right one."
    if words:
        same = np.char.lower(np.char.strip(given)) == np.char.lower(due)
        return None if same.all() else wrong
    if np.allclose(given, due, rtol=1e-6, atol=atol, equal_nan=True):
        return None
    return "\n".join([wrong, *habits.in_numbers(given, due, by_code)])


def _difference_of_parts(
    answer: Any, expected: tuple[Any, ...], atol: float, by_code: bool
) -> str | None:
    if isinstance(answer, np.ndarray) and answer.ndim:
        answer = list(answer)
    if not isinstance(answer, tuple | list) or len(answer) != len(expected):
        return f"Expected {len(expected)} values in a tuple, not {describe(answer)}."
    for i, (part, due) in enumerate(zip(answer, expected, strict=True), start=1):
        if fault := difference(part, due, atol, by_code):
            return f"Result {i} of {len(expected)}. {fault}"
    return None
