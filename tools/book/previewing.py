"""A build that `tools/preview.py` starts ahead of an edit, so as to show it at once."""

import sys
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

# Beside the site: the pages that are out of date, and wait until someone opens them.
PUT_OFF = "put-off.txt"


def wait_for_an_edit(app: Sphinx) -> None:
    """Sphinx is loaded by now. The pages to read come on the standard input."""
    if not app.config.preview_waits:
        return
    if not (wanted := set(sys.stdin.read().splitlines())):
        raise SystemExit

    def read_only_those(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
        Path(app.outdir).with_name(PUT_OFF).write_text("\n".join({*pages} - wanted))
        pages[:] = [page for page in pages if page in wanted]

    app.connect("env-before-read-docs", read_only_those, priority=900)
    # The search's index and the student's folder wait for a whole build.
    for listener in list(app.events.listeners["build-finished"]):
        if listener.handler.__module__.startswith("book."):
            app.disconnect(listener.id)


def setup(app: Sphinx) -> None:
    app.add_config_value("preview_waits", False, "")
    app.connect("builder-inited", wait_for_an_edit, priority=999)
