"""The notice that a taught chapter needs one that is not taught, or not yet.

The guide's table is the one source. It is no warning: the teacher may have a reason.
"""

import re
from collections.abc import Iterable, Iterator

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.locale import get_translation
from sphinx.util import logging

from book.beyond import GUIDE, Passage
from book.settings import Course

_ = get_translation("book")


def read_needs(lines: Iterable[str]) -> dict[int, list[int]]:
    """A row holds pairs of cells: a chapter, and the chapters that it needs."""
    needs: dict[int, list[int]] = {}
    for row in filter(re.compile(r"\| *\d").match, lines):
        cells = [list(map(int, re.findall(r"\d+", cell))) for cell in row.split("|")]
        pairs = zip(cells[1::2], cells[2::2], strict=False)
        needs |= {chapter[0]: needed for chapter, needed in pairs if chapter}
    return needs


def gaps(needs: dict[int, list[int]], course: Course) -> Iterator[str]:
    for chapter in filter(course.teaches, sorted(needs)):
        for needed in needs[chapter]:
            own, other = course.dates(chapter), course.dates(needed)
            if not course.teaches(needed):
                text = _(
                    "Chapter {chapter} needs chapter {needed}, which is not taught."
                )
            elif own and other and own[0] < other[0]:
                text = _("Chapter {chapter} needs chapter {needed}, which comes later.")
            else:
                continue
            yield text.format(chapter=chapter, needed=needed)


class ChapterNeeds(Passage):
    """The table of what each chapter needs, followed by this course's gaps."""

    def run(self) -> list[nodes.Node]:
        found = list(gaps(read_needs(self.content), self.config.course))
        self.env.metadata[self.env.docname]["gaps"] = found
        notice = nodes.note("", *(nodes.paragraph(text=gap) for gap in found))
        return self.parsed(self.content) + ([notice] if found else [])


def say_gaps(app: Sphinx, error: Exception | None) -> None:
    for gap in app.env.metadata.get(GUIDE, {}).get("gaps", []):
        logging.getLogger(__name__).info("course.toml: %s", gap, color="yellow")


def setup(app: Sphinx) -> None:
    app.add_directive("chapter-needs", ChapterNeeds)
    app.connect("build-finished", say_gaps, priority=900)
