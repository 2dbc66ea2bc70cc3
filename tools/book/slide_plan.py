"""Which parts of a chapter's page become slides, and which the speaker's notes."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape

from bs4 import BeautifulSoup, Tag

from book.plain_text import plain_text

CODE_LINES = 20


@dataclass
class Slide:
    """One idea. If it overflows, the deck's script continues it on another slide."""

    kind: str
    title: str
    body: str
    section: str = ""
    below: str = ""  # Why it lies below the main line, if it does.
    notes: list[str] = field(default_factory=list)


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
    if has(cell, "tag_slide"):
        printed = cell.select(".output.stream pre, .output.text_plain pre")
        shown = "".join(f'<pre class="printed">{escape(p.text)}</pre>' for p in printed)
        yield Slide("code", "", code_blocks(cell.select(".cell_input pre")[0]) + shown)
    for code in cell.select(".cell_output .highlight-python pre"):
        yield Slide("code", "", code_blocks(code))
    for output in cell.select(".cell_output figure, .cell_output table"):
        yield Slide(f"{output.name} result", "", str(output))


def from_box(box: Tag) -> Slide:
    """A statement, a proof, a pitfall or a question."""
    first, *rest = children(box)
    if not has(first, "admonition-title"):
        body = html([first, *rest]).replace("Proof. ", "", 1)
        return Slide("proof", "Proof", body)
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


def from_part(part: Tag, summary: bool) -> list[Slide]:
    if has(part, "slide"):
        title, *body = children(part)
        inner = [node for node in body if has(node, "admonition")]
        if inner:
            raise ValueError(f"The slide “{title.text}” holds a box, which is a slide.")
        return [Slide("idea", title.decode_contents(), html(body))]
    if has(part, "cell"):
        return list(from_cell(part))
    if has(part, "admonition"):
        return [from_box(part)]
    if tables := part.select("table"):
        return [Slide("table", "", html(tables))]
    return [Slide("summary", "", str(part))] if summary and part.name == "ul" else []


def walk(section: Tag, below: str = "") -> Iterator[Slide | str | None]:
    """Slides, paragraphs of notes, and None where a section begins."""
    yield None
    heading = section.select(":scope > :is(h1, h2, h3, h4)")[0]
    if section.select(":scope > .pace.further"):
        below = "Further reading"
    for part in children(section):
        if part.name == "section":
            yield from walk(part, below)
            continue
        slides = from_part(part, heading.text.endswith("What to remember"))
        for slide in slides:
            slide.section = heading.decode_contents()
            slide.below = below or ("Proof" if slide.kind == "proof" else "")
            yield slide
        if not slides and part is not heading:
            said = part.select(".cell_output") if has(part, "cell") else [part]
            yield from filter(None, [plain_text(*said)])


def plan(page: BeautifulSoup) -> tuple[str, list[Slide]]:
    """The chapter's title and its slides, in order."""
    title = page.select("h1")[0]
    slides = [Slide("title", title.decode_contents(), "")]
    waiting: list[str] = []
    statement = ""
    for item in [*walk(page.select("section")[0]), None]:
        if isinstance(item, str):
            waiting.append(item)
            continue
        # What follows a slide comments on it; the rest leads to the next one.
        cut = 1 if item else len(waiting)
        if item and item.section != slides[-1].section:
            cut = 0
        slides[-1].notes += waiting[:cut]
        if item:
            item.notes = waiting[cut:]
            if item.kind == "statement":
                statement = item.title.partition("</span>")[0] + "</span>"
            if item.title == "Proof" and statement:
                item.title = f"Proof of {statement}"
            slides.append(item)
        waiting = []
    return plain_text(title), slides
