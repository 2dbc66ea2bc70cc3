"""How an answer differs from what is expected, said without showing the latter."""

from typing import Any

import numpy as np

from classif.practice import habits


def describe(value: Any) -> str:
    """A few words for a value; a small one is written out."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > 8:
            return f"an array of shape {value.shape}"
        value = (value.round(4) if value.dtype.kind == "f" else value).tolist()
    if isinstance(value, float):
        return f"{value:.6g}"
    text = repr(value)
    brief = len(text) <= 80 and not text.startswith("<")
    return text if brief else f"a {type(value).__name__}"


def difference(answer: Any, expected: Any, atol: float) -> str | None:
    """What is wrong with the answer, or None. Tuples are compared part by part."""
    if answer is None:
        return habits.NO_RETURN
    if answer is ...:
        return "There is still a `...` to replace."
    if isinstance(expected, tuple):
        return _difference_of_parts(answer, expected, atol)

    given, due = np.asarray(answer), np.asarray(expected)
    if given.dtype == object:
        given = np.asarray(given.tolist())
    words = due.dtype.kind == "U"
    if given.dtype.kind not in ("U" if words else "biuf"):
        return f"Expected {'text' if words else 'numbers'}, not {describe(answer)}."
    if given.shape != due.shape:
        return habits.explain_shape(given.shape, due.shape)
    wrong = f"Your result, {describe(given)}, is not the right one."
    if words:
        return None if (np.char.lower(given) == np.char.lower(due)).all() else wrong
    if np.allclose(given, due, rtol=1e-6, atol=atol, equal_nan=True):
        return None
    return "\n".join([wrong, *habits.in_numbers(given, due)])


def _difference_of_parts(
    answer: Any, expected: tuple[Any, ...], atol: float
) -> str | None:
    if isinstance(answer, np.ndarray) and answer.ndim:
        answer = list(answer)
    if not isinstance(answer, tuple | list) or len(answer) != len(expected):
        return f"Expected {len(expected)} values in a tuple, not {describe(answer)}."
    for i, (part, due) in enumerate(zip(answer, expected, strict=True), start=1):
        if fault := difference(part, due, atol):
            return f"Result {i} of {len(expected)}. {fault}"
    return None
