"""What the setting `chapters` leaves out moves under "Beyond this course".

Nothing is removed, so every number and link stays. A passage is tied to its chapter by
the first number in its heading or its row, in any language.
"""

import re
from collections.abc import Iterable

from docutils import nodes
from docutils.statemachine import StringList
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.locale import get_translation
from sphinx.util.docutils import SphinxDirective

from book.settings import Course, chapter_of

_ = get_translation("book")
GUIDE = "chapters/teachers-guide"


def beyond() -> str:
    return str(_("Beyond this course"))


def number_in(text: str) -> int | None:
    match = re.search(r"\d+", text)
    return int(match[0]) if match else None


def spans(chapters: tuple[int, ...]) -> str:
    """As in "1–8, 11"."""
    firsts = [n for n in chapters if n - 1 not in chapters]
    lasts = [n for n in chapters if n + 1 not in chapters]
    pairs = zip(firsts, lasts, strict=True)
    return ", ".join(str(a) if a == b else f"{a}–{b}" for a, b in pairs)


class Passage(SphinxDirective):
    has_content = True

    def parsed(self, lines: Iterable[str]) -> list[nodes.Node]:
        box = nodes.container()
        self.state.nested_parse(StringList(list(lines)), self.content_offset, box)
        return list(box.children)


class TaughtChapters(Passage):
    """A sentence that names the chapters taught, unless they all are."""

    def run(self) -> list[nodes.Node]:
        if not (chapters := self.config.course.chapters):
            return []
        sentence = _("Chapters taught in this course: {chapters}.")
        return [nodes.paragraph(text=sentence.format(chapters=spans(chapters)))]


class ChapterTables(Passage):
    """The front page's tables, whose rows are dealt again into two."""

    def run(self) -> list[nodes.Node]:
        course, lines = self.config.course, list(self.content)
        if course.chapters is None:
            return self.parsed(lines)
        rule = max(i for i, line in enumerate(lines) if re.match(r"\|[ :]*-", line))
        rows = [line for line in lines if re.match(r"\| *\d", line)]
        text = []
        for title, taught in (_("This course"), True), (beyond(), False):
            if own := [r for r in rows if course.teaches(number_in(r)) == taught]:
                text += [f"```{{rubric}} {title}", ":heading-level: 2", "```", ""]
                text += [*lines[rule - 1 : rule + 1], *own, ""]
        return self.parsed(text)


def keep_entries(toctree: addnodes.toctree, entries: list[tuple[str, str]]) -> None:
    toctree["entries"] = entries
    toctree["includefiles"] = [page for _title, page in entries]


def split_contents(tree: nodes.document, course: Course, numbered: bool) -> None:
    """Serves the sidebar, and the lists of sheets and of solutions."""
    parts = [
        toctree
        for toctree in tree.findall(addnodes.toctree)
        if any(map(chapter_of, toctree["includefiles"]))
        and bool(toctree["numbered"]) == numbered
    ]
    left_out = []
    for part in parts:
        out = [e for e in part["entries"] if not course.teaches(chapter_of(e[1]))]
        keep_entries(part, [entry for entry in part["entries"] if entry not in out])
        left_out += out
    if left_out:
        last = parts[-1].deepcopy()
        keep_entries(last, left_out)
        last["caption"] = last["rawcaption"] = beyond()
        parts[-1].parent.append(last)
    for part in parts:
        if not part["entries"]:
            part.parent.remove(part)


def split_formulas(tree: nodes.document, course: Course) -> None:
    """The formulas of other chapters follow the summary, and are not printed."""
    for summary in list(tree.findall(nodes.container)):
        if "formula-summary" not in summary["classes"]:
            continue
        rest, taught = nodes.container(classes=["d-print-none"], is_div=True), True
        for node in list(summary.children):
            if isinstance(node, nodes.rubric):
                taught = course.teaches(number_in(node.astext()))
            if not taught:
                summary.remove(node)
                rest += node
        if rest.children:
            rest.insert(0, nodes.rubric("", beyond(), **{"heading-level": 2}))
            summary.parent.insert(summary.parent.index(summary) + 1, rest)


def subsections(section: nodes.Element) -> list[nodes.section]:
    return [node for node in section.children if isinstance(node, nodes.section)]


def split_plans(guide: nodes.Element, course: Course) -> None:
    """The guide's last two sections hold the plans: of the course, and of the rest."""
    own, rest = subsections(guide)[-2:]
    plans = subsections(own) + subsections(rest)
    own[:] = [node for node in own.children if node not in plans]
    own[0] = nodes.title(text=_("The classes of this course"))
    rest[:] = [nodes.title(text=beyond())]
    for plan in plans:
        (own if course.teaches(number_in(plan[0].astext())) else rest).append(plan)
    if not subsections(rest):
        guide.remove(rest)


def follow_the_course(app: Sphinx, tree: nodes.document) -> None:
    course, page = app.config.course, app.env.docname
    if course.chapters is None:
        return
    for numbered in True, False:
        split_contents(tree, course, numbered)
    split_formulas(tree, course)
    if page == GUIDE:
        split_plans(tree.next_node(nodes.section), course)
    if not course.teaches(chapter := chapter_of(page)):
        notice = _("Chapter {number} is beyond this course.").format(number=chapter)
        line = nodes.paragraph("", "", nodes.emphasis(text=notice), classes=["beyond"])
        tree.next_node(nodes.section).insert(1, line)


def setup(app: Sphinx) -> None:
    app.add_directive("taught-chapters", TaughtChapters)
    app.add_directive("chapter-tables", ChapterTables)
    # Before Sphinx collects the headings and the contents.
    app.connect("doctree-read", follow_the_course, priority=400)
