"""The words and the dates of a worksheet's row, in English or in French."""

import re
from datetime import datetime
from typing import Literal

from babel.dates import get_month_names

from classif_tp.moodle.labels import loosely

State = Literal["submitted", "draft", "reopened", "none", "unknown"]
STATES: dict[State, tuple[str, ...]] = {
    "submitted": ("Submitted for grading", "Remis pour évaluation"),
    "draft": ("Draft", "Brouillon"),
    "reopened": ("Reopened", "Rouvert"),
    "none": ("No submission", "Pas de travail remis", "Non remis"),
}
MONTHS = {
    loosely(name): number
    for language in ("en", "fr")
    for width in ("wide", "abbreviated")
    for number, name in get_month_names(width, locale=language).items()
}
CLOCK = re.compile(r"(\d\d?)[:h](\d\d)(?::\d\d)?\s*([ap]m)?", re.IGNORECASE)


def state(status: str) -> State:
    """Where the submission stands, which is the first part of the status."""
    for name, words in STATES.items():
        if loosely(status).startswith(tuple(map(loosely, words))):
            return name
    return "unknown"


def lateness(status: str) -> str:
    """As in "2 hours 5 mins". One who is only overdue has handed in nothing."""
    for part in re.split(r"\s+[-–]\s+", status):
        if found := re.fullmatch(r"(\d.*) late|en retard de\W*(\d.*)", part, re.I):
            return " ".join((found[1] or found[2]).split())
    return ""


def date(text: str) -> datetime | None:
    """None for "-", and for 01/02/2027, which a spreadsheet writes in either order."""
    if not (clock := CLOCK.search(text)):
        return None
    day = text[: clock.start()]
    hour, half = int(clock[1]), (clock[3] or "").lower()
    hour = hour % 12 + 12 * (half == "pm") if half else hour
    months = [MONTHS[word] for word in map(loosely, day.split()) if word in MONTHS]
    try:
        match [int(figures) for figures in re.findall(r"\d+", day)]:
            case [number, year] if months and year > 999:
                return datetime(year, months[-1], number, hour, int(clock[2]))
            case [year, month, number] if year > 999:
                return datetime(year, month, number, hour, int(clock[2]))
    except (ValueError, OverflowError):
        pass
    return None
