"""The marking pages, served on loopback under an address that cannot be guessed."""

import asyncio
import secrets
import sqlite3
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from tornado import httpserver, netutil, web

from classif_tp.errors import Refusal
from classif_tp.marking.actions import ACTIONS
from classif_tp.marking.handlers import Act, HandedIn, Page, Save, Script
from classif_tp.pack.files import read_json, write_json
from classif_tp.pack.folder import Pack
from classif_tp.results.papers import load_papers

HOST = "127.0.0.1"
ROUTES = [
    (r"(?:(question|student)-(.+))?", Page),
    (r"file-(\w+)-([0-9]+)-([0-9]+)", HandedIn),
    (r"([a-z]+\.js)", Script),
    ("save", Save),
    (f"({'|'.join(ACTIONS)})", Act),
]


async def serve(pack: Pack, port: int, open_browser: bool) -> None:
    """Serve until interrupted, unless another `tp review` already does."""
    if not load_papers(pack):
        raise Refusal(f"{pack.root} holds no submission yet. Run `tp grade` first.")
    with _alone(pack) as alone:
        if alone:
            address = _start(pack, port)
            words = "Each mark is saved at once. Stop with Ctrl-C."
        else:
            last = read_json(pack.root / "review.json")
            address = _address(last["token"], last["serving"])
            words = "Another `tp review` is serving this pack, so this one stops."
        print(f"Mark at {address}\n{words}", flush=True)
        if open_browser:
            await asyncio.to_thread(webbrowser.open, address)
        if alone:
            await asyncio.Event().wait()


@contextmanager
def _alone(pack: Pack) -> Iterator[bool]:
    """The system releases the lock if its holder is killed."""
    with closing(sqlite3.connect(pack.root / ".review", timeout=0)) as db:
        with suppress(sqlite3.OperationalError):
            db.execute("PRAGMA journal_mode = OFF")
            db.execute("BEGIN EXCLUSIVE")
        yield db.in_transaction


def _start(pack: Pack, port: int) -> str:
    """At the last address if possible, so that a page left open can still save."""
    path = pack.root / "review.json"
    token, usual = secrets.token_hex(16), 0
    with suppress(OSError, Refusal, KeyError, TypeError):
        last = read_json(path)
        token, usual = last["token"], last["port"]
    try:
        sockets = netutil.bind_sockets(port or usual, HOST)
    except OSError as error:
        if port:
            raise Refusal(
                f"Port {port} cannot be used ({error.strerror}). Name another, or "
                "leave out --port."
            ) from None
        sockets = netutil.bind_sockets(0, HOST)
    serving = sockets[0].getsockname()[1]
    usual = port or usual or serving
    write_json(path, {"token": token, "port": usual, "serving": serving})
    application = web.Application(
        [(f"/{token}/{route}", kind, {"root": pack.root}) for route, kind in ROUTES],
        log_function=lambda handler: None,
    )
    httpserver.HTTPServer(application).add_sockets(sockets)
    return _address(token, serving)


def _address(token: str, port: int) -> str:
    return f"http://{HOST}:{port}/{token}/"
