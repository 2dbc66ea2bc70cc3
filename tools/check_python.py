"""Stop `make` with a message, before it installs on a Python that we do not support."""

import sys

if not (3, 11) <= sys.version_info[:2] <= (3, 13):
    sys.exit(
        "The book needs Python 3.11, 3.12 or 3.13, and this is "
        + sys.version.split()[0]
        + ".\nName another, as in `make PYTHON=python3.12`. To run the notebooks "
        "only, follow chapters/getting-started.md, which fetches the right Python."
    )
