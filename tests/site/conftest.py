"""The built site, served on loopback and opened in Chromium."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(pytestconfig):
    folder = pytestconfig.rootpath / "_build" / "html"
    if not folder.is_dir():
        pytest.skip("The site is not built: run `make book`.")
    handler = partial(QuietHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def visit(site, browser):
    """Opens a page on a phone; any failed or outside request fails the test."""
    page, faults = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.set_default_timeout(120_000)

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(site), refuse)
    page.on(
        "response", lambda r: r.status < 400 or faults.append(f"{r.status} {r.url}")
    )
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))

    def open_page(address):
        page.goto(site + address)
        page.evaluate("async () => { await window.MathJax?.startup?.promise }")
        return page

    yield open_page
    page.close()
    assert faults == []
