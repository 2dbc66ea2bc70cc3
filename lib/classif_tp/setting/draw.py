"""Choose the entries of a TP: 20 points and about three hours, on what was taught."""

import re
from collections.abc import Iterable
from math import isclose
from random import Random

from classif_tp.errors import Refusal
from classif_tp.setting.bank import KINDS, Entry

TOTAL, CODE_POINTS = 20, 8
MINUTES, LEEWAY = 180, 10
TRIES = 3000


def read_chapters(text: str) -> set[int]:
    """The chapters that a text such as "1-8" or "1-4, 7" names."""
    chapters: set[int] = set()
    for piece in re.split("[,;]", text):
        span = re.fullmatch(r"\s*(\d\d?)\s*(?:[-–:]\s*(\d\d?)\s*)?", piece)
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise Refusal(f"--chapters must read like 1-8 or 1-4,7, not {text!r}.")
        chapters.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return chapters


def choose(bank: list[Entry], chapters: set[int] | None, rng: Random) -> list[Entry]:
    """Of many random TPs that fit, the most private, then the most varied."""
    taught = [e for e in bank if chapters is None or chapters.issuperset(e.chapters)]
    tries = (_try(rng.sample(taught, len(taught))) for _ in range(TRIES))
    best = max(filter(_fits, tries), key=_merit, default=None)
    if best is None:
        held = ", ".join(f"{_points(_of(k, taught)):g} ({k})" for k in KINDS)
        raise Refusal(
            f"No TP of {TOTAL} points and about {MINUTES} minutes can be drawn from "
            f"these chapters. It takes some {CODE_POINTS} points of code, an analysis, "
            f"and written questions for the rest. The bank's points on them: {held}. "
            "Widen --chapters (1-4 is enough), or add questions with --bank."
        )
    return sorted(best, key=lambda e: (KINDS.index(e.kind), max(e.chapters), e.path))


def _try(shuffled: list[Entry]) -> list[Entry]:
    """The first analysis, then code up to its share, then written questions."""
    # Private entries come first, but not always: one may fit in no TP at all.
    head = shuffled[: len(shuffled) * 3 // 4]
    order = [e for e in head if e.private] + [e for e in shuffled if not e.private]
    chosen = _of("analysis", order)[:1]
    for kind, limit in [("code", _points(chosen) + CODE_POINTS), ("written", TOTAL)]:
        for entry in _of(kind, order):
            if _points(chosen) + entry.points <= limit + 1e-9:
                chosen.append(entry)
    return chosen


def _fits(entries: list[Entry]) -> bool:
    return (
        isclose(_points(entries), TOTAL)
        and abs(sum(entry.minutes for entry in entries) - MINUTES) <= LEEWAY
        and _points(_of("code", entries)) > CODE_POINTS - 2
        and all(_of(kind, entries) for kind in KINDS)
    )


def _merit(entries: list[Entry]) -> tuple[int, int]:
    topics = {(entry.kind, max(entry.chapters)) for entry in entries}
    return sum(entry.private for entry in entries), len(topics) - len(entries)


def _of(kind: str, entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.kind == kind]


def _points(entries: Iterable[Entry]) -> float:
    return sum(entry.points for entry in entries)
