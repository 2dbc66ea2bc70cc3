"""What a teacher hands out prints cleanly on A4."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HANDOUTS = sorted(
    path.relative_to(ROOT).with_suffix(".html").as_posix()
    for pattern in ("exercises/[0-9]*.ipynb", "exercises/exams/*.ipynb")
    for path in ROOT.glob(pattern)
)
# A4 less its margins, at 96 dots to the inch.
PAPER = {"width": 688, "height": 1017}
CUT = """() => [...document.querySelectorAll('article :is(pre, table, img, mjx-math)')]
  .filter(e => e.getBoundingClientRect().right > innerWidth + 1
    || (e.matches('pre') && e.scrollWidth > e.clientWidth + 1))
  .map(e => e.textContent.slice(0, 80))"""


def on_paper(page):
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    return page


@pytest.mark.parametrize("address", HANDOUTS)
def test_nothing_is_cut_at_the_edge_of_the_paper(visit, address):
    page = on_paper(visit(address))
    assert page.evaluate(CUT) == []
    assert page.locator("nav:visible, button:visible").count() == 0


def test_the_summary_of_formulas_takes_two_pages(visit):
    page = on_paper(visit("chapters/formulas.html"))
    assert page.evaluate(CUT) == []
    pdf = page.pdf(prefer_css_page_size=True)
    fewer_chapters = page.locator("article .d-print-none .rubric").count()
    pages = len(re.findall(rb"/Type\s*/Page\b", pdf))
    assert pages == 2 or (fewer_chapters and pages == 1)
    assert re.search(rb"/MediaBox \[0 0 59[45][.\d]* 84[12]", pdf)
