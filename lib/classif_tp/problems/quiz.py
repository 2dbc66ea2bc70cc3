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
        "Type each answer as a number with a decimal point, such as `0.417`: exact, or "
        "to three significant digits or more. Moodle reads no fraction or percentage."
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
    tolerance = _number(part.tolerance)
    choices = [f"={_number(part.answer or 0)}:{tolerance}"]
    for value, hint in part.wrong:
        # Moodle decodes entities once, after it has cut the field at each ~ and }.
        safe = html.escape(web.line(hint), quote=False).replace("#", r"\#")
        safe = safe.replace("}", r"\}").replace("~", "&#126;")
        choices.append(f"%0%{_number(value)}:{tolerance}#{safe}")
    return f"<p>{{{round(part.points / least)}:NUMERICAL:{'~'.join(choices)}}}</p>"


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
