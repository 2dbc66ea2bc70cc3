"""One language of the preview. Between edits a build waits, with Sphinx loaded."""

import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from book.previewing import PUT_OFF

BUILD = """
import sys
from jupyter_book.sphinx import build_sphinx
settings = {"nb_execution_mode": "off", "nitpicky": True}
settings["latex_individualpages"] = False
settings["preview_waits"] = sys.argv[2] == "True"
sys.exit(bool(build_sphinx(".", sys.argv[1], noconfig=True, path_config="_config.yml",
                           confoverrides=settings, quiet=True)))
"""


class Edition:
    """It starts with a whole build, which `finish` waits for."""

    def __init__(self, sources: Path, site: Path) -> None:
        self.sources, self.site, self.failed = sources, site, False
        site.with_name(PUT_OFF).unlink(missing_ok=True)
        self.build = self.start(waits=False)

    def start(self, waits: bool) -> subprocess.Popen[str]:
        command = [sys.executable, "-c", BUILD, str(self.site), str(waits)]
        return subprocess.Popen(
            command, cwd=self.sources, stdin=subprocess.PIPE, text=True
        )

    def finish(self, pages: Iterable[str]) -> None:
        self.build.communicate("\n".join(pages))
        self.failed = bool(self.build.returncode)
        if not self.failed:
            self.build = self.start(waits=True)

    def put_off(self, files: set[Path]) -> set[str]:
        """The pages, among these files of the site, that are out of date."""
        listing = self.site.with_name(PUT_OFF)
        pages = listing.read_text().splitlines() if listing.exists() else []
        return {page for page in pages if self.site / f"{page}.html" in files}

    def stop(self) -> None:
        self.build.kill()
        self.build.wait()
