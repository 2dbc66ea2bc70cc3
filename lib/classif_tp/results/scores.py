"""One answer's mark, derived from its test and from what the teacher recorded."""

from dataclasses import dataclass
from functools import cached_property

from classif_tp.pack import rubric
from classif_tp.pack.marks import Mark
from classif_tp.pack.rubric import Item
from classif_tp.pack.source import Question
from classif_tp.pack.wording import Wording
from classif_tp.running.verdicts import Verdict


@dataclass(frozen=True)
class Score:
    """`replaced` names the fields of the mark that were given to another answer.

    `given` is the teacher's mark, even while it waits.
    """

    question: Question
    wording: Wording
    items: tuple[Item, ...]
    verdict: Verdict
    mark: Mark
    replaced: frozenset[str]
    given: float | None

    @cached_property
    def reworded(self) -> dict[str, list[str]]:
        """For each field that was given to another question, what has changed."""
        changes = {c.field: self.wording.changes(c.wording) for c in self.mark.standing}
        if (self.given or 0) > self.question.points and not changes.get("points"):
            changes["points"] = ["a mark is above its maximum"]
        return {field: words for field, words in changes.items() if words}

    @property
    def outdated(self) -> frozenset[str]:
        """The fields that wait."""
        return self.replaced.union(self.reworded)

    @property
    def held_back(self) -> bool:
        """Whether the answer or the question has changed under the mark."""
        return bool(self.outdated - {"comment"})

    @property
    def unconfirmed(self) -> bool:
        """Whether the mark or the comment waits for the teacher to look again."""
        return bool(self.outdated)

    @property
    def waiting(self) -> str:
        """Why it waits, if it does."""
        causes = [words for each in self.reworded.values() for words in each]
        causes += ["the answer changed"] * bool(self.replaced)
        return " and ".join(dict.fromkeys(causes))

    @property
    def points(self) -> float | None:
        """The teacher's mark if there is one, or else the test's."""
        if self.held_back:
            return None
        return self.verdict.points if self.given is None else self.given

    @property
    def hint(self) -> str:
        """For the student: why the test gave zero, if that is the mark that counts."""
        stands = self.given is None and self.verdict.points is not None
        return self.verdict.hint if stands else ""

    @property
    def comment(self) -> str:
        """For the student: the teacher's comment, if it is about this answer."""
        return "" if "comment" in self.outdated else self.mark.comment

    @property
    def itemised(self) -> list[tuple[Item, bool]]:
        """For the student: the items earned or lost, and the deductions made."""
        ticks = () if self.held_back else self.mark.ticks
        return [
            (item, item.key in ticks)
            for item in self.items
            if ticks and (item.points > 0 or (item.points and item.key in ticks))
        ]

    @property
    def correction(self) -> float:
        """What the mark has beyond its ticked items."""
        return round((self.points or 0) - rubric.worth(self.items, self.mark.ticks), 6)
