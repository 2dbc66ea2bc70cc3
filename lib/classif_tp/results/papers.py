"""Where each submission stands: its notebook, its run and the teacher's marks."""

import re
from collections import defaultdict
from sqlite3 import Connection

from classif_tp.pack import adjustments, exchanges, marks, rubric, submissions
from classif_tp.pack.folder import TIMEOUT, Pack, setting
from classif_tp.pack.marks import Mark
from classif_tp.pack.source import Question, Source
from classif_tp.pack.submissions import Submission, Version
from classif_tp.pack.wording import Wording
from classif_tp.results.scores import Score
from classif_tp.running import runs
from classif_tp.running.autograde import Result, plan
from classif_tp.running.identity import examined
from classif_tp.running.rebuild import Block, rebuild, section
from classif_tp.running.verdicts import Cells, Verdict, judge

STUDENT_NUMBER = "student-number"


class Paper:
    """A submission with its scores, and the doubts that the teacher should settle.

    `given` holds its marks, those of questions that have left the source too. `late`
    is how late Moodle says it is, and `unrun` that its tests have yet to be run.
    """

    def __init__(self, pack: Pack, db: Connection, submission: Submission) -> None:
        self._source = source = pack.source
        version = examined(pack, submission.current)
        self.submission, self.doubts = submission, list(version.doubts)
        self.given = marks.load(db, submission.key)
        self.adjustment = adjustments.load(db, submission.key)
        self.late = exchanges.late(db, submission.key)
        self.limit = setting(db, "timeout", TIMEOUT)
        self.unrun = False
        self.cells = self._with_results(pack)
        verdicts = judge(source, version, self.cells)
        self.scores = {
            name: self._score(db, pack.wording(name), verdicts.get(name, Verdict()))
            for name in source.questions
        }
        self._note_doubts()

    def _score(self, db: Connection, wording: Wording, verdict: Verdict) -> Score:
        question = self._source.questions[wording.question]
        mark = self.given.get(question.id, Mark())
        replaced = frozenset(
            change.field
            for change in mark.standing
            if not same_answer(self._source, question, self.submission, change.version)
        )
        items = then = rubric.load(db, wording)
        seen = (change.wording if (change := mark.last("ticks")) else None) or wording
        if mark.ticks and seen != wording:
            then = rubric.load(db, seen)
        given = rubric.total(then, mark.ticks, mark.points, seen.points)
        return Score(question, wording, items, verdict, mark, replaced, given)

    def _with_results(self, pack: Pack) -> Cells:
        if self.submission.current.cells is None:
            return []
        blocks = rebuild(pack.source, self.submission.current.cells)
        results = runs.load(pack, self.submission.key, plan(pack, blocks))
        if results is None:
            self.unrun = True
            self.doubts.append("Not run with the present tests: use `tp grade`.")
        elif any(result.passed is None for result in results):
            self.doubts.append("The notebook took too long to run to its end.")
        stream = iter(results or [])
        return [
            (block, next(stream, Result()) if block.kind == "code" else Result())
            for block in blocks
        ]

    def _note_doubts(self) -> None:
        causes = defaultdict(list)
        for name, score in self.scores.items():
            if score.verdict.doubt and (score.given is None or score.held_back):
                causes[score.verdict.doubt].append(name)
        lasting = [f"{', '.join(names)}: {why}" for why, names in causes.items()]
        self.doubts += lasting
        if lost := [block.slot for block, _ in self.cells if block.role == "missing"]:
            self.doubts.append(f"No answer cell was found for {', '.join(lost)}.")
        if changed := [name for name, s in self.scores.items() if s.unconfirmed]:
            lasting.append(f"Changed since it was marked: {', '.join(changed)}.")
            self.doubts.append(lasting[-1])
        self._lasting = lasting

    def answer(self, question: Question) -> Cells:
        """The cells to read in order to mark a question."""
        blocks = [block for block, _ in self.cells]
        return [self.cells[at] for at in section(blocks, question)] if blocks else []

    def earlier_answer(self, question: Question) -> tuple[int, list[Block]] | None:
        """The version that was marked, or else the one before, if it differs here."""
        one, standing = self.submission, self.scores[question.id].mark.standing
        before = [n for n in reversed(one.versions) if n < (one.counting or 0)][:1]
        for number in [change.version or 0 for change in standing] + before:
            cells = one.versions[number].cells if number else None
            if cells and not same_answer(self._source, question, one, number):
                blocks = rebuild(self._source, cells)
                near = [blocks[at] for at in section(blocks, question)]
                return number, [block for block in near if block.theirs]
        return None

    @property
    def grade(self) -> float | None:
        """The adjusted total, once every question has a mark: from 0 to the maximum."""
        if (total := _total(list(self.scores.values()))) is None:
            return None
        adjusted = min(total + self.adjustment.points, self._source.total)
        return round(max(0.0, adjusted), 6)

    @property
    def so_far(self) -> float:
        """The total of the questions that have a mark."""
        return sum(score.points or 0 for score in self.scores.values())

    @property
    def auto_points(self) -> float | None:
        """The total of the tested questions, once each has a mark."""
        return _total([s for s in self.scores.values() if s.question.automatic])

    @property
    def concerns(self) -> list[str]:
        """What to look at before it goes out. Marking answers most doubts."""
        read = self.grade is not None and bool(self.given)
        notes = list(self._lasting if read else self.doubts)
        if (latest := max(self.submission.versions)) != self.submission.counting:
            notes.append(f"Version {latest}, the last to come, does not count.")
        return notes

    @property
    def status(self) -> str:
        """Marking every question settles any doubt."""
        if self.grade is not None or not self.doubts:
            return "graded"
        return "unreadable" if self.submission.current.cells is None else "needs review"


def load_papers(pack: Pack, key: str | None = None) -> list[Paper]:
    """A paper for each submission that is not withdrawn, or for the one named."""
    with pack.transaction() as db:
        return read_papers(pack, db, key)


def read_papers(pack: Pack, db: Connection, key: str | None = None) -> list[Paper]:
    """The same, within a transaction."""
    return [Paper(pack, db, one) for one in submissions.load(db, key) if one.counting]


def same_answer(
    source: Source, question: Question, submission: Submission, seen: int | None
) -> bool:
    """Whether a marker who read version `seen` has read the answer that counts.

    A mark rests on the answer, on any file beside it, and for a test on all the code.
    """

    def work(version: Version) -> list[str]:
        blocks = rebuild(source, version.cells or [])
        near = section(blocks, question)
        return [
            block.source
            for at, block in enumerate(blocks)
            if block.theirs
            and (at in near or (question.automatic and block.kind == "code"))
        ]

    if seen == submission.counting:
        return True
    if seen is None or seen not in submission.versions:
        return False
    old, new = submission.versions[seen], submission.current
    known = {file.identity for file in old.files or []}
    return work(old) == work(new) and all(f.identity in known for f in new.extras)


def sharing_a_number(papers: list[Paper]) -> list[list[str]]:
    """The names of those who gave the same student number, and so had the same data."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for paper in papers:
        for block, _ in paper.cells:
            if block.role == "answer" and block.slot == STUDENT_NUMBER:
                words = re.findall(r"\w*\d\w*", re.sub("#.*", "", block.source))
                one = paper.submission
                groups[words[-1] if words else ""][one.key] = one.title
    return [list(group.values()) for group in groups.values() if len(group) > 1]


def _total(scores: list[Score]) -> float | None:
    points = [score.points for score in scores if score.points is not None]
    return round(sum(points), 6) if len(points) == len(scores) else None
