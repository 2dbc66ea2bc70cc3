"""A problem's file, as docs/problems.md describes it, and its draws."""

import math
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from random import Random
from types import CodeType
from typing import Any

from classif_tp.errors import Refusal
from classif_tp.language import speaking
from classif_tp.language.typography import typeset
from classif_tp.pack.files import digest
from classif_tp.problems import figures, pencil
from classif_tp.setting import bank
from classif_tp.setting.bank import LANGUAGES, NUMBER, Table, blaming, check_keys

PUBLIC = Path(__file__).with_name("bank")
TOP = {
    "kind": str,
    "chapters": list,
    "minutes": NUMBER,
    "not_with": list,
    "title": str,
    "draw": str,
    "statement": str,
    "part": list,
}
PART = {
    "ask": str,
    "points": NUMBER,
    "answer": str,
    "tolerance": NUMBER,
    "solution": str,
    "wrong": list,
}
OPTIONAL = {"not_with", "draw", "statement", "points", "answer", "tolerance", "wrong"}
# A fingerprint of its numbers gives each draw to one use, so no two uses share any.
USES = ("drill", "quiz", "exam")
ATTEMPTS = 20_000
PRECISION = 0.01
EXPRESSION = re.compile(r"<<((?:(?!<<|\|\|).)*?)>>", re.DOTALL)


@dataclass(frozen=True)
class Part:
    """A question. With an `answer`, a machine can mark it."""

    ask: str
    points: float
    solution: str
    answer: float | None
    tolerance: float
    wrong: list[tuple[float, str]]


@dataclass(frozen=True)
class Text:
    """A draw in one language: Markdown, with formulas between dollars."""

    title: str
    statement: str
    parts: list[Part]
    figure: bytes | None
    alt: str


@dataclass(frozen=True)
class Problem:
    """A file of the bank."""

    path: Path
    kind: str
    chapters: list[int]
    minutes: float
    table: Table

    @property
    def name(self) -> str:
        """Its file's."""
        return self.path.stem

    @property
    def private(self) -> bool:
        """Whether it is the teacher's own."""
        return self.path.parent != PUBLIC

    @property
    def automatic(self) -> bool:
        """Whether its numbers are drawn, and each of its answers is a number."""
        return "draw" in self.table and all("answer" in p for p in self.table["part"])

    def clashes(self, other: "Problem") -> bool:
        """Whether one's statement gives away the other's answer."""
        pairs = [(self, other), (other, self)]
        return any(a.name in b.table.get("not_with", []) for a, b in pairs)

    def attempts(self, rng: Random) -> Iterator["Draw"]:
        """The draws that its `need`s let through, out of a fixed number of tries."""
        for _ in range(ATTEMPTS):
            names = pencil.NAMES | {"rng": rng}
            try:
                with blaming(self.path):
                    _run(self.table.get("draw", ""), names, "exec")
            except pencil.Rejected:
                continue
            yield Draw(self, names)

    def draws(
        self, use: str, count: int, rng: Random, taken: Set[str] = frozenset()
    ) -> list["Draw"]:
        """Up to `count` different draws, which no other use can ever get.

        None has a fingerprint that is `taken`.
        """
        if "draw" not in self.table:
            return [next(self.attempts(rng))]
        found: dict[str, Draw] = {}
        for draw in self.attempts(rng):
            numbers = draw.numbers()
            if USES[int(numbers, 16) % len(USES)] == use and numbers not in taken:
                found[numbers] = draw
            if len(found) == count:
                break
        if not found:
            raise Refusal(
                f"{self.path} cannot be used: its `draw` gives too few different "
                f"statements to keep any for the {use}. Widen its choices, ease its "
                "`need`s, or write fixed numbers with no `draw`."
            )
        return list(found.values())


@dataclass(frozen=True)
class Draw:
    """A problem, with the names that its `draw` has set."""

    problem: Problem
    names: Table

    def numbers(self) -> str:
        """A fingerprint of the values that a student is given, whatever the wording."""
        table = self.problem.table
        given = " ".join(
            [table.get("statement", ""), *(p["ask"] for p in table["part"])]
        )
        with blaming(self.problem.path):
            expressions = dict.fromkeys(EXPRESSION.findall(given))
            values = [pencil.tex(self._value(one)) for one in expressions]
        return digest([values, repr(self.names.get("figure"))])

    def text(self, language: str, painted: bool = True) -> Text:
        """Its statement, questions and solutions."""
        table, figure = self.problem.table, self.names.get("figure")
        with blaming(self.problem.path), speaking(language):
            if not isinstance(figure, figures.Plane | figures.Curve | None):
                raise ValueError("`figure` must be a Plane or a Curve")
            return Text(
                self._write(table["title"], language),
                self._write(table.get("statement", ""), language),
                [self._part(part, language) for part in table["part"]],
                figures.png(figure) if figure and painted else None,
                figure.describe() if figure else "",
            )

    def _part(self, part: Table, language: str) -> Part:
        ask, solution = (self._write(part[k], language) for k in ("ask", "solution"))
        points = part.get("points", 1)
        if "answer" not in part:
            return Part(ask, points, solution, None, 0, [])
        exact = self._number(part["answer"])
        answer = round(float(exact), 12)
        usual = 0 if isinstance(exact, Integral) else PRECISION * abs(answer)
        tolerance = part.get("tolerance", usual)
        wrong: list[tuple[float, str]] = []
        for expression, hint in part.get("wrong", []):
            value = round(float(self._number(expression)), 12)
            # With these numbers, a slip may give the right answer, or another slip's.
            taken = [answer, *(other for other, _ in wrong)]
            if all(abs(value - other) > 2 * tolerance for other in taken):
                wrong.append((value, self._write(hint, language)))
        return Part(ask, points, solution, answer, tolerance, wrong)

    def _value(self, expression: str) -> Any:
        return _run(expression.strip(), self.names, "eval")

    def _number(self, expression: str) -> Real:
        value = self._value(expression)
        if not isinstance(value, Real) or not math.isfinite(value):
            raise ValueError(f"`{expression}` gives {value!r}, which is not a number")
        return value

    def _write(self, text: str, language: str) -> str:
        def shown(match: re.Match[str]) -> str:
            return bank.fill(pencil.tex(self._value(match[1])), language, {})

        return typeset(bank.fill(EXPRESSION.sub(shown, text), language, {}), language)


def load(private: Path | None = None) -> list[Problem]:
    """Every problem. A private file replaces the public one of the same name."""
    paths = bank.files(PUBLIC, bank.ON_PAPER)
    paths |= bank.files(private, bank.ON_PAPER) if private else {}
    return [read(path) for _, path in sorted(paths.items())]


def read(path: Path) -> Problem:
    """A problem whose keys are sound, and which can be drawn in every language."""
    table = bank.parse(path)
    with blaming(path):
        check_keys(table, TOP, "the top of the file", OPTIONAL)
        bank.check_place(table, bank.ON_PAPER)
        bank.check_python(table.get("draw", ""), "draw")
        if not table["part"]:
            raise ValueError("it needs a [[part]]")
        for number, part in enumerate(table["part"], 1):
            check_keys(part, PART, f"part {number}", OPTIONAL)
            for pair in part.get("wrong", []):
                if not isinstance(pair, list) or list(map(type, pair)) != [str, str]:
                    raise ValueError('each of `wrong` must read ["1 - p", "A hint"]')
        problem = Problem(
            path, table["kind"], table["chapters"], table["minutes"], table
        )
        if not (draw := next(problem.attempts(Random(0)), None)):
            raise ValueError(f"none of {ATTEMPTS} draws meets every `need`")
    for language in LANGUAGES:
        draw.text(language, painted=False)
    return problem


def _run(code: str, names: Table, mode: str) -> Any:
    try:
        return eval(_compiled(code, mode), names)
    except pencil.Rejected:
        raise
    except Exception as error:  # The teacher's own code, which may raise anything.
        where = "draw" if mode == "exec" else code
        raise ValueError(f"`{where}` raised {type(error).__name__}: {error}") from None


@cache
def _compiled(code: str, mode: str) -> CodeType:
    return compile(code, "the problem", mode)
