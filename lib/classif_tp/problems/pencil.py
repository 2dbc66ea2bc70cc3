"""The names that a problem's `draw` and its <<expressions>> may use."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from numbers import Real
from statistics import NormalDist
from typing import Any

from classif_tp.language.typography import SEPARATOR
from classif_tp.problems.figures import Curve, Plane


class Rejected(Exception):
    """These numbers make a poor problem."""


def need(condition: object) -> None:
    """Draw again unless the condition holds."""
    if not condition:
        raise Rejected


def tex(value: Any) -> str:
    """A value as a formula writes it. A tuple is a point, and a list an enumeration."""
    if isinstance(value, tuple):
        return f"({tex(list(value))})"
    if isinstance(value, list):
        return SEPARATOR.join(map(tex, value))
    if isinstance(value, Fraction) and value.denominator > 1:
        top, bottom = abs(value).as_integer_ratio()
        return "-" * (value < 0) + rf"\frac{{{top}}}{{{bottom}}}"
    if isinstance(value, Real):
        return digits(float(value))
    return str(value)


def digits(number: float) -> str:
    """In full if it ends within five decimals; else to four significant digits."""
    places = 5
    if abs(number - round(number, places)) > 1e-10:
        places = max(1, 3 - math.floor(math.log10(abs(number))))
    return f"{number:z.{places}f}".rstrip("0").rstrip(".")


def par(value: Any) -> str:
    """A factor, in brackets if it is negative."""
    return f"({tex(value)})" if value < 0 else tex(value)


def add(terms: Iterable[Any]) -> str:
    """A sum written out, as 2 - 3 + 1."""
    return " + ".join(map(tex, terms)).replace("+ -", "- ")


def linear(constant: Any, *slopes: Any) -> str:
    """An affine function of x, or of x₁, x₂, …, as 2 - x_1 + 3 x_2."""
    names = [f"x_{j + 1}" for j in range(len(slopes))] if slopes[1:] else ["x"]
    terms = [
        {1: "", -1: "-"}.get(slope, tex(slope)) + name
        for slope, name in zip(slopes, names, strict=True)
        if slope
    ]
    return add([constant, *terms] if constant or not terms else terms)


def table(*rows: Sequence[Any]) -> str:
    """A table whose first row is its header. Text stays text; the rest is a formula."""
    lines = [[c if isinstance(c, str) else f"${tex(c)}$" for c in row] for row in rows]
    lines.insert(1, [":-:"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def matrix(*rows: Sequence[Any]) -> str:
    """A matrix, from its rows."""
    body = r" \\ ".join(" & ".join(map(tex, row)) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def dot(u: Iterable[Any], v: Iterable[Any]) -> Any:
    """The inner product."""
    return sum(a * b for a, b in zip(u, v, strict=True))


WRITING = (tex, par, add, linear, table, matrix, Plane, Curve)
COUNTING = (
    dot,
    math.ceil,
    math.comb,
    math.prod,
    math.exp,
    math.log,
    math.log2,
    math.sqrt,
)
NAMES: dict[str, Any] = {one.__name__: one for one in (need, *WRITING, *COUNTING)} | {
    "F": Fraction,
    "Phi": NormalDist().cdf,
    "sigmoid": lambda t: 1 / (1 + math.exp(-t)),
}
