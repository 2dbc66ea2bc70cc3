"""What a chapter shows besides figures: the library's own source, and tables."""

import inspect
import pkgutil
import textwrap
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython import get_ipython
from matplotlib.figure import Figure

from classif.plots.fingerprint import fingerprint
from classif.plots.style import use_theme

__all__ = ["setup", "source", "table"]


class _Markdown(str):
    """Text that a notebook renders, and a terminal prints."""

    def _repr_markdown_(self) -> str:
        return str(self)

    def __repr__(self) -> str:
        return str(self)


def setup() -> None:
    """Use the book's look, and store a fingerprint of its data with each figure."""
    # Loading the inline backend resets the formatters, so it has to come first.
    plt.close(plt.figure())
    use_theme()
    if shell := get_ipython():
        shell.display_formatter.formatters["text/plain"].for_type(
            Figure, lambda figure, printer, _: printer.text(fingerprint(figure))
        )


def source(*names: str) -> str:
    """The library's code for names such as "foundations.knn:vote"."""
    parts, last = [], None
    for name in names:
        code = pkgutil.resolve_name(f"classif.{name}")
        path = inspect.unwrap(code).__module__.replace(".", "/")
        heading = "" if path == last else f"# lib/{path}.py\n"
        parts.append(heading + textwrap.dedent(inspect.getsource(code)))
        last = path
    return _Markdown("```python\n" + "\n\n".join(parts) + "```")


def table(rows: Any, columns: list[str] | None = None, digits: int = 4) -> str:
    """A data frame, or a dict of named rows, with floats to `digits` decimals."""
    if isinstance(rows, dict):
        rows = pd.DataFrame.from_dict(rows, "index", dtype=object, columns=columns)

    def text(value: Any) -> str:
        if pd.isna(value):
            return ""
        if isinstance(value, float):
            return f"{value:z.{digits}f}"
        return str(value).replace("|", r"\|")

    worded = [rows[name].map(lambda v: isinstance(v, str)).any() for name in rows]
    align = ["left", *("left" if words else "right" for words in worded)]
    cells = rows.astype(object).map(text).rename(index=str, columns=text)
    return _Markdown(cells.to_markdown(disable_numparse=True, colalign=align))
