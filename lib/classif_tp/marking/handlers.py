"""The routes of the marking server."""

from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from tornado import web

from classif_tp.errors import Refusal
from classif_tp.marking import views
from classif_tp.marking.actions import ACTIONS
from classif_tp.marking.saving import Gone, Invalid, save
from classif_tp.marking.states import state
from classif_tp.moodle.intake import NOTEBOOK
from classif_tp.pack import submissions
from classif_tp.pack.cells import read_cells
from classif_tp.pack.folder import Pack
from classif_tp.pages.render import render
from classif_tp.results.papers import load_papers

SCRIPTS = Path(__file__).with_name("scripts")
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
        self.form = {n: self.get_body_argument(n) for n in self.request.body_arguments}

    def set_default_headers(self) -> None:
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Content-Type-Options", "nosniff")

    def log_exception(self, kind: Any, error: Any, traceback: Any) -> None:
        if not isinstance(error, Refusal):
            super().log_exception(kind, error, traceback)

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details.get("exc_info", (None, None))[1]
        self.set_status(400 if isinstance(error, Invalid) else status_code)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(str(error) if isinstance(error, Refusal) else self._reason)


class Page(Handler):
    """A marking page or, with `?states`, what its forms would now hold."""

    def get(self, kind: str | None, name: str | None) -> None:
        source = self.pack.source
        papers = load_papers(self.pack, name if kind == "student" else None)
        question = source.questions.get(name or "") if kind == "question" else None
        if kind and not (papers if kind == "student" else question):
            raise web.HTTPError(404)
        if self.request.query == "states":
            names = [question.id] if question else source.questions
            states = [state(source, p, p.scores[n]) for p in papers for n in names]
            self.write({"states": states})
        elif question:
            self.write(views.question_page(self.pack, papers, question))
        elif kind:
            self.write(views.student_page(self.pack, papers[0]))
        else:
            self.write(views.overview(self.pack, papers))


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
    """A module of the pages' script."""

    def get(self, name: str) -> None:
        if not (SCRIPTS / name).is_file():
            raise web.HTTPError(404)
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.write((SCRIPTS / name).read_bytes())


class Save(Handler):
    """Stores a mark, a comment or both, and answers with what the pack then holds."""

    def post(self) -> None:
        key, name = map(self.get_body_argument, ("student", "question"))
        source, reply = self.pack.source, dict[str, Any]()
        try:
            if name not in source.questions:
                raise Gone("the TP no longer has this question")
            if why := save(self.pack, key, source.questions[name], self.form):
                reply["refusal"] = {"kind": "held", "text": why}
            for paper in load_papers(self.pack, key):
                reply["now"] = state(source, paper, paper.scores[name])
        except Gone as gone:
            reply["refusal"] = {"kind": "held", "text": str(gone), "gone": True}
        self.set_status(409 if "refusal" in reply else 200)
        self.write(reply)


class Act(Handler):
    """Changes a rubric, a whole question, an adjustment or a setting."""

    def post(self, name: str) -> None:
        self.write({"news": ACTIONS[name](self.pack, self.form)})
