"""Solutions that are not published yet.

A notice takes the place of such a page's source, so that every link to it works, and
no edition, index or figure is ever made from its content.
"""

import re
import shutil
from pathlib import Path

import nbformat
from sphinx.application import Sphinx
from sphinx.locale import get_translation

from book.settings import Course

SHEET = re.compile(r"exercises/solutions/(\d+)-.*")
ASSESSED = re.compile(r"exercises/tp/solution.*|exercises/exams/.*-solutions.*")
_ = get_translation("book")
NOTICE = _("These solutions are not published yet.")


def is_held_back(page: str, course: Course) -> bool:
    if course.solutions is None:
        return False
    if sheet := SHEET.fullmatch(page):
        return int(sheet[1]) > course.solutions
    return bool(ASSESSED.fullmatch(page))


def replace_by_notice(app: Sphinx, page: str, source: list[str]) -> None:
    if is_held_back(page, app.config.course):
        cells = nbformat.reads(source[0], as_version=4).cells
        title = re.search(r"^# .*", "\n".join(c.source for c in cells), re.M)
        notice = nbformat.v4.new_markdown_cell(
            f"{title[0] if title else ''}\n\n{NOTICE}"
        )
        source[0] = nbformat.writes(nbformat.v4.new_notebook(cells=[notice]))


def forget_earlier_site(app: Sphinx) -> None:
    """Sphinx deletes nothing, so a site that published other solutions must go."""
    if app.builder.name != "html":
        return
    stamp = Path(app.doctreedir, "solutions")
    setting = f"{app.config.course.solutions} {app.config.language}"
    if not stamp.exists() or stamp.read_text() != setting:
        shutil.rmtree(app.outdir)
        Path(app.outdir).mkdir()
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.write_text(setting)


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", forget_earlier_site, priority=1)
    app.connect("source-read", replace_by_notice, priority=100)
