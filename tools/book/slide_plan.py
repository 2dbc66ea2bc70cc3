"""Which parts of a chapter's page become slides, and which the speaker's notes."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import groupby

from bs4 import BeautifulSoup, Tag
from sphinx.locale import get_translation

_ = get_translation("book")
CODE_LINES = 20
PROOF, PROOF_OF = _("Proof"), _("Proof of {}")
BELOW = {"further": _("Further reading"), "code": _("Code"), "more": _("More")}
CLOCK = _("Clock at the end of this slide: {}. This part runs from {} to {}.")


@dataclass
class Slide:
    """One idea. If it overflows, the deck's script continues it on another slide."""

    kind: str
    title: str
    body: str
    section: str = ""
    below: str = ""  # Why it lies below the main line, if it does.
    notes: list[str] = field(default_factory=list)
    step: int = 0  # Its place in the class's plan.
    clock: str = ""


@dataclass
class Step:
    """Where a timed part of the class begins."""

    minutes: int
    advice: str


def children(node: Tag) -> list[Tag]:
    return node.find_all(True, recursive=False)


def html(parts: list[Tag]) -> str:
    return "".join(map(str, parts))


def has(node: Tag, *classes: str) -> bool:
    return set(classes) <= set(node.get_attribute_list("class"))


def code_blocks(code: Tag) -> str:
    """A block for each definition, and several of equal length for a long one."""
    blocks = []
    for part in code.decode_contents().strip().split("\n\n\n"):
        lines = part.split("\n")
        size = math.ceil(len(lines) / math.ceil(len(lines) / CODE_LINES))
        blocks += ["\n".join(lines[i : i + size]) for i in range(0, len(lines), size)]
    return "".join(f"<pre>{block}</pre>" for block in blocks)


def from_cell(cell: Tag) -> Iterator[Slide]:
    """A figure is on the main line; code or a table only if the cell has a title."""
    title, lead = "", ""
    if heading := cell.select_one(".slide-heading"):
        first, *rest = children(heading.extract())
        title, lead = first.decode_contents(), html(rest)
    printed = cell.select(".output.stream pre, .output.text_plain pre")
    texts = (escape(output.text).replace(",", ",<wbr>") for output in printed)
    shown = "".join(f'<pre class="printed">{text}</pre>' for text in texts)
    slides = []
    if has(cell, "tag_slide"):
        code = code_blocks(cell.select(".cell_input pre")[0])
        slides.append(Slide("code", title, lead + code + shown))
    for source in cell.select(".cell_output .highlight-python pre"):
        slides.append(Slide("code", title, lead + code_blocks(source)))
    for output in cell.select(".cell_output figure, .cell_output table"):
        slides.append(Slide(f"{output.name} result", title, lead + str(output)))
    if title and not slides:
        slides.append(Slide("code", title, lead + shown))
    for slide in slides:
        if has(cell, "tag_below") or not (title or slide.kind == "figure result"):
            slide.below = BELOW["code" if slide.kind == "code" else "more"]
        yield slide


def from_box(box: Tag) -> Slide:
    """A statement, a proof, a pitfall or a question."""
    first, *rest = children(box)
    if not has(first, "admonition-title"):
        body = re.sub(r"(?<=>)\w+\. ", "", html([first, *rest]), count=1)  # "Proof. "
        return Slide("proof", PROOF, body)
    title = first.decode_contents()
    if has(box, "proof"):
        title = re.sub(r"</span> \((.*)\)$", r"</span> \1", title, flags=re.S)
        kind = "example" if has(box, "example") else "statement"
        return Slide(kind, title, html(children(rest[0])))
    if has(box, "question"):
        answer = children(rest.pop())[1:]
        for part in answer:
            part["class"] = " ".join([*part.get_attribute_list("class"), "answer"])
        return Slide("question", title, html(rest + answer))
    kind = (
        "proof"
        if has(box, "dropdown")
        else "pitfall"
        if has(box, "warning")
        else "idea"
    )
    return Slide(kind, title, html(rest))


def from_mark(mark: Tag) -> Slide:
    title, *body = children(mark)
    if any(has(node, "admonition") for node in body):
        raise ValueError(f"The slide “{title.text}” holds a box, which is a slide.")
    kinds = [kind for kind in ("exercise", "break") if has(mark, f"slide-{kind}")]
    below = BELOW["more"] if has(mark, "below") else ""
    return Slide([*kinds, "idea"][0], title.decode_contents(), html(body), below=below)


def from_part(part: Tag) -> list[Slide]:
    if has(part, "slide"):
        return [from_mark(part)]
    if has(part, "cell"):
        return list(from_cell(part))
    if has(part, "admonition"):
        return [from_box(part)]
    if tables := part.select("table"):
        return [Slide("table", "", html(tables), below=BELOW["more"])]
    return []


def walk(section: Tag, further: bool = False) -> Iterator[Slide | Step | str | None]:
    """Slides, steps of the plan, paragraphs of notes, and None at each heading."""
    yield None
    heading = section.select(":scope > :is(h1, h2, h3, h4)")[0]
    further = further or bool(section.select(":scope > .pace.further"))
    for part in children(section):
        if part.name == "section":
            yield from walk(part, further)
        elif has(part, "step"):
            minutes = re.findall(r"minutes-(\d+)", " ".join(part["class"]))[0]
            yield Step(int(minutes), part.decode_contents())
        elif slides := from_part(part):
            for slide in slides:
                if slide.kind not in ("exercise", "break"):
                    slide.section = heading.decode_contents()
                    slide.below = BELOW["further"] if further else slide.below
                if slide.kind == "proof":
                    slide.below = slide.below or PROOF
                yield slide
        elif has(part, "cell"):
            yield from map(str, part.select(".cell_output pre"))
        elif part is not heading and part.text.strip() and not has(part, "pace"):
            yield str(part)


def hours(minutes: float) -> str:
    return "{}:{:02}".format(*divmod(round(minutes), 60))


def set_clocks(slides: list[Slide], steps: list[Step]) -> None:
    """Share each step's minutes evenly among its slides of the main line."""
    main_line = (slide for slide in slides if not slide.below)
    for index, group in groupby(main_line, lambda slide: slide.step):
        shown, step = list(group), steps[index]
        start = sum(before.minutes for before in steps[:index])
        shown[0].notes.insert(0, step.advice)
        for count, slide in enumerate(shown if step.minutes else [], start=1):
            times = (
                start + step.minutes * count / len(shown),
                start,
                start + step.minutes,
            )
            slide.clock = CLOCK.format(*map(hours, times))


def plan(page: BeautifulSoup) -> list[Slide]:
    """The chapter's slides, in order."""
    mistakes = html([box.extract() for box in page.select(".mistakes")])
    slides = [Slide("title", page.select("h1")[0].decode_contents(), "")]
    steps = [Step(0, mistakes)]
    waiting: list[str] = []
    statement = ""
    for item in [*walk(page.select("section")[0]), None]:
        if isinstance(item, str):
            waiting.append(item)
            continue
        # What follows a slide comments on it; the rest leads to the next one.
        cut = len(waiting)
        if isinstance(item, Slide):
            cut = int(item.section == slides[-1].section)
        slides[-1].notes += waiting[:cut]
        if isinstance(item, Step):
            steps.append(item)
        elif item:
            item.notes, item.step = waiting[cut:], len(steps) - 1
            if item.kind == "statement":
                statement = item.title.partition("</span>")[0] + "</span>"
            if item.title == PROOF and statement:
                item.title = PROOF_OF.format(statement)
            slides.append(item)
        waiting = []
    set_clocks(slides, steps)
    return slides
