"""The marking pages, served on loopback under an address that cannot be guessed."""

import asyncio
import secrets
import socket
import webbrowser
from contextlib import suppress

from tornado import httpserver, netutil, web

from classif_tp.errors import Refusal
from classif_tp.marking.handlers import HandedIn, Page, Save, Script
from classif_tp.pack.files import read_json, write_json
from classif_tp.pack.folder import Pack
from classif_tp.results.papers import load_papers

HOST = "127.0.0.1"


async def serve(pack: Pack, port: int, open_browser: bool) -> None:
    """Serve until interrupted."""
    if not load_papers(pack):
        raise Refusal(f"{pack.root} holds no submission yet. Run `tp grade` first.")
    token, sockets = _listen(pack, port)
    routes = [
        (r"(?:(question|student)-(.+))?", Page),
        (r"file-(\w+)-([0-9]+)-([0-9]+)", HandedIn),
        (r"marking\.js", Script),
        ("save", Save),
    ]
    application = web.Application(
        [(f"/{token}/{path}", kind, {"root": pack.root}) for path, kind in routes],
        log_function=lambda handler: None,
    )
    httpserver.HTTPServer(application).add_sockets(sockets)
    address = f"http://{HOST}:{sockets[0].getsockname()[1]}/{token}/"
    print(
        f"Mark at {address}\nEach mark is saved at once. Stop with Ctrl-C.", flush=True
    )
    if open_browser:
        await asyncio.to_thread(webbrowser.open, address)
    await asyncio.Event().wait()


def _listen(pack: Pack, port: int) -> tuple[str, list[socket.socket]]:
    """At the last address if possible, so that a page left open can still save."""
    path = pack.root / "review.json"
    token, usual = secrets.token_hex(16), 0
    with suppress(OSError, Refusal, KeyError, TypeError):
        last = read_json(path)
        token, usual = last["token"], last["port"]
    try:
        sockets = netutil.bind_sockets(port or usual, HOST)
    except OSError:
        if port:
            raise
        return token, netutil.bind_sockets(0, HOST)
    write_json(path, {"token": token, "port": sockets[0].getsockname()[1]})
    return token, sockets
