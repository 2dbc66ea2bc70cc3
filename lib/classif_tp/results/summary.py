"""The class summary: how the marks fall, and who still needs the teacher."""

import math
from collections import Counter
from statistics import fmean, median
from typing import Any

from classif_tp.pack.folder import SAMPLE
from classif_tp.pack.source import Question, Source
from classif_tp.pages.render import render
from classif_tp.results.papers import Paper, sharing_a_number
from classif_tp.results.similarity import Pair, alike, solution_of, work_of
from classif_tp.results.students import Student

SIDE_BY_SIDE = 50  # The strongest pairs; the papers of the others are only named.


def summary_page(source: Source, students: list[Student], papers: list[Paper]) -> str:
    """One page, with its charts inside it."""
    present = [student.paper for student in students if student.paper]
    grades = [paper.grade for paper in present if paper.grade is not None]
    questions = [_question(question, present) for question in source.questions.values()]
    pairs = _pairs(source, papers)
    others = {
        w.name for pair in pairs[SIDE_BY_SIDE:] for w in (pair.first, pair.second)
    }
    return render(
        "summary.html",
        source=source,
        students=students,
        statuses=Counter(student.status for student in students),
        grades=grades,
        centre=(fmean(grades), median(grades)) if grades else None,
        questions=questions,
        sharing=sharing_a_number(papers),
        pairs=pairs[:SIDE_BY_SIDE],
        more_pairs=len(pairs[SIDE_BY_SIDE:]),
        others=sorted(others),
        histogram=_histogram(source, present, grades),
    )


def _pairs(source: Source, papers: list[Paper]) -> list[Pair]:
    sample = solution_of("the public sample's solution", Source.read(SAMPLE))
    model = solution_of("the model answer", source)
    works = [work_of(p.submission.title, (b for b, _ in p.cells)) for p in papers]
    public = [sample] if model.answers == sample.answers else [sample, model]
    return alike(source, works, public)


def _question(question: Question, papers: list[Paper]) -> dict[str, Any]:
    scores = [paper.scores[question.id] for paper in papers]
    points = [score.points for score in scores if score.points is not None]
    return {
        "question": question,
        "marked": len(points),
        "mean": round(fmean(points), 2) if points else None,
        "hints": Counter(score.hint for score in scores if score.hint).most_common(1),
    }


def _histogram(
    source: Source, papers: list[Paper], grades: list[float]
) -> dict[str, Any]:
    """At most ten bins of whole points, each without its upper end but the last."""
    label, top = "Grade", source.total
    if not grades:
        label = "Automatic points"
        top = sum(q.points for q in source.questions.values() if q.automatic) or top
        grades = [p.auto_points for p in papers if p.auto_points is not None]
    width = math.ceil(top / 10)
    starts = range(0, math.ceil(top), width)
    counts = Counter(min(int(grade // width) * width, starts[-1]) for grade in grades)
    bins = {start: counts[start] for start in starts}
    return {"label": label, "top": top, "bins": bins}
