"""Choose an exam's exercises, and write its editable source."""

import json
from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import Any

from classif_tp.errors import Refusal
from classif_tp.language import _, speaking
from classif_tp.problems.problem import Draw, Problem
from classif_tp.setting.bank import Table

TOTAL = 20
STEP = 0.25
# The order of the paper, and the share of its time that each kind may fill at first.
SHARES = {"course": 0.19, "problem": 1, "proof": 0.3}
# The rest of the time is for reading the paper, and checking the answers.
WORKING = 0.9
# This many minutes may stay unfilled, since few problems are shorter.
GAP = 8
HEADER = """\
# Edit anything here, then run `tp exam` on this folder to write the pages again.
# Texts are Markdown, with formulas between dollars. The points are in the parts.
"""


def choose(
    problems: list[Problem], minutes: int, used: set[str], rng: Random
) -> list[Problem]:
    """Course questions, a proof and problems that fill the time, over all chapters.

    The teacher's own come first. One that is `used` comes last, and only if it can have
    other numbers.
    """
    left = [p for p in problems if p.name not in used or "draw" in p.table]
    rng.shuffle(left)
    chosen: list[Problem] = []
    working = WORKING * minutes

    def fill(candidates: list[Problem], time: float, count: float = TOTAL) -> None:
        end = min(working, _minutes(chosen) + time)
        while count and (fit := [p for p in candidates if fits(p, end)]):
            seen = Counter(max(problem.chapters) for problem in chosen)
            chosen.append(min(fit, key=lambda p: seen[max(p.chapters)]))
            count -= 1

    def fits(problem: Problem, end: float) -> bool:
        new = not any(problem is one or problem.clashes(one) for one in chosen)
        return new and _minutes([*chosen, problem]) <= end

    fresh = [problem for problem in left if problem.name not in used]
    fill([problem for problem in fresh if problem.private], minutes)
    for kind in ("proof", "course", "problem"):
        own = [problem for problem in chosen if problem.kind == kind]
        count = TOTAL if kind != "proof" else 0 if own else 1
        time = SHARES[kind] * working - (_minutes(own) if kind != "problem" else 0)
        fill([problem for problem in fresh if problem.kind == kind], time, count)
    for candidates in (fresh, left):
        if _minutes(chosen) < working - GAP:
            fill(candidates, minutes)
    if _minutes(chosen) < working - GAP:
        raise Refusal(
            "The problems of these chapters make an exam of about "
            f"{_minutes(chosen) / WORKING:.0f} minutes, not {minutes}. Lower "
            "--minutes, widen --chapters, or add problems with --bank."
        )
    return sorted(chosen, key=_place)


def files(head: Table, draws: list[Draw], resit: bool = False) -> dict[str, bytes]:
    """The source and its figures, by name."""
    texts = [draw.text(head["language"]) for draw in draws]
    weights = [[part.points for part in text.parts] for text in texts]
    points = iter(share_points([draw.problem.minutes for draw in draws], weights))
    made = {}
    with speaking(head["language"]):
        rules = _(
            "A calculator is allowed, and no document. The exercises are independent. "
            "Justify each answer, unless you are only asked to state, describe or "
            "define. You may use a question's result in the later ones. Give numbers "
            "exactly, or to three significant digits. Logarithms are natural unless "
            "stated otherwise."
        )
        notation = _("Throughout, {formula}.").format(
            formula=r"$\eta(x) = \mathbb{P}(Y = 1 \mid X = x)$"
        )
        marking = _(
            "Any other correct argument earns the points. A right method with a slip "
            "in the arithmetic earns half of them, and a wrong value carried forward "
            "is not penalised again."
        )
        title = _("Resit examination") if resit else _("Examination")
        top = {"title": title, "date": ""} | head
        if top["course"] == "Supervised Classification":
            top["course"] = _("Supervised Classification")
        tables = [_keys(top | {"rules": f"{rules} {notation}", "marking": marking})]
        heading = _("Course questions")
    # Course questions that have no statement of their own make one exercise.
    short = [d.problem.name for d in draws if _is_short(d.problem)]
    for draw, text in zip(draws, texts, strict=True):
        name = draw.problem.name
        exercise: Table = {"title": text.title, "statement": text.statement}
        if text.figure:
            made[f"{name}.png"] = text.figure
            exercise |= {"figure": f"{name}.png", "alt": text.alt}
        exercise |= {"problems": [name], "numbers": draw.numbers()}
        if name in short[:1]:
            exercise = {"title": heading, "problems": short}
        if name not in short[1:]:
            tables.append(f"[[exercise]]\n{_keys(exercise)}")
        for part in text.parts:
            keys = {"points": next(points), "ask": part.ask, "solution": part.solution}
            tables.append(f"[[exercise.part]]\n{_keys(keys)}")
    return made | {"exam.toml": "\n".join([HEADER, *tables]).encode()}


def _is_short(problem: Problem) -> bool:
    return problem.kind == "course" and not problem.table.keys() & {"statement", "draw"}


def _place(problem: Problem) -> tuple[bool, int, int]:
    kind = list(SHARES).index(problem.kind)
    return not _is_short(problem), kind, max(problem.chapters)


def _minutes(problems: Iterable[Problem]) -> float:
    return sum(problem.minutes for problem in problems)


def share_points(minutes: list[float], weights: list[list[float]]) -> list[float]:
    """Quarter points: to each exercise by its minutes, then to its parts by weight."""
    counts = [len(parts) for parts in weights]
    if (steps := round(TOTAL / STEP)) < sum(counts):
        raise Refusal(f"{sum(counts)} questions are too many for {TOTAL} points.")
    return [
        STEP * share
        for own, parts in zip(_apportion(steps, minutes, counts), weights, strict=True)
        for share in _apportion(own, parts, [1] * len(parts))
    ]


def _apportion(steps: int, weights: list[float], least: list[int]) -> list[int]:
    given = list(least)
    for _step in range(steps - sum(least)):
        # Sainte-Laguë's rule, which favours neither large nor small weights.
        given[max(range(len(given)), key=lambda i: weights[i] / (given[i] + 0.5))] += 1
    return given


def _keys(table: Table) -> str:
    return "".join(f"{key} = {_value(value)}\n" for key, value in table.items())


def _value(value: Any) -> str:
    """TOML. Between three apostrophes, a formula needs no escaping."""
    text = value if isinstance(value, str) else ""
    if text and "'''" not in text:
        return f"'''\n{text}\n'''" if len(text) > 60 else f"'''{text}'''"
    return json.dumps(value, ensure_ascii=False)
