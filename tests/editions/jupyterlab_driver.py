"""JupyterLab on loopback, worked through Chromium as a student would."""

import json
import secrets
import subprocess
import time
from contextlib import contextmanager

import nbformat
from editions.small_book import environment
from playwright.sync_api import expect

PATIENCE = 600  # Seconds, for a loaded machine.
OPTIONS = (
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--expose-app-in-browser",
    # These two would call outside.
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


class Lab:
    def __init__(self, page, folder):
        self.page, self.folder = page, folder

    def open(self, name):
        self.path = self.folder / name
        self.page.evaluate(
            "path => "
            "jupyterapp.commands.execute('docmanager:open', {path}).then(() => 0)",
            name,
        )
        self.page.wait_for_function(
            "jupyterapp.shell.currentWidget.sessionContext"
            "?.kernelDisplayStatus == 'idle'",
            polling=500,
        )

    def notebook(self):
        return self.page.locator(
            "#" + self.page.evaluate("jupyterapp.shell.currentWidget.id")
        )

    def stored(self):
        return nbformat.read(self.path, 4).cells

    def cell(self, index):
        self.page.evaluate(
            "i => jupyterapp.shell.currentWidget.content.scrollToItem(i)", index
        )
        return self.notebook().locator(f"[data-windowed-list-index='{index}']")

    def retype(self, line, new):
        found = next(i for i, cell in enumerate(self.stored()) if line in cell.source)
        self.cell(found).locator(".cm-line", has_text=line).first.click()
        for key in "End", "Shift+Home":
            self.page.keyboard.press(key)
        self.page.keyboard.insert_text(new)

    def write(self, index, answer):
        self.cell(index).locator(".jp-InputArea-editor").dblclick()
        self._type(index, answer)

    def rewrite(self, index, answer):
        self.cell(index).locator(".jp-RenderedMarkdown").click()
        self.page.keyboard.press("Enter")
        self._type(index, answer)

    def _type(self, index, answer):
        expect(self.cell(index).locator(".cm-content")).to_be_focused(timeout=60_000)
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(answer)

    def run_all_and_save(self):
        for command in "notebook:run-all-cells", "docmanager:save":
            self.page.evaluate(
                "async name => { await jupyterapp.commands.execute(name) }", command
            )
        return self.stored()


@contextmanager
def jupyterlab(browser, command, folder, home, **variables):
    """Runs the command in the folder; Jupyter keeps its own files in `home`."""
    token = secrets.token_hex()
    places = ("CONFIG", "DATA", "RUNTIME")
    variables |= {f"JUPYTER_{place}_DIR": str(home / place) for place in places}
    server = subprocess.Popen(
        [*command, *OPTIONS],
        cwd=folder,
        env=environment(JUPYTER_TOKEN=token, IPYTHONDIR=str(home), **variables),
    )

    def record():
        assert server.poll() is None, "JupyterLab did not start."
        return "".join(
            path.read_text() for path in home.glob("RUNTIME/jpserver-*.json")
        )

    page = browser.new_page(viewport={"width": 1280, "height": 900})
    try:
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{json.loads(wait_for(record))['url']}lab?token={token}")
        page.wait_for_function(
            "window.jupyterapp?.restored.then(() => true)", polling=500
        )
        yield Lab(page, folder)
    finally:
        page.close()
        server.terminate()
        server.wait()
