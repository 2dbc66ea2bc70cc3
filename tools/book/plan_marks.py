"""The directives that time a class, and `{class-plan}`, which makes a table of them.

Each mark leaves a hidden passage for the deck. The page shows only whether a section
is core or further reading.
"""

import re
from pathlib import Path

import nbformat
from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.locale import get_translation
from sphinx.util.docutils import SphinxDirective

from book import class_plan
from book.class_plan import Exercise, Step

_ = get_translation("book")
CORE = _("Core, {} minutes.")
FURTHER = _("Further reading.")
BREAK = _("Break")
MINUTES = _("{} minutes")
EXERCISE = _("Exercise {}: {}")
ON_THE_SHEET = _("{} See sheet {}.")
CODE = _("*(Code on the sheet.)*")
SECTION = _("Section %s")
TITLED = _("{}: {}")
LINKS = _("[Chapter]({0}.ipynb), {1}slides{2}, [sheet](../exercises/{0}.ipynb).")
COLUMNS = _("| Minutes | What | How |")
VOTE = _("Take a vote on each, then show its answer.")
TO_READ = _("**To read.** {}")
AT_HOME = _("**At home.** Exercises {}.")
MISTAKES = _("**Mistakes to expect.** {}")
# A link or a label of the sheet, which would lead nowhere, or be defined twice.
LINK_OR_LABEL = re.compile(r"\[([^\]]+)\]\([^)]+\.(?:ipynb|md)\)|(?<=\$\$) \([\w-]+\)")


class Reading(SphinxDirective):
    """A directive that reads other pages of the book, and writes MyST."""

    def notebook(self, page: str) -> nbformat.NotebookNode:
        """The page's source as the build reads it, with its quoted values."""
        path = Path(self.env.doc2path(page))
        self.env.note_dependency(str(path))
        source = [path.read_text(encoding="utf-8")]
        self.env.events.emit("source-read", page, source)
        return nbformat.reads(source[0], as_version=4)

    def sheet(self, name: str) -> dict[int, Exercise]:
        return class_plan.exercises(self.notebook(f"exercises/{name}"))

    def parsed(self, text: str, *classes: str) -> nodes.container:
        box = nodes.container(classes=list(classes), only=True)
        self.state.nested_parse(StringList(text.splitlines()), 0, box)
        return box


class Mark(Reading):
    """`{questions} 15`, or `{mistakes}`. What it holds is advice to the teacher."""

    has_content = True
    optional_arguments = 1

    def number(self) -> int:
        if not (self.arguments and self.arguments[0].isdecimal()):
            raise self.error(f"{{{self.name}}} needs a whole number after it.")
        return int(self.arguments[0])

    def step(self, minutes: int) -> nodes.container:
        advice = "\n".join(self.content) or (
            str(VOTE) if self.name == "questions" else ""
        )
        return self.parsed(advice, "step", f"minutes-{minutes}")

    def pace(self, text: str) -> nodes.paragraph:
        line = nodes.emphasis(text=text)
        return nodes.paragraph("", "", line, classes=["pace", self.name])

    def slide(self, title: str, body: str) -> nodes.container:
        return self.parsed(f"{title}\n\n{body}", "slide", f"slide-{self.name}")

    def run(self) -> list[nodes.Node]:
        match self.name:
            case "core":
                return [self.pace(CORE.format(self.number())), self.step(self.number())]
            case "further":
                return [self.pace(str(FURTHER))]
            case "break":
                pause = self.slide(str(BREAK), MINUTES.format(self.number()))
                return [self.step(self.number()), pause]
            case "exercise":
                return self.exercise(self.number(), Path(self.env.docname).name)
            case "questions":
                return [self.step(self.number())]
        return [self.parsed(MISTAKES.format(" ".join(self.content)), "mistakes")]

    def exercise(self, number: int, name: str) -> list[nodes.Node]:
        if not (exercise := self.sheet(name).get(number)):
            raise self.error(f"The sheet {name} has no exercise {number}.")
        where = ON_THE_SHEET.format(exercise.task, int(name[:2]))
        text = f"\n\n{CODE}\n\n".join(exercise.passages)
        text = LINK_OR_LABEL.sub(lambda link: link[1] or "", text)
        title = EXERCISE.format(number, exercise.title)
        return [self.step(exercise.minutes), self.slide(title, f"*{where}*\n\n{text}")]


def section(step: Step) -> str:
    if not step.label:
        return step.title
    return TITLED.format(f"{{numref}}`{SECTION} <{step.label}>`", step.title)


def row(step: Step) -> str:
    what = {
        "exercise": EXERCISE.format(step.number, step.title),
        "break": BREAK,
    }.get(step.kind, section(step))
    advice = step.advice or (VOTE if step.kind == "questions" else "")
    return f"| {step.minutes} | {what} | {advice} |"


class ClassPlan(Reading):
    """The plan of the chapter whose file name follows."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        name = self.arguments[0]
        sheet = self.sheet(name)
        steps = class_plan.steps(self.notebook(f"chapters/{name}"), sheet)
        rows = [row(step) for step in steps if step.minutes]
        links = LINKS.format(name, f'<a href="../slides/{name}.html">', "</a>")
        parts = [links, "\n".join([str(COLUMNS), "|--:|---|---|", *rows])]
        if reading := [section(step) for step in steps if step.kind == "further"]:
            parts.append(TO_READ.format("; ".join(reading)))
        if left := sorted(sheet.keys() - {step.number for step in steps}):
            parts.append(AT_HOME.format(", ".join(map(str, left))))
        parts += [MISTAKES.format(s.advice) for s in steps if s.kind == "mistakes"]
        return list(self.parsed("\n\n".join(parts)).children)


def setup(app: Sphinx) -> None:
    for name in ("core", "further", "exercise", "break", "questions", "mistakes"):
        app.add_directive(name, Mark)
    app.add_directive("class-plan", ClassPlan)
