"""The teacher's marks and comments, in nbgrader's gradebook."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from nbgrader.api import Comment, Grade, Gradebook, SubmittedNotebook
from sqlalchemy import URL
from sqlalchemy.exc import DatabaseError

from classif_tp.errors import Refusal
from classif_tp.pack.folder import Pack
from classif_tp.pack.source import Question

# The gradebook files marks by assignment and by notebook; a pack has one of each.
TP = "tp"


@dataclass(frozen=True)
class Mark:
    """`outdated` means that the answer has changed since it was marked."""

    points: float | None = None
    comment: str = ""
    outdated: bool = False


def load(pack: Pack) -> dict[tuple[str, str], Mark]:
    """Every mark, by the student's key and the question's id."""
    with _gradebook(pack) as book:
        comments = {
            (comment.notebook_id, comment.name): comment.manual_comment or ""
            for comment in book.db.query(Comment)
        }
        return {
            (grade.student.id, grade.name): Mark(
                grade.manual_score,
                comments.get((grade.notebook_id, grade.name), ""),
                grade.needs_manual_grade and grade.manual_score is not None,
            )
            for grade in book.db.query(Grade)
        }


def save(pack: Pack, key: str, question: Question, mark: Mark) -> None:
    """Write one mark. Its question and its student are added on first use."""
    with _gradebook(pack) as book:
        book.update_or_create_assignment(TP)
        book.update_or_create_notebook(TP, TP)
        graded = book.update_or_create_grade_cell(
            question.id, TP, TP, max_score=question.points, cell_type="code"
        )
        answer = book.update_or_create_solution_cell(question.id, TP, TP)
        book.update_or_create_student(key)
        with book.db.no_autoflush:  # Or SQLAlchemy warns of a half-built submission.
            book.update_or_create_submission(TP, key)
        notebook = book.find_submission_notebook(TP, TP, key)

        grade = _row(book, Grade, graded.id, notebook)
        grade.manual_score = mark.points
        grade.needs_manual_grade = mark.outdated or mark.points is None
        _row(book, Comment, answer.id, notebook).manual_comment = mark.comment
        book.db.commit()


def _row(
    book: Gradebook,
    table: type[Grade | Comment],
    cell: str,
    notebook: SubmittedNotebook,
) -> Grade | Comment:
    """nbgrader makes no row for a question that is added after the submission."""
    where = {"cell_id": cell, "notebook_id": notebook.id}
    row = book.db.query(table).filter_by(**where).first() or table(**where)
    book.db.add(row)
    return row


@contextmanager
def _gradebook(pack: Pack) -> Iterator[Gradebook]:
    path = pack.root / "gradebook.db"
    try:
        with Gradebook(URL.create("sqlite", database=str(path))) as book:
            yield book
    except DatabaseError as error:
        raise Refusal(f"{path} cannot be used: {error.orig}.") from None
