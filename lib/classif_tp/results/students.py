"""Each student of the worksheet, with their paper and what Moodle says of it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta
from sqlite3 import Connection

from classif_tp.moodle import evidence
from classif_tp.moodle.evidence import Finding
from classif_tp.moodle.labels import DEFAULT_GROUP
from classif_tp.moodle.roster import Roster
from classif_tp.moodle.worksheet import Row
from classif_tp.pack import exchanges, submissions
from classif_tp.pack.submissions import Submission
from classif_tp.pages.render import number
from classif_tp.results.papers import Paper


@dataclass
class Student:
    """One who is absent has no paper, and one who is not in the worksheet no row.

    A `doubt` about whose paper it is leaves no paper either. `untouched` says that
    Moodle has the right grade, in a row that must not be written.
    """

    participant: str
    name: str
    paper: Paper | None
    row: Row | None
    doubt: str
    findings: list[Finding] = field(default_factory=list)
    untouched: bool = False

    @property
    def held(self) -> bool:
        """Whether Moodle and the pack disagree, so that nothing is sent."""
        return any(finding.holds for finding in self.findings)

    @property
    def status(self) -> str:
        """The status of grades.csv."""
        if self.held or self.doubt:
            return "needs review"
        return self.paper.status if self.paper else "absent"

    @property
    def grade(self) -> float | None:
        """The paper's total, once it has one."""
        return self.paper.grade if self.paper else None

    @property
    def notes(self) -> list[str]:
        """Why the teacher should look at this student."""
        notes = [f"No mark was given: {self.doubt}"] if self.doubt else []
        notes += self.paper.concerns if self.paper else []
        notes += [finding.text for finding in self.findings]
        return notes + ["Not sent."] * (self.held and self.grade is not None)

    def __str__(self) -> str:
        named = self.name and self.name != self.participant
        return f"{self.name} ({self.participant})" if named else self.participant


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


def compare(
    db: Connection,
    roster: Roster,
    students: list[Student],
    total: float,
    overwrite: Collection[str] = (),
) -> None:
    """Give each student the worksheet's findings, and record what it shows."""
    for key, team in roster.teams.items():
        submissions.set_team(db, key, team)
    shift = evidence.clock_shift(db, roster.seats)
    withdrawn = [one for one in submissions.load(db) if not one.counting]
    for student in students:
        row, paper = student.row, student.paper
        if row and paper:
            _with_paper(db, student, row, paper, total, shift)
            if student.participant in overwrite and not row.locked:
                student.findings = [one for one in student.findings if not one.holds]
                student.untouched = False
        elif row and any(_was_for(db, one, row) for one in withdrawn):
            student.findings = _kept(row, "the paper is withdrawn")
        elif row:
            student.findings = [] if student.doubt else evidence.without_paper(row)
            student.findings += _kept(row, "the pack has no paper")
        elif not student.doubt:
            student.findings = [Finding("Not in the worksheet.")]


def _with_paper(
    db: Connection,
    student: Student,
    row: Row,
    paper: Paper,
    total: float,
    shift: timedelta,
) -> None:
    one = paper.submission
    student.findings = findings = evidence.about_paper(db, row, one, shift)
    paper.late = exchanges.late(db, one.key)
    if one.name in DEFAULT_GROUP or one.team in DEFAULT_GROUP:
        text = "In no team or in two: one paper counts for all of the default group."
        findings.append(Finding(text))
    typed = evidence.typed_in_moodle(db, row, one)
    if paper.grade is None:
        findings += _kept(row, "the paper is not fully marked")
        return
    grade = row.scaled(paper.grade / total)
    agree = row.has_grade(grade)
    both = f"Moodle has {row.get('grade') or 'no grade'}, and the pack {number(grade)}."
    if row.locked:
        student.untouched = True
        findings.append(Finding(f"Locked or overridden in the gradebook. {both}", True))
    elif "comment" in typed and agree:
        student.untouched = True
        findings.append(Finding("The comment that was typed in Moodle stays."))
    elif typed and not agree:
        findings.append(
            Finding(f"A grade or a comment was typed in Moodle. {both}", True)
        )
    elif not grade and not row.get("grade") and row.get("graded").strip("-"):
        findings.append(Finding("Moodle may skip this 0. Check it after the upload."))


def _kept(row: Row, why: str) -> list[Finding]:
    grade = row.get("grade")
    return [Finding(f"Moodle keeps its grade of {grade}, but {why}.")] if grade else []


def _was_for(db: Connection, one: Submission, row: Row) -> bool:
    uploads = exchanges.uploads(db, row.participant)
    return any(upload.paper == one.key for upload in uploads) or Roster.fits(one, row)
