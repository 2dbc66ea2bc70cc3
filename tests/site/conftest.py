"""The built site, served on loopback and opened in Chromium."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from built_site import EDITIONS, ENGLISH, NO_ENGLISH, SITE

# These read the same in both editions, and test_drills.py measures every drill.
SAME = re.compile(r"/(exams/\d|drills/\d|library|references)")


def pytest_generate_tests(metafunc):
    """A test that takes `edition` or `each_page` runs on each that was built."""
    if "edition" in metafunc.fixturenames:
        metafunc.parametrize("edition", EDITIONS, ids=lambda name: name[:-1] or "root")
    if "each_page" in metafunc.fixturenames:
        pages = [
            path.relative_to(SITE).as_posix()
            for edition in EDITIONS
            for folder in ("chapters", "exercises")
            for path in sorted((SITE / edition / folder).rglob("*.html"))
            if not (edition and SAME.search(f"/{path.relative_to(SITE).as_posix()}"))
        ]
        metafunc.parametrize("each_page", pages)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    if not SITE.is_dir():
        pytest.skip("The site is not built: run `make book`.")
    handler = partial(QuietHandler, directory=SITE)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(autouse=True)
def start(request):
    """The folder that a test's addresses start from."""
    if {"edition", "each_page"} & {*request.fixturenames}:
        return ""
    return pytest.skip(NO_ENGLISH) if ENGLISH is None else ENGLISH


@pytest.fixture
def visit(site, start, browser):
    """Opens a page on a phone; any failed or outside request fails the test."""
    page, faults = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.set_default_timeout(120_000)

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    # A pattern is matched in the browser's driver; a function would see every request.
    page.route(re.compile(f"^(?!{re.escape(site)})"), refuse)
    page.on(
        "response", lambda r: r.status < 400 or faults.append(f"{r.status} {r.url}")
    )
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))

    def open_page(address):
        page.goto(site + start + address)
        page.evaluate("async () => { await document.fonts.ready }")
        return page

    yield open_page
    page.close()
    assert faults == []
