"""Join the papers to the class list of Moodle's worksheet."""

import re
from dataclasses import dataclass

from classif_tp.errors import Refusal
from classif_tp.moodle.worksheet import Row
from classif_tp.running.papers import Paper


@dataclass(frozen=True)
class Student:
    """An absent student has no paper, and one who is not in the worksheet no row."""

    participant: str
    name: str
    paper: Paper | None
    row: Row | None

    @property
    def status(self) -> str:
        """The status of grades.csv."""
        return self.paper.status if self.paper else "absent"


def roster(papers: list[Paper], rows: list[Row]) -> list[Student]:
    """The worksheet's students in its order, then any paper that it does not list."""
    groups = {_team(row.get("group")) for row in rows} - {""}
    students = []
    for row in rows:
        paper = _paper_of(row, papers, groups)
        name = row.get("name") or (paper.submission.name if paper else "")
        students.append(Student(row.participant, name, paper, row))
    others = [p for p in papers if all(p is not one.paper for one in students)]
    if rows and len(others) == len(papers):
        raise Refusal(
            "No participant of the worksheet has a submission in the pack. Moodle "
            "numbers participants anew in each assignment: is it the right worksheet?"
        )
    return students + [
        Student(p.submission.participant, p.submission.name, p, None) for p in others
    ]


def _paper_of(row: Row, papers: list[Paper], groups: set[str]) -> Paper | None:
    """By participant number, except that a team's file is numbered by its group.

    The worksheet gives no group's number, and that number may well be some other
    student's, so a team is known by its name in the column "Group".
    """
    own = [p for p in papers if p.submission.participant == row.participant]
    if group := _team(row.get("group")):
        team = [p for p in papers if _team(p.submission.name) == group]
        if team:
            return next((p for p in team if p in own), team[0])
    return next((p for p in own if _team(p.submission.name) not in groups), None)


def _team(name: str) -> str:
    """A group's name without the characters that Moodle drops from a file's."""
    return re.sub(r"""[\s_&<>"`|':\\/]""", "", name)
