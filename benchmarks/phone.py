"""How soon a chapter can be read on a phone: Chromium, slowed four times."""

import shutil
import statistics
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from benchmarks import page

SITE = page.ROOT / "_build" / "html"
SLOWING, TARGET, REPEATS = 4, 3.0, 3
# Waits for a frame that shows the title, or the address's target, with the formulas on
# the screen typeset and their fonts loaded.
WATCH = """window.readable = new Promise((done) => {
  const onScreen = (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  };
  const look = () => {
    const target = document.querySelector(location.hash || "article h1");
    const top = target?.getBoundingClientRect().top;
    const end = [...document.querySelectorAll("article p")].at(-1);
    const ready = top > -5 && top < 300
      && end?.getBoundingClientRect().top > innerHeight
      && document.fonts.status === "loaded"
      && ![...document.querySelectorAll(".math:not(:has(mjx-math))")].some(onScreen);
    if (ready) setTimeout(() => done(performance.now() / 1000));
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
})"""
LAST_STATEMENT = """[...document.querySelectorAll("div.proof:has(> .admonition-title)")]
  .findLast((statement) => statement.id)?.id"""
MEGABYTES = """performance.getEntries()
  .reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0) / 1e6"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


def visit(browser: Any, address: str) -> tuple[float, float, str | None]:
    """With an empty cache: seconds until readable, MB, and the last statement."""
    with browser.new_page(viewport={"width": 390, "height": 800}) as tab:
        session = tab.context.new_cdp_session(tab)
        session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWING})
        tab.add_init_script(WATCH)
        tab.goto(address, timeout=120_000)
        tab.wait_for_function("window.readable", timeout=120_000)
        seconds = tab.evaluate("window.readable")
        return seconds, tab.evaluate(MEGABYTES), tab.evaluate(LAST_STATEMENT)


def measure(browser: Any, address: str) -> tuple[float, float, float | None]:
    times, sizes, labels = zip(
        *(visit(browser, address) for _ in range(REPEATS)), strict=True
    )
    linked = [visit(browser, f"{address}#{label}")[0] for label in labels if label]
    return (
        sizes[0],
        statistics.median(times),
        statistics.median(linked) if linked else None,
    )


def main(site: Path = SITE) -> None:
    from playwright.sync_api import sync_playwright

    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    program = next(filter(None, map(shutil.which, names)), None)
    chapters = sorted(site.glob("chapters/[0-9]*.html"))
    if not (program and chapters):
        raise SystemExit(
            "This part needs `make book`, and Chromium or Chrome on the PATH."
        )
    handler = partial(QuietHandler, directory=str(site))
    rows = []
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        sync_playwright() as driver,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = driver.chromium.launch(executable_path=program)
        for chapter in chapters:
            address = f"http://127.0.0.1:{server.server_port}/chapters/{chapter.name}"
            size, first, linked = measure(browser, address)
            figures = [
                page.figure(value) if value else "" for value in (size, first, linked)
            ]
            rows.append([chapter.stem, *figures, page.verdict(first <= TARGET)])
        server.shutdown()
    headers = [
        "Chapter",
        "Loaded, MB",
        "First screen, s",
        "Last statement, s",
        f"First screen in {TARGET:.0f} s",
    ]
    page.rewrite("phone", page.table(headers, rows), page.machine())
