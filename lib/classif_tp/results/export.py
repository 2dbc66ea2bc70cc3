"""Write the grades, the feedback, the class summary and Moodle's worksheet."""

import csv
import html
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from classif_tp.errors import Refusal
from classif_tp.moodle.roster import Student, roster
from classif_tp.moodle.worksheet import read_worksheet
from classif_tp.pack.folder import Pack
from classif_tp.pack.source import COLUMNS, Source
from classif_tp.pages.render import number, render
from classif_tp.results.summary import summary_page
from classif_tp.running.papers import Paper, load_papers

FEEDBACK = "_assignsubmission_file_feedback.html"


def export(pack: Pack, out: Path, worksheet: Path | None) -> list[Student]:
    """Write every file to `out`, after all that can be refused has been checked."""
    papers = load_papers(pack)
    if not papers:
        raise Refusal(f"{pack.root} holds no submission yet. Run `tp grade` first.")
    if worksheet and worksheet.resolve() == (out / "worksheet.csv").resolve():
        raise Refusal(f"The export would overwrite {worksheet}. Choose another --out.")
    header, rows = read_worksheet(worksheet) if worksheet else ([], [])
    students, source = roster(papers, rows), pack.source

    (out / "feedback").mkdir(parents=True, exist_ok=True)
    grades = [_grades(student, source) for student in students]
    _write_csv(out / "grades.csv", [[*COLUMNS, *source.questions], *grades], "utf-8")
    if worksheet:
        for student in students:
            if student.row and student.paper and student.paper.grade is not None:
                share = student.paper.grade / source.total
                student.row.fill(share, _comment(student.paper))
        cells = [header, *(row.cells for row in rows)]
        _write_csv(out / "worksheet.csv", cells, "utf-8-sig")
    _write_feedback(out, papers, source)
    _write_page(out / "summary.html", summary_page(source, students, papers))
    return students


def _grades(student: Student, source: Source) -> list[str]:
    most = sum(q.points for q in source.questions.values() if q.automatic)
    points: list[float | None] = [None, most, None, *(None for _ in source.questions)]
    if paper := student.paper:
        scores = (score.points for score in paper.scores.values())
        points = [paper.auto_points, most, paper.grade, *scores]
    return [student.participant, student.name, student.status, *map(number, points)]


def _comment(paper: Paper) -> str:
    """The marks in a line. Moodle reads a comment as HTML."""
    return html.escape(
        ", ".join(
            f"{name}: {number(score.points)}/{number(score.question.points)}"
            for name, score in paper.scores.items()
        )
    )


def _write_feedback(out: Path, papers: list[Paper], source: Source) -> None:
    for earlier in (out / "feedback").glob(f"*{FEEDBACK}"):
        earlier.unlink()
    with zipfile.ZipFile(out / "feedback.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for paper in papers:
            # Moodle splits the file's name at underscores, to find the participant.
            name = re.sub(r"[^\w'-]+|_", " ", paper.submission.name)[:50].strip()
            file = f"{name or 'Participant'}_{paper.submission.key}{FEEDBACK}"
            page = render("feedback.html", source=source, paper=paper)
            _write_page(out / "feedback" / file, page)
            archive.write(out / "feedback" / file, file)


def _write_page(path: Path, page: str) -> None:
    path.write_text(page, encoding="utf-8")


def _write_csv(path: Path, rows: Iterable[list[str]], encoding: str) -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(map(_as_text, row) for row in rows)


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    formula = re.match(r"\s*(?:[=@]|[+-](?![\d\s.,]*\Z))", cell)
    return f"'{cell}" if formula else cell
