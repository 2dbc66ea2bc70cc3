"""The items of a written question: the source's, and those set while marking."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from sqlite3 import Connection

from classif_tp.errors import Refusal
from classif_tp.language import N_
from classif_tp.pack.files import digest
from classif_tp.pack.wording import Wording

WHOLE = N_("Full marks")
MAX_TEXT = 1000
POINTS = r"\**(?P<points>[-+−]?\d+(?:[.,]\d+)?)(?:\s*(?:points?|pts?))?\**"
BULLET = r"\s*(?:[-*+]|\d+[.)])\s+"
LINES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\s*\|(?P<text>.+)\|\s*{POINTS}\s*\|\s*",
        rf"\s*\|\s*{POINTS}\s*\|(?P<text>.+)\|\s*",
        rf"{BULLET}{POINTS}\s*(?::|for |pour )(?P<text>.+)",
        rf"{BULLET}(?P<text>.+?)(?:\(|:\s){POINTS}\)?\.?\s*",
    )
]
CLAUSE = re.compile(rf"(?:[^:]*:)?\s*{POINTS} (?:for|pour) (?P<text>.+?)\.?\s*")


@dataclass(frozen=True)
class Item:
    """Something to tick; a deduction has negative points.

    The key of an item of the source changes with its line there.
    """

    key: str
    text: str
    points: float
    added: bool = False


def load(db: Connection, wording: Wording) -> tuple[Item, ...]:
    """A question's items as they now stand. A test has none."""
    if wording.test:
        return ()
    items = {item.key: item for item in written(wording)}
    for key, text, points in db.execute(
        "SELECT item, text, points FROM items WHERE question = ? ORDER BY id",
        [wording.question],
    ):
        if (added := key.startswith("added")) or key in items:
            items[key] = Item(key, text, points, added)
    return tuple(items.values())


@lru_cache(maxsize=256)
def written(wording: Wording) -> tuple[Item, ...]:
    """The items as the source has them; with none that earns points, one for all."""
    found = [one for one in map(_line, wording.scheme.splitlines()) if one]
    if not found:
        prose = " ".join(re.sub(r"(?m)^\s*#", "", wording.scheme).split())
        clauses = [CLAUSE.fullmatch(clause) for clause in prose.split(";")]
        found = [one for one in clauses if one] if all(clauses) else []
    pairs = [
        (text, float(one["points"].replace(",", ".").replace("−", "-")))
        for one in found
        if (text := one["text"].strip()).strip("*: ").casefold() not in ("", "total")
    ]
    if not any(points > 0 for _text, points in pairs):
        pairs.insert(0, (WHOLE, wording.points))
    return tuple(
        Item(digest([*pair, pairs[:at].count(pair)])[:8], *pair)
        for at, pair in enumerate(pairs)
    )


def prose(wording: Wording) -> str:
    """The model answer and the rubric, less the lines that are items."""
    listed = {line for line in wording.scheme.splitlines() if _line(line)}
    text = "\n".join(line for line in wording.rubric.splitlines() if line not in listed)
    # Of a table that is left with no row, a heading may be an instruction.
    empty = r"(?m)^\|(?:\s*(?:Rubric|Barème)\s*|(.*))\|.*\|\n\|[-:| ]+\|$(?!\n\|)"
    return re.sub(empty, r"\1", text)


def add(db: Connection, wording: Wording, text: str, points: float) -> Item:
    """A new item, or a deduction, for the whole class."""
    if wording.test:
        raise Refusal(f"{wording.question} is marked by its test, and has no items.")
    (count,) = db.execute("SELECT count(*) FROM items").fetchone()
    return put(db, wording, _checked(wording, f"added{count + 1}", text, points, True))


def change(
    db: Connection,
    wording: Wording,
    key: str,
    text: str | None = None,
    points: float | None = None,
) -> Item:
    """Give an item other words or points. Every paper that has it follows."""
    old = next((item for item in load(db, wording) if item.key == key), None)
    if old is None:
        raise Refusal(f"The rubric of {wording.question} no longer has that item.")
    text = old.text if text is None else text
    points = old.points if points is None else points
    return put(db, wording, _checked(wording, key, text, points, old.added))


def put(db: Connection, wording: Wording, item: Item) -> Item:
    """Log an item's words and points."""
    db.execute(
        "INSERT INTO items (question, item, text, points) VALUES (?, ?, ?, ?)",
        [wording.question, item.key, item.text, item.points],
    )
    return item


def worth(items: Iterable[Item], ticks: Collection[str]) -> float:
    """The sum of the ticked items."""
    return round(sum(item.points for item in items if item.key in ticks), 6)


def total(
    items: Iterable[Item], ticks: Collection[str], typed: float | None, most: float
) -> float | None:
    """The mark that ticks and typed points make together; None if there is neither."""
    if not ticks:
        return typed if typed is None else max(0.0, typed)
    return min(max(0.0, round(worth(items, ticks) + (typed or 0), 6)), most)


def beyond(items: Iterable[Item], ticks: Collection[str], mark: float) -> float | None:
    """The points to store so that, with these ticks, they make that mark."""
    return (round(mark - worth(items, ticks), 6) or None) if ticks else mark


def _line(line: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(line) for pattern in LINES)), None)


def _checked(wording: Wording, key: str, text: str, points: float, added: bool) -> Item:
    if not 0 < len(text := " ".join(text.split())) <= MAX_TEXT:
        raise Refusal(f"An item needs a text, of {MAX_TEXT:,} characters at most.")
    if not abs(points) <= (most := wording.points):
        raise Refusal(f"An item's points must be from -{most:g} to {most:g}.")
    return Item(key, text, round(points, 6), added)
