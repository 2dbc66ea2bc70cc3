"""No grade moves unannounced: each paper is compared with how it was last reported.

A report keeps, with each mark, the facts that it rests on. The facts that differ from
the last report's are the reasons for a move.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from classif_tp.pack import submissions
from classif_tp.pack.files import digest
from classif_tp.pack.folder import Pack
from classif_tp.pages.render import number
from classif_tp.results.papers import Paper, read_papers
from classif_tp.results.scores import Score

GRADE, ADJUSTMENT = "the grade", "the adjustment"  # No question's id has a space.
# For each question and for those two: `points`, `out_of`, `last` known, and `facts`.
State = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Move:
    """What moved on one paper, a line for each mark. No `time` if not logged yet."""

    key: str
    whose: str
    lines: list[str]
    time: str = ""

    def __str__(self) -> str:
        return f"{self.whose}: {'; '.join(self.lines)}."


def log(pack: Pack) -> tuple[list[Move], list[Paper]]:
    """Bring the reports up to date; gives the moves that this finds, and the papers."""
    moves = []
    with pack.transaction(write=True) as db:
        papers = {paper.submission.key: paper for paper in read_papers(pack, db)}
        for key, *_ in submissions.labels(db):
            old = _reported(db, key, papers.get(key))
            if (new := _state(pack, papers.get(key), old)) == old:
                continue
            lines = _lines(old, new)
            db.execute(
                "INSERT INTO reports (paper, state, lines, told) VALUES (?, ?, ?, ?)",
                [key, json.dumps(new), json.dumps(lines), not lines],
            )
            moves += [Move(key, _whose(db, key), lines)] if lines else []
    return moves, list(papers.values())


@contextmanager
def watching(pack: Pack) -> Iterator[list[Move]]:
    """Gives a list that, once the block ends, holds what moved within it."""
    log(pack)
    moves: list[Move] = []
    yield moves
    moves += log(pack)[0]


@contextmanager
def telling(pack: Pack) -> Iterator[list[Move]]:
    """The moves that no command has printed. They are told once the block ends."""
    with pack.transaction() as db:
        query = "SELECT id, paper, lines, time FROM reports WHERE NOT told ORDER BY id"
        rows = db.execute(query).fetchall()
        moves = [Move(k, _whose(db, k), json.loads(s), t) for _id, k, s, t in rows]
    yield moves
    if rows:
        with pack.transaction(write=True) as db:
            db.execute("UPDATE reports SET told = 1 WHERE id <= ?", [rows[-1][0]])


def history(pack: Pack, paper: Paper) -> list[Move]:
    """All of a paper's moves, oldest first, down to its present marks."""
    key, whose = paper.submission.key, str(paper.submission)
    with pack.transaction() as db:
        query = "SELECT lines, time FROM reports WHERE paper = ? ORDER BY id"
        logged = [(json.loads(text), time) for text, time in db.execute(query, [key])]
        old = _reported(db, key, paper)
    logged.append((_lines(old, _state(pack, paper, old)), ""))
    return [Move(key, whose, lines, time) for lines, time in logged if lines]


def _whose(db: Connection, key: str) -> str:
    return str(submissions.load(db, key)[0])


def _reported(db: Connection, key: str, paper: Paper | None) -> State:
    """A mark that came to wait before any report had it was shown as it was given."""
    query = "SELECT state FROM reports WHERE paper = ? ORDER BY id DESC"
    state: State = json.loads((db.execute(query, [key]).fetchone() or ["{}"])[0])
    for name, score in paper.scores.items() if paper else ():
        if not paper or not score.held_back or state.get(name, {}).get("last"):
            continue
        change = next(c for c in score.mark.standing if c.field != "comment")
        given = [score.given, (change.wording or score.wording).points]
        facts = _facts(paper, score) | {"waits": [False, ""]}
        state[name] = {
            "points": given[0],
            "out_of": given[1],
            "last": given,
            "facts": facts,
        }
    return state


def _state(pack: Pack, paper: Paper | None, old: State) -> State:
    """A test that has yet to be run again says nothing, so its last report stands."""
    if paper is None:
        gone = {"points": None, "facts": {"counts": [False, "the paper was withdrawn"]}}
        return old | {GRADE: old[GRADE] | gone} if GRADE in old else old
    state: State = {}

    def note(name: str, points: float | None, out_of: float, facts: Any) -> None:
        last = old.get(name, {}).get("last")
        last = last if points is None else [points, out_of]
        state[name] = {"points": points, "out_of": out_of, "last": last, "facts": facts}

    pending = False
    for name, score in paper.scores.items():
        if not (paper.unrun and score.question.automatic and score.given is None):
            note(name, score.points, score.question.points, _facts(paper, score))
            continue
        pending = True
        if name in old:
            state[name] = old[name]
    reason = paper.adjustment.reason or "you removed it"
    note(ADJUSTMENT, paper.adjustment.points, 0, {"reason": [reason, reason]})
    if not pending:
        counts = {"counts": [True, "the paper counts again"]}
        note(GRADE, paper.grade, pack.source.total, counts)
    elif GRADE in old:
        state[GRADE] = old[GRADE]
    return state


def _facts(paper: Paper, score: Score) -> dict[str, list[Any]]:
    """Each fact, with what to say if it is not as in the last report."""
    version, wording = paper.submission.counting, score.wording
    changes = [change for change in score.mark.changes if change.field != "comment"]
    by_you = (changes[-1].cause if changes else "") or "you changed the mark"
    ticked = [[i.key, i.points] for i in score.items if i.key in score.mark.ticks]
    facts: dict[str, list[Any]] = {
        "version": [version, f"version {version} counts now"],
        "mark": [len(changes), by_you],
        "maximum": [wording.points, f"it is now out of {wording.points:g}"],
        "test": [wording.test, "its test changed"],
        "limit": [paper.limit, f"the time limit is now {paper.limit} s"],
        "items": [digest(ticked), "an item's points changed"],
        "waits": [
            score.held_back and score.waiting,
            score.waiting if score.held_back else "it is again what you marked",
        ],
    }
    if score.given is not None:
        facts["test"][1] = facts["limit"][1] = ""
    if score.held_back:
        facts["maximum"][1] = facts["items"][1] = ""
    return facts


def _lines(old: State, new: State) -> list[str]:
    """A first mark is no move, unless the paper had a grade without it."""
    graded = bool(old.get(GRADE, {}).get("last"))
    lines = []
    for name in dict.fromkeys([GRADE, *new, *old] if old else ()):
        before, after = old.get(name), new.get(name)
        if _shown(name, before) == _shown(name, after):
            continue
        if not ((before and before["last"]) or (graded and name != GRADE)):
            continue
        was = _shown(name, before)
        if before and before["points"] is None and before["last"]:
            was += f" (earlier {'/'.join(map(number, before['last']))})"
        why = _why(name, before, after)
        line = f"{name} from {was} to {_shown(name, after)}"
        lines.append(f"{line} ({why})" if why else line)
    return lines


def _shown(name: str, entry: dict[str, Any] | None) -> str:
    if entry is None or entry["points"] is None:
        return "none"
    if name == ADJUSTMENT:
        return number(entry["points"])
    return f"{number(entry['points'])}/{number(entry['out_of'])}"


def _why(name: str, old: dict[str, Any] | None, new: dict[str, Any] | None) -> str:
    if old is None or new is None:
        return "the question is new" if new else "the question was removed"
    said = {
        fact: words
        for fact, (value, words) in new["facts"].items()
        if words and (name == ADJUSTMENT or value != old["facts"].get(fact, [None])[0])
    }
    if "mark" in said:  # The teacher's own act accounts for these.
        said.pop("items", None)
        if not new["facts"]["waits"][0]:
            said.pop("waits", None)
    if said or name == GRADE:
        return ", ".join(said.values())
    return "the notebook was run again"
