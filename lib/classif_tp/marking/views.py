"""The three marking pages: the overview, one question's answers, and one paper."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from classif_tp.marking.states import rubric_digest, state
from classif_tp.pack import marks, rubric, submissions
from classif_tp.pack.folder import Pack
from classif_tp.pack.marks import Change
from classif_tp.pack.source import Question
from classif_tp.pages.render import POLICY, comment, number, render
from classif_tp.results import moves, settling
from classif_tp.results.papers import STUDENT_NUMBER, Paper
from classif_tp.running.rebuild import section


def overview(pack: Pack, papers: list[Paper]) -> str:
    """What is left to do."""
    return _page(
        "index",
        pack,
        papers=papers,
        order=_in_order(pack),
        unsettled=settling.unsettled(papers),
        showing=pack.setting("show_rubric", False),
    )


def question_page(pack: Pack, papers: list[Paper], question: Question) -> str:
    """The rubric beside every answer."""
    wording, order = pack.wording(question.id), _in_order(pack)
    with pack.transaction() as db:
        items = rubric.load(db, wording)
    return _page(
        "question",
        pack,
        papers=papers,
        question=question,
        notes=rubric.prose(wording),
        items=items,
        seen=rubric_digest(wording, items),
        unsettled=settling.unsettled(papers).get(question.id),
        origin=settling.renamed(papers).get(question.id),
        following=next(iter(order[order.index(question) + 1 :]), None),
        results=_results,
        comments=_comments(pack),
    )


def student_page(pack: Pack, paper: Paper) -> str:
    """A whole paper, with its history."""
    return _page(
        "student",
        pack,
        paper=paper,
        moves=moves.history(pack, paper),
        entered=list(_entered(paper)),
        comments=_comments(pack),
    )


def _page(name: str, pack: Pack, **values: Any) -> str:
    policy = f"{POLICY}; script-src 'self'; connect-src 'self'"
    values |= {"source": pack.source, "state": partial(state, pack.source)}
    return render(f"{name}.html", policy=policy, **values)


def _in_order(pack: Pack) -> list[Question]:
    """The written questions come first."""
    return sorted(pack.source.questions.values(), key=lambda one: one.automatic)


def _results(paper: Paper, question: Question) -> list[dict[str, Any]]:
    """What a written answer may rest on: the student's outputs on their own data."""
    if question.automatic or not paper.cells:
        return []
    blocks = [block for block, _ in paper.cells]
    end = section(blocks, question)[0]
    start = next((at for at, b in enumerate(blocks) if b.slot == STUDENT_NUMBER), 0)
    return [
        {"block": block, "result": run, "drawn": any("png" in o for o in run.outputs)}
        for block, run in paper.cells[start:end]
        if block.theirs and run.outputs
    ]


def _comments(pack: Pack) -> list[dict[str, str]]:
    with pack.transaction() as db:
        given = {key: marks.load(db, key) for key, *_ in submissions.labels(db)}
    return [
        {"id": f"{key}/{name}", "question": name, "text": text, "html": comment(text)}
        for key, each in given.items()
        for name, mark in each.items()
        if (text := mark.comment)
    ]


def _entered(paper: Paper) -> Iterator[tuple[str, Change, str]]:
    """Each entry of the log, in words."""
    for name, mark in paper.given.items():
        items = paper.scores[name].items if name in paper.scores else ()
        texts = {item.key: item.text for item in items}
        for change in mark.changes:
            if change.field == "ticks":
                lost = "an item that has since changed"
                value = "; ".join(texts.get(key, lost) for key in change.value)
            else:
                typed = change.field == "points"
                value = number(change.value) if typed else change.value
            label = {"points": "typed points", "ticks": "items"}.get(change.field)
            cause = f" ({change.cause})" if change.cause else ""
            yield name, change, f"{label or 'comment'}: {value or 'emptied'}{cause}"
