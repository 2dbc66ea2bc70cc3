"""The class summary: how the marks fall, and who still needs the teacher."""

import base64
import io
import math
from collections import Counter
from statistics import fmean, median
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from classif_tp.pack.folder import SAMPLE
from classif_tp.pack.source import Question, Source
from classif_tp.pages.render import render
from classif_tp.results.papers import Paper, sharing_a_number
from classif_tp.results.similarity import Pair, alike, solution_of, work_of
from classif_tp.results.students import Student

TESTED, WRITTEN = "#3b6ea5", "#d9a441"
SIDE_BY_SIDE = 50  # The strongest pairs; the papers of the others are only named.


def summary_page(source: Source, students: list[Student], papers: list[Paper]) -> str:
    """One page, with its plot inside it."""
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
        plot=_plot(source, present, grades, questions),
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


def _plot(
    source: Source,
    papers: list[Paper],
    grades: list[float],
    questions: list[dict[str, Any]],
) -> str:
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=[2, 3])
    label, top = "grade", source.total
    if not grades:
        label = "automatic points"
        top = sum(q.points for q in source.questions.values() if q.automatic) or top
        grades = [p.auto_points for p in papers if p.auto_points is not None]
    bins = min(20, math.ceil(top))
    left.hist(grades, bins, range=(0, top), color="#666666", edgecolor="white")
    left.set(xlabel=f"{label}, out of {top:g}", ylabel="students")
    for axis in (left.xaxis, left.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))

    for automatic, colour, name in [
        (True, TESTED, "tested"),
        (False, WRITTEN, "written"),
    ]:
        shares = {
            at: 100 * row["mean"] / row["question"].points
            for at, row in enumerate(questions)
            if row["question"].automatic == automatic and row["mean"]
        }
        if shares:
            right.bar(list(shares), list(shares.values()), color=colour, label=name)
            right.legend(ncols=2, loc="lower right", bbox_to_anchor=(1, 1))
    right.set_xticks(range(len(questions)), list(source.questions), rotation=45)
    right.set(xlim=(-0.6, len(questions) - 0.4), ylim=(0, 100))
    right.set(xlabel="question", ylabel="mean mark, %")
    for ax in (left, right):
        ax.spines[["top", "right"]].set_visible(False)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130)
    return base64.b64encode(image.getvalue()).decode()
