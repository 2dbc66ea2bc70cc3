"""Where each submission stands: its notebook, its run and the teacher's marks."""

import re
from collections import defaultdict
from dataclasses import dataclass

from classif_tp.pack import marks, submissions
from classif_tp.pack.folder import Pack
from classif_tp.pack.marks import Mark
from classif_tp.pack.source import Question, Source
from classif_tp.pack.submissions import Submission, Version
from classif_tp.running import runs
from classif_tp.running.autograde import Result, plan
from classif_tp.running.rebuild import rebuild, section
from classif_tp.running.verdicts import Cells, Verdict, judge

STUDENT_NUMBER = "student-number"


@dataclass(frozen=True)
class Score:
    """One result on one question. `outdated` names what was given to another answer."""

    question: Question
    verdict: Verdict
    mark: Mark
    outdated: frozenset[str]

    @property
    def held_back(self) -> bool:
        """Whether the answer, or what it is worth, has changed under the mark."""
        too_high = (self.mark.points or 0) > self.question.points
        return too_high or "points" in self.outdated

    @property
    def unconfirmed(self) -> bool:
        """Whether the mark or the comment waits for the teacher to look again."""
        return self.held_back or bool(self.outdated)

    @property
    def points(self) -> float | None:
        """The teacher's mark if there is one, or else the test's."""
        if self.held_back:
            return None
        return self.verdict.points if self.mark.points is None else self.mark.points

    @property
    def hint(self) -> str:
        """For the student: why the test gave zero, if that is the mark that counts."""
        stands = self.mark.points is None and self.verdict.points is not None
        return self.verdict.hint if stands else ""

    @property
    def comment(self) -> str:
        """For the student: the teacher's comment, if it is about this answer."""
        return "" if "comment" in self.outdated else self.mark.comment


class Paper:
    """A submission with its scores, and the doubts that the teacher should settle."""

    def __init__(
        self, pack: Pack, submission: Submission, given: dict[str, Mark]
    ) -> None:
        source, version = pack.source, submission.current
        self.submission, self.doubts = submission, list(version.doubts)
        self.cells = self._with_results(pack)
        verdicts = judge(source, version, self.cells)
        self.scores = {}
        for name, question in source.questions.items():
            mark = given.get(name, Mark())
            outdated = frozenset(
                change.field
                for change in map(mark.last, ("points", "comment"))
                if change and change.value not in (None, "")
                if not same_answer(source, question, submission, change.version)
            )
            verdict = verdicts.get(name, Verdict())
            self.scores[name] = Score(question, verdict, mark, outdated)
        self._note_doubts()

    def _with_results(self, pack: Pack) -> Cells:
        if self.submission.current.cells is None:
            return []
        blocks = rebuild(pack.source, self.submission.current.cells)
        results = runs.load(pack, self.submission.key, plan(pack, blocks))
        if results is None:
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
            if score.verdict.doubt and score.points is None:
                causes[score.verdict.doubt].append(name)
        self.doubts += [f"{', '.join(names)}: {why}" for why, names in causes.items()]
        if lost := [block.slot for block, _ in self.cells if block.role == "missing"]:
            self.doubts.append(f"No answer cell was found for {', '.join(lost)}.")
        if changed := [name for name, s in self.scores.items() if s.unconfirmed]:
            self.doubts.append(f"Changed since it was marked: {', '.join(changed)}.")

    def answer(self, question: Question) -> Cells:
        """The cells to read in order to mark a question."""
        blocks = [block for block, _ in self.cells]
        return [self.cells[at] for at in section(blocks, question)] if blocks else []

    @property
    def grade(self) -> float | None:
        """The total, once every question has a mark."""
        return _total(list(self.scores.values()))

    @property
    def so_far(self) -> float:
        """The total of the questions that have a mark."""
        return sum(score.points or 0 for score in self.scores.values())

    @property
    def auto_points(self) -> float | None:
        """The total of the tested questions, once each has a mark."""
        return _total([s for s in self.scores.values() if s.question.automatic])

    @property
    def status(self) -> str:
        """Marking every question settles any doubt."""
        if self.grade is not None or not self.doubts:
            return "graded"
        return "unreadable" if self.submission.current.cells is None else "needs review"


def load_papers(pack: Pack, key: str | None = None) -> list[Paper]:
    """A paper for each submission that is not withdrawn, or for the one named."""
    with pack.transaction() as db:
        counting = [one for one in submissions.load(db, key) if one.counting]
        given = [marks.load(db, one.key) for one in counting]
    return [Paper(pack, *pair) for pair in zip(counting, given, strict=True)]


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
