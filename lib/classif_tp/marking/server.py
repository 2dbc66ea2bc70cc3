"""The marking pages, served on loopback under an address that cannot be guessed."""

import asyncio
import re
import secrets
import webbrowser
from pathlib import Path
from typing import Any

from tornado import httpserver, netutil, web

from classif_tp.errors import Refusal
from classif_tp.pack import marks
from classif_tp.pack.folder import Pack
from classif_tp.pack.submission import Submission
from classif_tp.pages.render import POLICY, number, render
from classif_tp.running.papers import load_papers

SCRIPT = Path(__file__).with_name("templates") / "marking.js"


class Handler(web.RequestHandler):
    """Reads the pack at each request, so that a regrade shows without a restart."""

    def initialize(self, root: Path) -> None:
        self.pack = Pack.open(root)

    def set_default_headers(self) -> None:
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details.get("exc_info", (None, None))[1]
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(str(error) if isinstance(error, Refusal) else self._reason)


class Page(Handler):
    """The list of questions and students, one question's answers, or one notebook."""

    def get(self, kind: str | None, name: str | None) -> None:
        source, papers = self.pack.source, load_papers(self.pack)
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
        self.write(render(f"{kind}.html", policy=policy, **values))


class Script(Handler):
    """The one script, which saves a mark as it is typed."""

    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript")
        self.write(SCRIPT.read_bytes())


class Save(Handler):
    """Stores one student's mark and comment for one question."""

    def post(self) -> None:
        key, name, text, comment = (
            self.get_body_argument(field)
            for field in ("student", "question", "points", "comment")
        )
        question = self.pack.source.questions.get(name)
        keys = [one.key for one in Submission.load_all(self.pack)]
        if not question or key not in keys:
            raise web.HTTPError(404)
        valid = re.fullmatch(r"[0-9]+[.,]?[0-9]*|[.,][0-9]+", text)
        points = float(text.replace(",", ".")) if valid else None
        if text and (points is None or points > question.points):
            self.set_status(400)
            self.write(f"give a mark from 0 to {number(question.points)}")
        else:
            marks.save(self.pack, key, question, marks.Mark(points, comment))


async def serve(pack: Pack, port: int, open_browser: bool) -> None:
    """Serve until interrupted."""
    if not load_papers(pack):
        raise Refusal(f"{pack.root} holds no submission yet. Run `tp grade` first.")
    token, settings = secrets.token_hex(16), {"root": pack.root}
    application = web.Application(
        [
            (rf"/{token}/(?:(question|student)-(.+))?", Page, settings),
            (rf"/{token}/marking\.js", Script, settings),
            (rf"/{token}/save", Save, settings),
        ],
        log_function=lambda handler: None,
    )
    sockets = netutil.bind_sockets(port, "127.0.0.1")
    httpserver.HTTPServer(application).add_sockets(sockets)
    address = f"http://127.0.0.1:{sockets[0].getsockname()[1]}/{token}/"
    print(
        f"Mark at {address}\nEach mark is saved at once. Stop with Ctrl-C.", flush=True
    )
    if open_browser:
        await asyncio.to_thread(webbrowser.open, address)
    await asyncio.Event().wait()
