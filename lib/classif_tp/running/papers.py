"""Where each student stands: their notebook, its run and the teacher's marks."""

import re
from collections import defaultdict
from dataclasses import dataclass

from classif_tp.pack import marks
from classif_tp.pack.folder import Pack
from classif_tp.pack.marks import Mark
from classif_tp.pack.source import Question
from classif_tp.pack.submission import Submission
from classif_tp.running import runs
from classif_tp.running.autograde import Result, plan
from classif_tp.running.rebuild import Block, rebuild

STUDENT_NUMBER = "student-number"


@dataclass(frozen=True)
class Score:
    """One student's result on one question; `automatic` is None if undecided."""

    question: Question
    automatic: float | None
    hint: str
    mark: Mark

    @property
    def unconfirmed(self) -> bool:
        """Whether the answer, or what it is worth, has changed under the mark."""
        return self.mark.outdated or (self.mark.points or 0) > self.question.points

    @property
    def points(self) -> float | None:
        """The teacher's mark if there is one, or else the test's."""
        if self.unconfirmed:
            return None
        return self.automatic if self.mark.points is None else self.mark.points


class Paper:
    """A submission with its scores, and the doubts that the teacher should settle."""

    def __init__(
        self, pack: Pack, submission: Submission, given: dict[tuple[str, str], Mark]
    ) -> None:
        self.submission, self.doubts = submission, list(submission.doubts)
        self.cells: list[tuple[Block, Result]] = []
        if submission.cells is not None:
            blocks = rebuild(pack.source, submission.cells)
            results = runs.load(pack, submission.key, plan(pack, blocks))
            if results is None:
                self.doubts.append("Not run with the present tests: use `tp grade`.")
            elif any(result.passed is None for result in results):
                self.doubts.append("The notebook took too long to run to its end.")
            stream = iter(results or [])
            self.cells = [
                (block, next(stream, Result()) if block.kind == "code" else Result())
                for block in blocks
            ]
        verdicts = self._judge(pack.source.questions)
        self.scores = {
            name: Score(
                question,
                *verdicts.get(name, (None, "")),
                given.get((submission.key, name), Mark()),
            )
            for name, question in pack.source.questions.items()
        }
        if changed := [name for name, s in self.scores.items() if s.unconfirmed]:
            self.doubts.append(f"Changed since it was marked: {', '.join(changed)}.")

    def _judge(
        self, questions: dict[str, Question]
    ) -> dict[str, tuple[float | None, str]]:
        """A failed test is a zero only if nothing before it casts doubt on the run."""
        verdicts: dict[str, tuple[float | None, str]] = {}
        trusted = not self.submission.doubts
        for block, result in self.cells:
            if block.role == "missing":
                trusted = trusted and block.kind != "code"
            elif result.error == "ModuleNotFoundError":
                trusted = False
                self.doubts.append("It imports a module that is not installed here.")
            elif block.role == "given" and result.error:
                trusted = False
                self.doubts.append(f"One of the TP's own cells failed. {result.hint}")
            if block.role == "test" and result.passed:
                verdicts[block.slot] = questions[block.slot].points, ""
            elif block.role == "test" and result.error:
                verdicts[block.slot] = 0.0 if trusted else None, result.hint
        if lost := [block.slot for block, _ in self.cells if block.role == "missing"]:
            self.doubts.append(f"No answer cell was found for {', '.join(lost)}.")
        self.doubts = list(dict.fromkeys(self.doubts))
        return verdicts

    @property
    def grade(self) -> float | None:
        """The total, once every question has a mark."""
        return _total(list(self.scores.values()))

    @property
    def auto_points(self) -> float | None:
        """The total of the tested questions, once each has a mark."""
        return _total([s for s in self.scores.values() if s.question.automatic])

    @property
    def status(self) -> str:
        """Marking every question settles any doubt."""
        if self.grade is not None or not self.doubts:
            return "graded"
        return "unreadable" if self.submission.cells is None else "needs review"


def load_papers(pack: Pack) -> list[Paper]:
    """A paper for each submission of the pack."""
    given = marks.load(pack)
    return [Paper(pack, one, given) for one in Submission.load_all(pack)]


def sharing_a_number(papers: list[Paper]) -> list[list[str]]:
    """The names of those who gave the same student number, and so had the same data."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for paper in papers:
        for block, _ in paper.cells:
            if block.role == "answer" and block.slot == STUDENT_NUMBER:
                words = re.findall(r"\w*\d\w*", re.sub("#.*", "", block.source))
                one = paper.submission
                groups[words[-1] if words else ""][one.participant] = one.name
    return [list(group.values()) for group in groups.values() if len(group) > 1]


def _total(scores: list[Score]) -> float | None:
    points = [score.points for score in scores if score.points is not None]
    return round(sum(points), 6) if len(points) == len(scores) else None
