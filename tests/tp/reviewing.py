"""A marking server on a small class, and tabs of a browser on it."""

import re
import shutil
import subprocess
import sys

import pytest
from tp.making import edit_source, given

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)
ITEMS = {"Names Bayes": 2, "Defines $\\\\eta$": 1.5, "Concludes": 1.5}
# While `window.gate` is set, it runs each save, and may delay it or lose it.
GATE = """
const real = window.fetch;
window.fetch = (url, how) =>
  url === "save" && window.gate ? gate(() => real(url, how)) : real(url, how);
"""


def with_items(pack):
    rows = "".join(f"\\n| {text} | {points} |" for text, points in ITEMS.items())
    table = f"Be kind.\\n\\n| Rubric | Points |\\n|---|---|{rows}"
    edit_source(pack, "Five for naming him.", table)


class Server:
    def __init__(self, pack):
        self.pack = pack
        self.start()

    def start(self):
        command = [sys.executable, "-m", "classif_tp", "review", self.pack]
        self.process = subprocess.Popen(
            [*command, "--no-browser"], stdout=subprocess.PIPE, text=True
        )
        line = next(one for one in self.process.stdout if one.startswith("Mark at"))
        self.address = re.search(r"http://127\.0\.0\.1:\S+", line)[0]

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def reset(self, original):
        """The server reads the pack at each request, so one serves many tests."""
        shutil.copytree(original, self.pack, dirs_exist_ok=True)
        with_items(self.pack)

    def essay(self, key):
        return given(self.pack, key, "essay")


class Tabs:
    """Opens pages of the server. Those that are `apart` are as in another browser."""

    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        self.contexts, self.errors = {}, []

    def __call__(self, name="question-essay", apart=False):
        if apart not in self.contexts:
            context = self.browser.new_context(viewport={"width": 1200, "height": 700})
            context.on("weberror", lambda error: self.errors.append(error.error))
            context.add_init_script(GATE)
            self.contexts[apart] = context
        page = self.contexts[apart].new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        assert page.goto(self.server.address + name).ok
        return page

    def close(self):
        for context in self.contexts.values():
            context.close()
        assert not self.errors


def form(page, at=0):
    return page.locator("form.mark").nth(at)


def points(page, at=0):
    return form(page, at).locator("[name=points]")


def remark(page, at=0):
    return form(page, at).locator("textarea")


def keys(page, *typed):
    """Presses a key that has a name, such as Alt+Enter, and types any other text."""
    for text in (piece for one in typed for piece in re.split("(\t)", one)):
        text = text.replace("\t", "Tab")
        named = re.fullmatch(r"(\w+\+)?(Enter|Escape|Tab|Arrow\w+|Backspace)", text)
        (page.keyboard.press if named else page.keyboard.type)(text)


def all_saved(page):
    expect(page.locator("form.mark:not([data-state=saved])")).to_have_count(0)


def hold(page):
    """Saves wait until `release`."""
    page.evaluate(
        "() => { const open = new Promise((go) => (window.release = go));"
        "window.gate = (send) => open.then(send); }"
    )


def release(page):
    page.evaluate("release()")
