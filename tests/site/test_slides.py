"""Every slide, opened from a lone file with no network."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from built_site import SITE
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted(path.stem for path in ROOT.glob("chapters/[0-9]*.ipynb"))
FAULTS = (Path(__file__).parent / "slide_faults.js").read_text(encoding="utf-8")
MAIN_LINE = ".slides > section > section:first-child"


@pytest.fixture
def project(site, start, browser, tmp_path):
    context = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True)
    page, faults = context.new_page(), []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("requestfailed", lambda request: faults.append(request.url[:100]))

    def open_deck(chapter, query="", edition=""):
        copy = shutil.copy(SITE / f"{start}{edition}slides/{chapter}.html", tmp_path)
        page.goto(Path(copy).as_uri() + query)
        page.wait_for_function("Reveal.isReady()")
        return page

    yield open_deck
    context.close()
    assert faults == []


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_slide_fits_and_can_be_read_from_the_back(project, chapter, edition):
    page = project(chapter, edition=edition)
    assert page.evaluate(FAULTS) == []

    cells = nbformat.read(ROOT / f"chapters/{chapter}.ipynb", 4).cells
    text = "\n".join(cell.source for cell in cells)
    boxes = page.locator(":is(.statement, .example):not(.continued) h2 .caption-number")
    assert boxes.count() == len(re.findall(r"^:::+\{prf:(?!proof)", text, re.M))
    figures = sum("figure" in cell.metadata.get("mystnb", {}) for cell in cells)
    assert page.locator(".slides figure").count() == figures
    assert page.locator(f"{MAIN_LINE}.proof").count() == 0
    exercises = page.locator(f"{MAIN_LINE}.exercise:not(.continued)")
    assert exercises.count() == text.count(":::{exercise}")
    assert page.locator(f"{MAIN_LINE}.break").count() == 1
    clocks = re.findall(
        r"\d:\d\d", " ".join(page.locator(".clock").all_text_contents())
    )
    assert clocks[::3] == sorted(clocks[::3]) and clocks[-3] == "2:30"


def test_a_slide_that_overflows_or_is_too_small_is_noticed(project):
    page = project("02-risk")
    paragraphs = page.locator(".statement .body > p:first-child")
    paragraphs.nth(0).evaluate("p => p.append(' word'.repeat(400))")
    paragraphs.nth(1).evaluate("p => p.style.fontSize = '16px'")
    assert [fault.split(": ")[-1] for fault in page.evaluate(FAULTS)] == [
        "overflows",
        "text of 16 px",
    ]


def test_a_proof_is_a_key_below_its_statement_and_the_prose_is_in_the_notes(project):
    page = project("08-svm")
    current = page.locator("section.present:not(.stack) h2")
    for _ in range(30):
        if "Novikoff" not in current.inner_text():
            page.keyboard.press("ArrowRight")
    number = re.match(r"Theorem 8\.\d+", current.inner_text())[0]
    page.keyboard.press("ArrowDown")
    assert current.inner_text().strip() == f"Proof of {number}"
    assert len(" ".join(page.locator(".notes").all_text_contents()).split()) > 1000


def go_to(page, selector):
    """Show the first slide that matches, before any of its steps."""
    show = "s => { const { h, v } = Reveal.getIndices(s); Reveal.slide(h, v, -1); }"
    page.locator(f".slides section:not(.stack){selector}").first.evaluate(show)
    return page.locator("section.present:not(.stack)")


def test_an_example_shows_its_data_then_a_step_at_each_key(project):
    page = project("08-svm")
    slide = go_to(page, ".example:has(.fragment[data-fragment-index='1'])")
    assert slide.locator(".body > :first-child").is_visible()
    for steps in range(3):
        shown = slide.locator(".fragment.visible").evaluate_all(
            "parts => parts.map(part => +part.dataset.fragmentIndex)"
        )
        assert set(shown) == set(range(steps))
        page.keyboard.press("ArrowRight")


def test_the_speaker_reads_typeset_notes_and_moves_the_rooms_slider(project):
    page = project("08-svm")
    go_to(page, ":has(.notes .math)")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    notes = speaker.locator(".speaker-controls-notes .value")
    notes.locator("svg").first.wait_for()
    assert "\\" not in notes.inner_text()

    room = go_to(page, ":has(input[type=range])")
    before = room.locator("output").inner_text()
    copy = speaker.frame_locator("#current-slide iframe")
    copy.locator("section.present:not(.stack) input[type=range]").fill("0")
    expect(room.locator("input[type=range]")).to_have_value("0")
    assert room.locator("output").inner_text() != before


def test_a_deck_prints_one_slide_to_a_page(project):
    count = project("02-risk").evaluate("Reveal.getTotalSlides()")
    page = project("02-risk", "?print-pdf")
    page.wait_for_selector(".pdf-page")
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == count


def test_a_chapter_links_to_its_deck_and_hides_what_is_for_slides_only(visit):
    page = visit("chapters/08-svm.html")
    assert page.locator("article .slide, article .slide-title").count() == 0
    page.get_by_role("link", name="Slides", exact=True).click()
    page.wait_for_url("**/slides/08-svm.html*")
