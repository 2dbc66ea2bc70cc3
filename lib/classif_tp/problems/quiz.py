"""Moodle XML: a category for each problem, which holds its pool of cloze questions."""

import html
from pathlib import Path
from random import Random
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from classif_tp.errors import Refusal
from classif_tp.language import _, speaking
from classif_tp.pack.files import write_whole
from classif_tp.problems import web
from classif_tp.problems.problem import Part, Problem, Text

POOL = 20
# Moodle's themes draw no rules in a table, and leave no room between its columns.
TABLE = '<table class="table table-sm table-bordered" style="width:auto">'

# A box is as wide as its longest choice, which would tell the length of the answer.
# So each has this choice too, worth nothing.
WIDE = "%0%-9999999999999999:0"


def write(out: Path, problems: list[Problem], language: str, rng: Random) -> list[str]:
    """Write the file; gives lines that say what it holds."""
    pools = [(p, p.draws("quiz", POOL, rng)) for p in problems if p.automatic]
    if not pools:
        raise Refusal("No problem of these chapters has drawn numbers and answers.")
    quiz = Element("quiz")
    with speaking(language):
        for problem, draws in pools:
            texts = [draw.text(language) for draw in draws]
            chapter = _("Chapter {number}").format(number=f"{max(problem.chapters):02}")
            # In the path of a category, a slash that is meant is doubled.
            name = f"{texts[0].title} ({problem.name})".replace("/", "//")
            category = SubElement(quiz, "question", type="category")
            _add(category, "category", f"$course$/top/Classification/{chapter}/{name}")
            quiz.extend(_question(text, n) for n, text in enumerate(texts, 1))
    ElementTree.indent(quiz)
    write_whole(out, ElementTree.tostring(quiz, "UTF-8", xml_declaration=True))
    lines = [
        f"{p.minutes:3g} min {len(draws):3} variants  {p.name}" for p, draws in pools
    ]
    if left := [p.path.name for p in problems if p.private and not p.automatic]:
        lines.append(
            f"Left out, for want of a `draw` or an `answer`: {', '.join(left)}."
        )
    return lines


def _question(text: Text, number: int) -> Element:
    body = web.block(text.statement)
    if text.figure:
        alt = html.escape(text.alt)
        body += f'<p><img src="@@PLUGINFILE@@/figure.png" width="330" alt="{alt}"></p>'
    least = min(part.points for part in text.parts)
    body += _list([web.block(p.ask) + _field(p, least) for p in text.parts])
    form = _(
        "Give a whole number in full. Give any other with a decimal point, as in "
        "`0.417`, to at least three significant digits, or more if the question asks. "
        "Type no fraction or percentage: Moodle would read `3/4` as 3."
    )
    question = Element("question", type="cloze")
    _add(question, "name", f"{text.title} {number:02}")
    statement = _add_html(question, "questiontext", body + web.block(form))
    if text.figure:
        file = SubElement(
            statement, "file", name="figure.png", path="/", encoding="base64"
        )
        file.text = web.encoded(text.figure)
    solutions = [web.block(part.solution) for part in text.parts]
    _add_html(question, "generalfeedback", _list(solutions))
    return question


def _field(part: Part, least: float) -> str:
    """The box of one answer. Its weight must be a whole number."""
    choices = [f"={_number(part.answer or 0)}:{_number(part.tolerance)}"]
    for value, hint in part.wrong:
        # Moodle decodes entities once, after it has cut the field at each ~ and }.
        safe = html.escape(web.line(hint), quote=False).replace("#", r"\#")
        safe = safe.replace("}", r"\}").replace("~", "&#126;")
        choices.append(f"%0%{_number(value)}:{_number(_reach(part, value))}#{safe}")
    choices.append(WIDE)
    return f"<p>{{{round(part.points / least)}:NUMERICAL:{'~'.join(choices)}}}</p>"


def _reach(part: Part, slip: float) -> float:
    """How far from a slip its hint is given: rounding to three digits must keep it."""
    if not part.tolerance and slip == round(slip):
        return 0
    others = [part.answer or 0, *(value for value, _ in part.wrong if value != slip)]
    halfway = min(abs(slip - other) for other in others) / 2
    return min(max(part.tolerance, abs(slip) / 200), halfway)


def _number(value: float) -> str:
    """With a point in every language: Moodle would read 0,125 as 125."""
    return f"{value:z.12f}".rstrip("0").rstrip(".")


def _list(items: list[str]) -> str:
    return f"<ol>{''.join(f'<li>{item}</li>' for item in items)}</ol>"


def _add(parent: Element, tag: str, text: str) -> Element:
    child = SubElement(parent, tag)
    SubElement(child, "text").text = text
    return child


def _add_html(parent: Element, tag: str, text: str) -> Element:
    child = _add(parent, tag, text.replace("<table>", TABLE))
    child.set("format", "html")
    return child
