"""The chapters that are taught and the term's dates, as a teacher types them."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any

from sphinx.errors import ConfigError

EVENTS = ("tp", "exam", "none")
RANGE = re.compile(r"(\d{1,2})(?:-(\d{1,2}))?")


@dataclass(frozen=True)
class Day:
    """A line of the calendar."""

    date: date
    chapters: tuple[int, ...] = ()
    # The TP is due.
    tp: bool = False
    exam: bool = False
    note: str = ""


def words(typed: object) -> list[str]:
    """The items of "1 – 8, 11" or of a list, in lower case."""
    text = ",".join(map(str, typed)) if isinstance(typed, list) else str(typed)
    return re.findall(r"[^\s,;]+", re.sub(r"\s*[-–—]\s*", "-", text.lower()))


def numbers(items: list[str]) -> tuple[int, ...]:
    """The chapters of "1-8" and "11", in order; none if an item is something else."""
    found: set[int] = set()
    for item in items:
        match = RANGE.fullmatch(item)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else ()
        if not span:
            return ()
        found.update(span)
    return tuple(sorted(found))


def read_chapters(typed: object) -> tuple[int, ...] | None:
    if words(typed) in ([], ["all"]):
        return None
    if chapters := numbers(words(typed)):
        return chapters
    raise ConfigError(
        f'chapters must be numbers such as "1-8, 11", or "all", not {typed!r}.'
    )


def read_day(key: str, typed: object) -> Day:
    try:
        day = date(*map(int, re.findall(r"^(\d{4})-(\d\d?)-(\d\d?)$", key)[0]))
    except (IndexError, ValueError):
        raise ConfigError(
            f"The calendar has {key!r} for a date. Write the year, the month and the "
            "day, as in 2027-01-31, and keep every other setting above [calendar]."
        ) from None
    what, _, note = typed.partition(":") if isinstance(typed, str) else (typed, "", "")
    items = words(what)
    rest = [item for item in items if item not in EVENTS]
    if not items or (rest and not numbers(rest)):
        raise ConfigError(
            f'The calendar has {typed!r} on {key}. Write chapters, "TP", "exam" or '
            '"none", and any note after a colon, as in "3: Room B12".'
        )
    return Day(day, numbers(rest), "tp" in items, "exam" in items, note.strip())


def read_calendar(table: Any) -> tuple[Day, ...]:
    if not isinstance(table, dict):
        raise ConfigError(
            "The calendar is a line [calendar], then lines such as 2027-01-31 = 3."
        )
    days = (read_day(key, typed) for key, typed in table.items())
    return tuple(sorted(days, key=lambda day: day.date))
