"""Choose the entries of a TP: on what was taught, for the time allowed."""

import re
from collections.abc import Set
from itertools import zip_longest
from pathlib import Path
from random import Random

from classif_tp.errors import Refusal
from classif_tp.setting.bank import KINDS, Entry

MINUTES = 180
# The least share of its time that a TP fills.
FULL = 0.8
TRIES = 1000


def read_chapters(text: str) -> set[int]:
    """The chapters that a text such as "1-8" or "1-4, 7" names."""
    chapters: set[int] = set()
    for piece in re.split("[,;]", text):
        span = re.fullmatch(r"\s*(\d\d?)\s*(?:[-–:]\s*(\d\d?)\s*)?", piece)
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise Refusal(f"--chapters must read like 1-8 or 1-4,7, not {text!r}.")
        chapters.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return chapters


def choose(
    bank: list[Entry],
    chapters: set[int] | None,
    rng: Random,
    minutes: int = MINUTES,
    avoided: Set[Path] = frozenset(),
    table: bool = False,
) -> list[Entry]:
    """The best of many random TPs that fit. With `table`, its analysis reads one."""
    taught = [
        entry
        for entry in bank
        if chapters is None or chapters.issuperset(entry.chapters)
        if entry.needs_table == (table and entry.kind == "analysis")
    ]
    tries = (_try(_shuffled(taught, avoided, rng), minutes) for _ in range(TRIES))
    fitting = [
        one
        for one in tries
        if _minutes(one) >= FULL * minutes and _of("code", one)
        if _of("analysis", one) or not table
    ]
    if not fitting:
        held = ", ".join(f"{_minutes(_of(k, taught)):g} ({k})" for k in KINDS)
        raise Refusal(
            f"No TP of {FULL * minutes:.0f} to {minutes} minutes, with a function to "
            f"write{' and an analysis of your table' * table}, can be drawn from these "
            f"chapters. The bank's minutes on them: {held}. Widen --chapters (1-4 is "
            "enough), change --minutes, or add questions with --bank."
        )
    best = max(fitting, key=lambda one: _merit(one, avoided))
    return sorted(best, key=lambda e: (KINDS.index(e.kind), max(e.chapters), e.path))


def _shuffled(entries: list[Entry], avoided: Set[Path], rng: Random) -> list[Entry]:
    """New entries first, and among them the private ones."""
    # Some are left out, since one that always came first might fit in no TP.
    kept = [e for e in rng.sample(entries, len(entries)) if rng.random() < 0.75]
    if rng.random() < 0.25:
        kept = [entry for entry in kept if entry.kind != "analysis"]
    return sorted(kept, key=lambda entry: (entry.path in avoided, not entry.private))


def _try(entries: list[Entry], minutes: int) -> list[Entry]:
    """An analysis, then two functions for each written question, while they fit."""
    code = _of("code", entries)
    turns = zip_longest(code[::2], _of("written", entries), code[1::2])
    chosen: list[Entry] = []
    for entry in _of("analysis", entries)[:1] + [e for t in turns for e in t if e]:
        if _minutes(chosen) + entry.minutes <= minutes:
            chosen.append(entry)
    return chosen


def _merit(entries: list[Entry], avoided: Set[Path]) -> tuple[float, ...]:
    """Least repeated, then with most parts, most private, and most varied."""
    topics = {(entry.kind, max(entry.chapters)) for entry in entries}
    return (
        -_minutes([entry for entry in entries if entry.path in avoided]),
        len({entry.kind for entry in entries}),
        sum(entry.private for entry in entries),
        len(topics) - len(entries),
    )


def _of(kind: str, entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.kind == kind]


def _minutes(entries: list[Entry]) -> float:
    return sum(entry.minutes for entry in entries)
