"""MathJax, run in V8 by the build. A formula is typeset once, and kept on disk."""

import hashlib
import json
import sqlite3
from contextlib import ExitStack
from functools import cached_property
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

from py_mini_racer import JSEvalException, MiniRacer

PACKAGE = distribution("sphinx-mathjax-offline")
MATHJAX = Path(str(PACKAGE.locate_file("sphinx-mathjax-offline/static/mathjax")))
FONTS = MATHJAX / "output/chtml/fonts/woff-v2"
COMPONENTS = (
    "startup.js",
    "core.js",
    "adaptors/liteDOM.js",
    "input/tex-full.js",
    "output/chtml.js",
    "output/chtml/fonts/tex.js",
    "a11y/assistive-mml.js",
)
SCRIPT = Path(__file__).with_name("typeset.js").read_text(encoding="utf-8")


class Formula(NamedTuple):
    """The HTML holds MathML, for screen readers. The width is in em."""

    html: str
    width: float


class Typesetter:
    """Call it on TeX. Builds may share a `folder`, even at the same time."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        version = hashlib.sha256(f"{PACKAGE.version}{SCRIPT}".encode()).hexdigest()[:12]
        self.store = sqlite3.connect(folder / f"{version}.sqlite", isolation_level=None)
        self.store.executescript(
            "PRAGMA synchronous = OFF; PRAGMA busy_timeout = 60000;"
            "CREATE TABLE IF NOT EXISTS calls (call TEXT PRIMARY KEY, result TEXT)"
        )
        self.resources = ExitStack()
        self.resources.callback(self.store.close)

    def __call__(self, tex: str, display: bool = False) -> Formula:
        """Raises ValueError, with MathJax's reason, if the TeX is wrong."""
        return Formula(*self.result("typeset", tex, display))

    def stylesheet(self) -> str:
        return self.result("stylesheet")

    def close(self) -> None:
        self.resources.close()

    def result(self, *call: Any) -> Any:
        key = json.dumps(call)
        rows = self.store.execute("SELECT result FROM calls WHERE call = ?", [key])
        for (known,) in rows.fetchall():
            return json.loads(known)
        try:
            result = self.engine.call(*call)
        except JSEvalException as error:
            reason = str(error).splitlines()[0].partition("Error: ")[2]
            raise ValueError(reason) from None
        self.store.execute(
            "REPLACE INTO calls VALUES (?, ?)", [key, json.dumps(result)]
        )
        return result

    @cached_property
    def engine(self) -> MiniRacer:
        engine = self.resources.enter_context(MiniRacer())
        sources = {name: (MATHJAX / name).read_text("utf-8") for name in COMPONENTS}
        engine.eval(f"const SOURCES = {json.dumps(sources)};\n{SCRIPT}")
        started: Any = engine.eval("MathJax.startup.promise")
        started.get()
        return engine
