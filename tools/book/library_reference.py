"""The library's reference, from its docstrings."""

import re
from typing import Any

from sphinx.application import Sphinx

ATTRIBUTE = re.compile(r"^:(ivar|vartype) [^:]+:")
# scikit-learn adds these methods to every estimator.
ROUTING = re.compile(r"set_\w+_request")


def skip_routing(app: Sphinx, what: str, name: str, *_: Any) -> bool | None:
    return True if ROUTING.fullmatch(name) else None


def keep_underscores(app: Sphinx, *details: Any) -> None:
    """reStructuredText would read `coef_` as a link, and drop its underscore."""
    lines = details[-1]
    lines[:] = [
        ATTRIBUTE.sub(lambda field: field[0].replace("_", r"\_"), line)
        for line in lines
    ]


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("autodoc-process-docstring", keep_underscores, priority=900)
    app.connect("autodoc-skip-member", skip_routing)
