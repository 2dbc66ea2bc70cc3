"""Three kinds of question: a value, a function, and anything with a property."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from classif.practice import habits
from classif.practice.comparison import describe, difference, is_rounding, plain

Status = Literal["right", "not attempted", "wrong"]
ROUNDED = "It is right to the digits given."


class Question(ABC):
    """`mistakes` holds plausible wrong answers, which the tests see rejected."""

    mistakes: Mapping[str, Any] | Sequence[Any]

    @abstractmethod
    def _fault(self, answer: Any) -> str | None:
        """A hint, or None if the answer is right."""

    def _remark(self, answer: Any) -> str:
        """What is left to say of a right answer."""
        return ""

    def judge(self, answer: Any) -> tuple[Status, str]:
        """The answer's status, and a hint if it is wrong."""
        if _is_blank(answer):
            return "not attempted", ""
        try:
            with np.errstate(all="ignore"):
                answer = plain(answer)
                fault = self._fault(answer)
        except Exception as error:
            fault = habits.explain_error(error, answer)
        if fault is None:
            return "right", self._remark(answer)
        habits_left = [hint for hint in habits.in_code(answer) if hint not in fault]
        return "wrong", "\n".join([fault, *habits_left])


@dataclass
class Value(Question):
    """A number, a word, an array or a tuple of them. No hint shows what is expected.

    `mistakes` maps a hint to the wrong value that earns it, and `hint` is for any
    other. Numbers may be off by `atol`, plus one part in a million, or rounded to
    two significant digits or more.
    """

    expected: Any
    mistakes: Mapping[str, Any]
    hint: str = ""
    atol: float = 1e-9

    def _fault(self, answer: Any) -> str | None:
        fault = difference(answer, self.expected, self.atol)
        if fault is None or is_rounding(answer, self.expected, self.atol):
            return None
        return self._known(answer) or f"{fault}\n{self.hint}".strip()

    def _known(self, answer: Any) -> str | None:
        for hint, mistake in self.mistakes.items():
            if is_rounding(answer, mistake, self.atol):
                return hint
        return None

    def _remark(self, answer: Any) -> str:
        if difference(answer, self.expected, self.atol) is None:
            return ""
        if self._known(answer):
            return f"{ROUNDED} So is a common mistake: give more digits to be sure."
        return ROUNDED


@dataclass
class Function(Question):
    """A function that agrees with `reference` on each tuple of arguments in `cases`.

    `mistakes` maps a hint to a wrong function. An answer earns that hint if it agrees
    with that function on every case, and `hint` if it is wrong in another way. The
    functions in `also` are right too. `loops=False` refuses a loop.
    """

    reference: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    mistakes: Mapping[str, Callable[..., Any]]
    hint: str = ""
    atol: float = 1e-9
    also: Sequence[Callable[..., Any]] = ()
    loops: bool = True

    def _fault(self, answer: Any) -> str | None:
        if not callable(answer):
            return "Give `check` the function itself, without calling it."
        for case in self.cases:
            arguments = deepcopy(case)
            result = plain(answer(*arguments))
            expected = self.reference(*deepcopy(case))
            if not all(map(_unchanged, case, arguments)):
                return habits.CHANGED_ARGUMENT
            if fault := difference(result, expected, self.atol, by_code=True):
                if any(self._agree(answer, other) for other in self.also):
                    break
                call = f"Called with ({', '.join(map(describe, case))}):"
                advice = self.hint
                if is_rounding(result, expected, self.atol):
                    fault, advice = ROUNDED, "Return it without rounding."
                return self._known(answer) or f"{call}\n{fault}\n{advice}".strip()
        if not self.loops and habits.has_loop(answer):
            return "The results are right. Now get them without a loop, as asked."
        return None

    def _known(self, answer: Callable[..., Any]) -> str | None:
        for hint, mistake in self.mistakes.items():
            if self._agree(answer, mistake):
                return hint
        return None

    def _results(self, function: Callable[..., Any]) -> Iterator[Any]:
        return (plain(function(*deepcopy(case))) for case in self.cases)

    def _agree(self, answer: Callable[..., Any], other: Callable[..., Any]) -> bool:
        pairs = zip(self._results(answer), self._results(other), strict=True)
        return not any(difference(*pair, self.atol) for pair in pairs)


@dataclass
class Property(Question):
    """A question with many right answers, such as a counterexample.

    `fault(answer)` returns a hint, or None if the answer is right.
    """

    fault: Callable[[Any], str | None]
    mistakes: Sequence[Any]

    def _fault(self, answer: Any) -> str | None:
        return self.fault(answer)


def _is_blank(answer: Any) -> bool:
    """Whether this is `...`, or a function or class that only returns `...`."""
    if inspect.isclass(answer):
        methods = list(filter(inspect.isfunction, vars(answer).values()))
        return bool(methods) and all(map(_is_blank, methods))
    if inspect.isfunction(answer):
        steps = [s for s in habits.instructions(answer) if s.opname != "RESUME"]
        return len(steps) <= 2 and steps[0].argval is ...
    return answer is ...


def _unchanged(before: Any, after: Any) -> bool:
    if hasattr(before, "equals"):
        return before.equals(after)
    if not isinstance(before, np.ndarray):
        return True
    return before.shape == after.shape and before.tobytes() == after.tobytes()
