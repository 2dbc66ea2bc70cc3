"""Write the grades, the feedback, the class summary and Moodle's worksheet."""

import csv
import html
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from sqlite3 import Connection

from classif_tp.errors import Refusal
from classif_tp.language import _, decimal, speaking
from classif_tp.moodle import upload
from classif_tp.moodle.evidence import Finding, shows
from classif_tp.moodle.roster import Roster
from classif_tp.moodle.worksheet import Row, read_worksheet
from classif_tp.pack import database, exchanges
from classif_tp.pack.files import write_to_disk
from classif_tp.pack.folder import Pack
from classif_tp.pack.source import COLUMNS, Source
from classif_tp.pages.render import number, render
from classif_tp.results.papers import Paper, load_papers
from classif_tp.results.publishing import publishing
from classif_tp.results.students import Student, compare, students_of
from classif_tp.results.summary import summary_page

EXTRA = ["adjusted by", "adjusted for", "late by"]  # No question's id has a space.


def export(
    pack: Pack, out: Path, worksheet: Path | None, overwrite: Collection[str] = ()
) -> tuple[list[Student], list[str]]:
    """Write every file to `out`, or none; gives the students, and notes to print."""
    source, papers = pack.source, load_papers(pack)
    if not papers:
        raise Refusal(f"{pack.root} holds no submission yet. Run `tp grade` first.")
    if worksheet and worksheet.resolve() == (out / "worksheet.csv").resolve():
        raise Refusal(f"The export would overwrite {worksheet}. Choose another --out.")
    header, rows = read_worksheet(worksheet) if worksheet else ([], [])
    if unknown := set(overwrite) - {row.participant for row in rows}:
        raise Refusal(f"--overwrite: no worksheet has the participant {min(unknown)}.")
    roster = Roster([paper.submission for paper in papers], rows)
    students = students_of(roster, papers)
    names, by_hand = upload.feedback_names(roster)
    filled: list[Row] = []
    notes: list[str] = []
    if worksheet:
        # Recorded first: a grade of ours must never pass for one typed in Moodle.
        with pack.transaction(write=True) as db:
            compare(db, roster, students, source.total, overwrite)
            filled, notes = _fill(db, students, source)
        notes = upload.advice(rows) + upload.blind_spots(rows) + notes
    elif (out / "worksheet.csv").exists():
        notes = [f"{out / 'worksheet.csv'} was not updated: that needs --worksheet."]

    earlier = f"feedback/*{upload.FEEDBACK}"
    with database.lock(pack.root), publishing(out, earlier) as draft:
        write_to_disk(draft / "grades.csv", _csv(_grades(students, source)).encode())
        if worksheet:
            text = _csv([header, *(row.cells for row in filled)])
            write_to_disk(draft / "worksheet.csv", text.encode("utf-8-sig"))
        _write_feedback(draft, pack, students, names, roster.teams)
        summary = summary_page(source, students, papers)
        write_to_disk(draft / "summary.html", summary.encode())

    if worksheet or any(paper.submission.number for paper in papers):
        lost = Finding("Moodle cannot deliver the feedback: send it by hand.")
        for student in students:
            if student.paper and student.paper.submission in by_hand:
                student.findings.append(lost)
    return students, notes + _whom_to_look_at(students)


def note_worksheet(pack: Pack, worksheet: Path) -> None:
    """Record what a worksheet says, such as who is late, and write nothing."""
    papers = load_papers(pack)
    roster = Roster([one.submission for one in papers], read_worksheet(worksheet)[1])
    with pack.transaction(write=True) as db:
        compare(db, roster, students_of(roster, papers), pack.source.total)


def _fill(
    db: Connection, students: list[Student], source: Source
) -> tuple[list[Row], list[str]]:
    """The rows to upload. Moodle imports any comment that differs, so no other goes."""
    filled, behind = [], False
    for student in students:
        row, paper = student.row, student.paper
        if not (row and paper) or paper.grade is None:
            continue
        if student.held or student.untouched:
            continue
        grade, comment = row.scaled(paper.grade / source.total), _comment(paper, source)
        last = exchanges.uploads(db, row.participant)[-1:]
        behind = behind or any(not shows(row, one) for one in last)
        if [(one.grade, one.comment) for one in last] != [(grade, comment)]:
            exchanges.upload(db, row.participant, paper.submission.key, grade, comment)
        row.fill(grade, comment)
        filled.append(row)
    return filled, [
        "This worksheet does not show the last export. If you uploaded that, download "
        "the worksheet afresh and export again, or you may overwrite what was typed "
        "in Moodle since."
    ] * behind


def _whom_to_look_at(students: list[Student]) -> list[str]:
    """One line for those who share their reasons, the unsent first."""
    names = defaultdict(list)
    for student in sorted(students, key=lambda student: not student.held):
        if student.notes:
            names[" ".join(student.notes)].append(str(student))
    lines = [f"  {', '.join(who)}: {why}" for why, who in names.items()]
    how = " (--overwrite NUMBER sends the pack's grade all the same)"
    held = any(one.held and one.grade is not None for one in students)
    return [f"Look at{how * held}:", *lines] if lines else []


def _grades(students: list[Student], source: Source) -> list[list[str]]:
    most = sum(q.points for q in source.questions.values() if q.automatic)
    lines = [[*COLUMNS, *source.questions, *EXTRA]]
    for student in students:
        points = [None, most, None, *[None] * len(source.questions)]
        extra = [""] * len(EXTRA)
        if paper := student.paper:
            scores = (score.points for score in paper.scores.values())
            points = [paper.auto_points, most, paper.grade, *scores]
            by = paper.adjustment
            extra = [number(by.points or None), by.reason, paper.late]
        who = [student.participant, student.name, student.status]
        lines.append([*who, *map(number, points), *extra])
    used = any(any(line[-len(EXTRA) :]) for line in lines[1:])
    return lines if used else [line[: -len(EXTRA)] for line in lines]


def _comment(paper: Paper, source: Source) -> str:
    """The marks in a line. Moodle reads a comment as HTML."""
    marks = {
        name: f"{number(one.points)}/{number(one.question.points)}"
        for name, one in paper.scores.items()
    }
    with speaking(source.language):
        marks = {name: decimal(mark) for name, mark in marks.items()}
        if by := paper.adjustment:
            points = "+" * (by.points > 0) + decimal(number(by.points))
            marks[f"{_('Adjustment')} ({by.reason})"] = points
        pattern = _("{question}: {mark}")
        parts = [pattern.format(question=q, mark=mark) for q, mark in marks.items()]
        return html.escape(_(", ").join(parts))


def _write_feedback(
    out: Path,
    pack: Pack,
    students: list[Student],
    names: dict[str, str],
    teams: dict[str, str],
) -> None:
    """The zip has only finished papers: Moodle attaches each page, and notifies."""
    held = {s.paper for s in students if s.held}
    papers = {s.paper.submission.key: (s.paper, s.name) for s in students if s.paper}
    source, shown = pack.source, pack.setting("show_rubric", False)
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        for key, (paper, name) in papers.items():
            # The worksheet spells a name in full. Moodle's zip has O'Neil as ONeil.
            to = teams.get(key) or name
            with speaking(source.language):
                page = render(
                    "feedback.html",
                    source=source,
                    paper=paper,
                    to=to,
                    show_rubric=shown,
                ).encode()
            write_to_disk(out / "feedback" / names[key], page)
            if paper.grade is not None and paper not in held:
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
