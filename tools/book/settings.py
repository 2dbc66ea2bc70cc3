"""Where the book is published."""

import os

from sphinx.application import Sphinx
from sphinx.config import Config


def add_launch_buttons(app: Sphinx, config: Config) -> None:
    """Point the buttons at BOOK_REPOSITORY; without it, show none."""
    address = os.environ.get("BOOK_REPOSITORY", "").rstrip("/")
    binder = {
        "binderhub_url": "https://mybinder.org",
        "notebook_interface": "jupyterlab",
    }
    config.html_theme_options.update(
        repository_url=address,
        repository_branch="main",
        use_repository_button=bool(address),
        launch_buttons=binder if address else {},
    )


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_launch_buttons)
