"""Write the grades, the feedback, the class summary and Moodle's worksheet."""

import csv
import html
import io
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from classif_tp.errors import Refusal
from classif_tp.language import _, decimal, speaking
from classif_tp.moodle import upload
from classif_tp.moodle.roster import Roster
from classif_tp.moodle.worksheet import read_worksheet
from classif_tp.pack import database, submissions
from classif_tp.pack.files import write_to_disk
from classif_tp.pack.folder import Pack
from classif_tp.pack.source import COLUMNS, Source
from classif_tp.pages.render import number, render
from classif_tp.results.papers import Paper, load_papers
from classif_tp.results.publishing import publishing
from classif_tp.results.students import Student, students_of
from classif_tp.results.summary import summary_page


def export(
    pack: Pack, out: Path, worksheet: Path | None
) -> tuple[list[Student], list[str]]:
    """Write every file to `out`, or none; gives the students, and notes to print."""
    source, papers = pack.source, load_papers(pack)
    if not papers:
        raise Refusal(f"{pack.root} holds no submission yet. Run `tp grade` first.")
    if worksheet and worksheet.resolve() == (out / "worksheet.csv").resolve():
        raise Refusal(f"The export would overwrite {worksheet}. Choose another --out.")
    header, rows = read_worksheet(worksheet) if worksheet else ([], [])
    submitted = [paper.submission for paper in papers]
    roster = Roster(submitted, rows)
    students = students_of(roster, papers)
    names, by_hand = upload.feedback_names(roster)
    with pack.transaction(write=True) as db:
        for key, team in roster.teams.items():
            submissions.set_team(db, key, team)
    advice = _fill(students, source) if worksheet else []

    earlier = f"feedback/*{upload.FEEDBACK}"
    with database.lock(pack.root), publishing(out, earlier) as draft:
        grades = [[*COLUMNS, *source.questions], *(_line(s, source) for s in students)]
        write_to_disk(draft / "grades.csv", _csv(grades).encode())
        if worksheet:
            filled = _csv([header, *(row.cells for row in rows)])
            write_to_disk(draft / "worksheet.csv", filled.encode("utf-8-sig"))
        _write_feedback(draft, pack, students, names)
        summary = summary_page(source, students, papers)
        write_to_disk(draft / "summary.html", summary.encode())

    notes = list(roster.warnings)
    for one in (student for student in students if worksheet and not student.row):
        stray = f"{one.name} ({one.participant}) is not in the worksheet."
        notes.append(f"No mark was given: {one.doubt}" if one.doubt else stray)
    if by_hand and (worksheet or any(one.number for one in submitted)):
        listed = ", ".join(map(str, by_hand))
        notes.append(
            f"Moodle cannot deliver the feedback of {listed}: send it by hand."
        )
    if not worksheet and (out / "worksheet.csv").exists():
        notes.append(
            f"{out / 'worksheet.csv'} was not updated: that needs --worksheet."
        )
    return students, notes + advice


def _fill(students: list[Student], source: Source) -> list[str]:
    """Put each complete grade in its row; gives the advice for the upload."""
    zeros, stale = [], []
    for student in students:
        row, paper = student.row, student.paper
        if row and paper and paper.grade is not None:
            row.fill(paper.grade / source.total, _comment(paper, source))
            zeros += [] if row.get("grade").strip("0.,") else [row]
        elif row and student.status != "absent" and row.get("grade"):
            stale.append(row)
    return upload.advice(zeros, stale)


def _line(student: Student, source: Source) -> list[str]:
    most = sum(q.points for q in source.questions.values() if q.automatic)
    points: list[float | None] = [None, most, None, *[None] * len(source.questions)]
    if paper := student.paper:
        scores = (score.points for score in paper.scores.values())
        points = [paper.auto_points, most, paper.grade, *scores]
    return [student.participant, student.name, student.status, *map(number, points)]


def _comment(paper: Paper, source: Source) -> str:
    """The marks in a line. Moodle reads a comment as HTML."""
    with speaking(source.language):
        marks = [
            _("{question}: {mark}").format(
                question=name,
                mark=decimal(f"{number(one.points)}/{number(one.question.points)}"),
            )
            for name, one in paper.scores.items()
        ]
        return html.escape(_(", ").join(marks))


def _write_feedback(
    out: Path, pack: Pack, students: list[Student], names: dict[str, str]
) -> None:
    papers = {s.paper.submission.key: s.paper for s in students if s.paper}
    source, shown = pack.source, pack.setting("show_rubric", False)
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        for key, paper in papers.items():
            with speaking(source.language):
                page = render(
                    "feedback.html", source=source, paper=paper, show_rubric=shown
                ).encode()
            write_to_disk(out / "feedback" / names[key], page)
            archive.writestr(names[key], page)
    write_to_disk(out / "feedback.zip", zipped.getvalue())


def _csv(rows: Iterable[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    formula = re.match(r"\s*(?:[=@]|[+-](?![\d\s.,]*\Z))", cell)
    return f"'{cell}" if formula else cell
