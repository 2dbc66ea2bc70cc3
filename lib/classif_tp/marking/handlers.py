"""The routes of the marking server."""

from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from tornado import web

from classif_tp.errors import Refusal
from classif_tp.marking.saving import BadMark, save, shown
from classif_tp.moodle.intake import NOTEBOOK
from classif_tp.pack import submissions
from classif_tp.pack.cells import read_cells
from classif_tp.pack.folder import Pack
from classif_tp.pages.render import POLICY, number, render
from classif_tp.results.papers import Paper, Score, load_papers

SCRIPT = Path(__file__).with_name("templates") / "marking.js"
# What a browser shows without running it. A student's HTML or SVG is plain text.
INLINE = {
    ".pdf": "application/pdf",
    ".jpg": "image/jpeg",
    **{f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp")},
    **dict.fromkeys(
        [".py", ".r", ".rmd", ".qmd", ".md", ".tex", ".txt", ".csv", ".html", ".svg"],
        "text/plain; charset=utf-8",
    ),
}


class Handler(web.RequestHandler):
    """Reads the pack at each request, so that a regrade shows without a restart."""

    def initialize(self, root: Path) -> None:
        self._root = root

    def prepare(self) -> None:
        self.pack = Pack.open(self._root)

    def set_default_headers(self) -> None:
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Content-Type-Options", "nosniff")

    def log_exception(self, kind: Any, error: Any, traceback: Any) -> None:
        if not isinstance(error, Refusal):
            super().log_exception(kind, error, traceback)

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details.get("exc_info", (None, None))[1]
        self.set_status(400 if isinstance(error, BadMark) else status_code)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(str(error) if isinstance(error, Refusal) else self._reason)


class Page(Handler):
    """The list of questions and students, one question's answers, or one notebook."""

    def get(self, kind: str | None, name: str | None) -> None:
        source = self.pack.source
        papers = load_papers(self.pack, name if kind == "student" else None)
        choices: dict[str, dict[Any, Any]] = {
            "index": {None: None},
            "question": source.questions,
            "student": {paper.submission.key: paper for paper in papers},
        }
        kind = kind or "index"
        if name not in choices[kind]:
            raise web.HTTPError(404)
        policy = f"{POLICY}; script-src 'self'; connect-src 'self'"
        values = {"source": source, "papers": papers, "chosen": choices[kind][name]}
        self.write(render(f"{kind}.html", policy=policy, state=_state, **values))


class HandedIn(Handler):
    """One file of one version of a submission."""

    def get(self, key: str, version: str, position: str) -> None:
        with self.pack.transaction() as db:
            try:
                (one,) = submissions.load(db, key)
                file = (one.versions[int(version)].files or [])[int(position)]
            except (ValueError, LookupError):
                raise web.HTTPError(404) from None
            if not file.sha256:
                raise web.HTTPError(404)
            content = submissions.content(db, file)
        path = PurePosixPath(file.name)
        if NOTEBOOK.search(path.name):
            try:
                values = {"owner": one, "file": file, "cells": read_cells(content)}
                self.write(render("notebook.html", source=self.pack.source, **values))
                return
            except Refusal:
                pass  # The marker may still make something of it, once downloaded.
        kind = INLINE.get(path.suffix.lower())
        how = "inline" if kind else "attachment"
        self.set_header("Content-Type", kind or "application/octet-stream")
        name = quote(path.name[-150:])
        self.set_header("Content-Disposition", f"{how}; filename*=UTF-8''{name}")
        self.write(content)


class Script(Handler):
    """The one script, which saves a mark as it is typed."""

    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript")
        self.write(SCRIPT.read_bytes())


class Save(Handler):
    """Stores a mark, a comment or both, and answers with what the pack then holds."""

    def post(self) -> None:
        key, name = map(self.get_body_argument, ("student", "question"))
        question = self.pack.source.questions.get(name)
        with self.pack.transaction() as db:
            if not question or not submissions.load(db, key):
                raise web.HTTPError(404)
        form = {n: self.get_body_argument(n) for n in self.request.body_arguments}
        stale = save(self.pack, key, question, form)
        self.set_status(409 if stale else 200)
        now = [_state(p, p.scores[name]) for p in load_papers(self.pack, key)]
        self.write({"stale": stale, "now": now[0] if now else None})


def _state(paper: Paper, score: Score) -> dict[str, Any]:
    """What marking.js knows of one form."""
    total = sum(each.question.points for each in paper.scores.values())
    left = sum(each.points is None for each in paper.scores.values())
    return shown(score.mark.points, score.mark.comment) | {
        "marked": score.points is not None,
        "unconfirmed": score.unconfirmed,
        "total": f"{number(paper.so_far)} / {number(total)}"
        + (f" so far, with {left} left to mark" if left else ""),
    }
