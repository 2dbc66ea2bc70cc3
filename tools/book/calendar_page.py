"""`{calendar}`: each class's date, reading, slides, sheet and homework."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.locale import get_translation

from book import class_plan
from book.holding_back import is_held_back
from book.language import spelt_date
from book.plan_marks import Reading
from book.settings import chapter_of
from book.term import Day

_ = get_translation("book")
# The site is built once, and read for weeks: the browser finds the next date.
NEXT = """<script>
addEventListener("DOMContentLoaded", () => {
  const now = new Date();
  const today = new Date(now - 60000 * now.getTimezoneOffset()).toJSON().slice(0, 10);
  const next = [...document.querySelectorAll("section[id^=day-]")]
    .find((day) => day.id.slice(4) >= today);
  if (!next) return;
  const line = document.querySelector(".next-date");
  const title = next.querySelector("h2").cloneNode(true);
  title.querySelector(".headerlink")?.remove();
  line.append(" ", Object.assign(document.createElement("a"), {
    href: `#${next.id}`, textContent: title.textContent,
  }));
  line.classList.remove("d-none");
});
</script>"""


def listed(numbers: set[int]) -> str:
    return ", ".join(map(str, sorted(numbers)))


class Calendar(Reading):
    """With no dates in `course.toml`, the classes in their order."""

    def run(self) -> list[nodes.Node]:
        course = self.config.course
        self.names = {
            number: Path(page).name
            for page in sorted(self.env.found_docs)
            if page.startswith("chapters/") and (number := chapter_of(page))
        }
        if not course.calendar:
            return [self.undated(n) for n in self.names if course.teaches(n)]
        label = nodes.strong(text=_("Coming next:"))
        line = nodes.paragraph("", "", label, classes=["next-date", "d-none"])
        pointer = [line, nodes.raw("", NEXT, format="html")]
        shown = nodes.container("", *pointer, classes=["d-print-none"], is_div=True)
        return [shown, *map(self.dated, course.calendar)]

    def undated(self, chapter: int) -> nodes.section:
        title = _("Chapter {number}").format(number=chapter)
        part = nodes.section("", nodes.title(text=title), ids=[f"chapter-{chapter}"])
        part.extend(self.bullets(self.work(chapter, finished=True)))
        return part

    def dated(self, day: Day) -> nodes.section:
        title = nodes.title(text=self.spelt(day.date))
        part = nodes.section("", title, ids=[f"day-{day.date}"])
        if not (day.chapters or day.tp or day.exam):
            part += nodes.paragraph(text=_("There is no class."))
        if day.note:
            part += nodes.paragraph("", "", nodes.emphasis(text=day.note))
        for chapter in day.chapters:
            finished = day.date == self.config.course.dates(chapter)[-1]
            part.extend(self.bullets(self.work(chapter, finished)))
        part.extend(self.bullets(self.assessments(day)))
        return part

    def spelt(self, day: date) -> str:
        text = spelt_date(day, "full", self.config.language)
        return text[0].upper() + text[1:]

    def bullets(self, lines: Iterator[str]) -> list[nodes.Node]:
        return list(self.parsed("\n".join(f"- {line}" for line in lines)).children)

    def work(self, number: int, finished: bool) -> Iterator[str]:
        """A chapter that takes several classes has its homework after the last."""
        name = self.names[number]
        chapter, sheet = self.notebook(f"chapters/{name}"), self.sheet(name)
        steps = class_plan.steps(chapter, sheet)
        title = re.search(r"^# (.+)", "\n".join(c.source for c in chapter.cells), re.M)
        in_class = {step.number for step in steps if step.kind == "exercise"}
        further = [s.label for s in steps if s.kind == "further" and s.label]
        words = {
            "number": number,
            "title": title[1] if title else name,
            "chapter": f"{name}.ipynb",
            "slides": f"../slides/{name}.html",
            "sheet": f"../exercises/{name}.ipynb",
            "solutions": f"../exercises/solutions/{name}.ipynb",
            "drills": f"../exercises/drills/{name}.html",
            "in_class": listed(in_class),
            "at_home": listed(sheet.keys() - in_class),
            "sections": " · ".join(f"{{ref}}`{label}`" for label in further),
        }
        lines = [
            _("**Read** [chapter {number}, {title}]({chapter})."),
            _(
                '**In class:** the <a href="{slides}">slides</a>, and exercises '
                "{in_class} of [sheet {number}]({sheet})."
            ),
        ]
        if finished and words["at_home"]:
            lines.append(_("**Homework:** exercises {at_home} of the same sheet."))
        if finished and f"exercises/drills/{name}" in self.env.found_docs:
            lines.append(_('**Practise** with the <a href="{drills}">drills</a>.'))
        if finished and words["sections"]:
            lines.append(_("**Further reading:** {sections}"))
        held_back = is_held_back(f"exercises/solutions/{name}", self.config.course)
        if finished and not held_back:
            lines.append(
                _("**Afterwards,** compare with the [solutions]({solutions}).")
            )
        return (line.format(**words) for line in lines)

    def assessments(self, day: Day) -> Iterator[str]:
        if day.tp:
            text = _("**The TP is due.** The [sample TP]({tp}) shows its form.")
            yield text.format(tp="../exercises/tp/tp.ipynb")
        if day.exam:
            text = _(
                "**The exam.** Revise with the [summary of formulas]({formulas}) and "
                "the [mock exams]({exams})."
            )
            yield text.format(
                formulas="formulas.md", exams="../exercises/exams/index.md"
            )


def setup(app: Sphinx) -> None:
    app.add_directive("calendar", Calendar)
