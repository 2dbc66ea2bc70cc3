"""Every page, as a reader meets it. One load serves all the checks of a page."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

FAULTS = Path(__file__).with_name("page_faults.js").read_text(encoding="utf-8")
HANDOUT = re.compile(r"exercises/(\d|exams/\d)|chapters/formulas")
DESKTOP = {"width": 1280, "height": 800}
# A4 less its margins, at 96 dots to the inch.
PAPER = {"width": 688, "height": 1017}


def serious_findings(page, **options):
    return page.evaluate("options => faults.ofAxe(options)", options)


def test_page(visit, each_page):
    page = visit(each_page)
    page.evaluate(FAULTS)
    page.evaluate("faults.unfold()")
    assert page.evaluate("faults.onAPhone()") == {}
    phone = page.viewport_size

    page.set_viewport_size(DESKTOP)
    assert page.evaluate("faults.onADesktop()") == {}

    if HANDOUT.search(each_page):
        page.set_viewport_size(PAPER)
        page.emulate_media(media="print")
        assert page.evaluate("faults.onPaper()") == []
        assert page.locator("nav:visible, button:visible").count() == 0
        page.emulate_media(media="screen")

    if each_page.startswith(("en/", "fr/")):
        return  # Its markup and colours are those of the first edition.
    page.evaluate("faults.emptyFormulas()")
    page.set_viewport_size(phone)
    page.evaluate(Axe().axe_script)
    assert serious_findings(page, rules={"color-contrast": {"enabled": False}}) == []
    page.evaluate("faults.keepOneOfEachLook()")
    for theme in "light", "dark":
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        assert serious_findings(page, runOnly=["color-contrast"]) == [], theme


def test_the_summary_of_formulas_takes_two_pages(visit, edition):
    page = visit(f"{edition}chapters/formulas.html")
    pdf = page.pdf(prefer_css_page_size=True)
    fewer_chapters = page.locator("article .d-print-none .rubric").count()
    pages = len(re.findall(rb"/Type\s*/Page\b", pdf))
    assert pages == 2 or (fewer_chapters and pages == 1)
    assert re.search(rb"/MediaBox \[0 0 59[45][.\d]* 84[12]", pdf)


def test_a_formula_broken_for_a_phone_is_whole_on_a_desktop(visit):
    page = visit("chapters/02-risk.html")
    shown = page.locator("#thm-plug-in div.math mjx-math:visible").first
    assert shown.locator("mjx-mtr mjx-mtr").count() == 2
    page.set_viewport_size(DESKTOP)
    assert shown.locator("mjx-mtr").count() == 0


def test_the_list_of_chapters_shows_the_current_one(visit):
    page = visit("chapters/glossary.html")
    in_view = """() => { const box = document.querySelector('.bd-docs-nav a.current')
        .getBoundingClientRect(); return box.top > 0 && box.bottom < innerHeight }"""
    page.locator(".primary-toggle:visible").click()
    page.wait_for_function(in_view, timeout=20_000)
    page.set_viewport_size(DESKTOP)
    visit("chapters/16-rates.html").wait_for_function(in_view, timeout=20_000)


@pytest.mark.parametrize("drawer", ["primary", "secondary"])
def test_a_drawer_closes_after_a_tap(visit, drawer):
    page = visit("chapters/02-risk.html")
    page.locator(f".{drawer}-toggle:visible").click()
    page.locator("dialog[open] a[href^='#']:visible").last.click()
    assert page.locator("dialog[open]").count() == 0


def test_the_front_page_opens_with_a_figure_and_three_ways_in(visit):
    page = visit("chapters/index.html")
    # The title and the teacher's line take what room course.toml gives them.
    above = page.locator("article h1, article .lead").last.bounding_box()
    top = page.locator("article figure img").first.bounding_box()["y"]
    assert top - above["height"] < above["y"] + 80 < 500
    titles = page.locator(".ways-in .sd-card-title").all_inner_texts()
    assert [title.strip() for title in titles] == ["Read", "Run", "Teach"]
