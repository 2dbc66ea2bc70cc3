"""Build the site in each language of course.toml, side by side.

python tools/build_site.py [OPTION of jupyter-book build ...]
"""

import shutil
import subprocess
import sys
from pathlib import Path

from sphinx.errors import ConfigError

import french_sources
from book import settings
from book.language import NAMES
from book.notebook_names import FOLDER
from book.translation import say_what_is_stale

ROOT = Path(__file__).resolve().parents[1]
SITE = ROOT / "_build/html"
COMMAND = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]


def sources(language: str) -> Path:
    return ROOT / french_sources.FOLDER if language == "fr" else ROOT


def main() -> None:
    first, *others = languages = settings.read(ROOT).languages
    if "fr" in languages:
        french_sources.update(ROOT)
    is_site = "--builder" not in sys.argv
    # An edition that is gone, or whose build fails, must not stay published.
    for code in NAMES if is_site else ():
        shutil.rmtree(SITE / code, ignore_errors=True)
    outputs = {first: ROOT} | {code: ROOT / "_build" / code for code in others}
    builds = [
        subprocess.Popen(
            [*COMMAND, "build", str(sources(code)), f"--path-output={output}"]
            + sys.argv[1:]
            + (["--quiet"] if code != first else [])
        )
        for code, output in outputs.items()
    ]
    if any([build.wait() for build in builds]):  # noqa: C419
        sys.exit(1)
    for code in others if is_site else ():
        shutil.copytree(outputs[code] / "_build/html", SITE / code)
        # Binder, Colab and a JupyterHub are given this one folder.
        shutil.copytree(SITE / code / FOLDER, SITE / FOLDER / code)
    if "fr" in languages:
        say_what_is_stale(ROOT)


if __name__ == "__main__":
    try:
        main()
    except (ConfigError, ValueError) as error:
        raise SystemExit(str(error)) from None
