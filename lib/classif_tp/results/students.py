"""The lines of grades.csv: each student of the worksheet, with their paper."""

from dataclasses import dataclass

from classif_tp.moodle.roster import Roster
from classif_tp.moodle.worksheet import Row
from classif_tp.results.papers import Paper


@dataclass(frozen=True)
class Student:
    """One who is absent has no paper, and one who is not in the worksheet no row.

    A `doubt` about whose paper it is leaves no paper either.
    """

    participant: str
    name: str
    paper: Paper | None
    row: Row | None
    doubt: str

    @property
    def status(self) -> str:
        """The status of grades.csv."""
        if self.paper:
            return self.paper.status
        return "needs review" if self.doubt else "absent"

    @property
    def grade(self) -> float | None:
        """The paper's total, once it has one."""
        return self.paper.grade if self.paper else None


def students_of(roster: Roster, papers: list[Paper]) -> list[Student]:
    """A student for each seat. No two have the same `participant`."""
    by_key = {paper.submission.key: paper for paper in papers}
    students: dict[str, Student] = {}
    for seat in roster.seats:
        one, row = seat.submission, seat.row
        paper = by_key[one.key] if one and not seat.doubt else None
        name = (row and row.get("name")) or (one.title if one else "")
        participant = row.participant if row else one.participant if one else ""
        if one and not row and (seat.doubt or participant in students):
            participant = f"paper {one.key}"
        students[participant] = Student(participant, name, paper, row, seat.doubt)
    return list(students.values())
