"""Every page, as a reader meets it."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

ROOT = Path(__file__).parents[2]
PAGES = sorted(
    path.relative_to(ROOT).with_suffix(".html").as_posix()
    for pattern in ("chapters/*", "exercises/*", "exercises/*/*")
    for path in ROOT.glob(pattern)
    if path.suffix in (".md", ".ipynb") and not path.parent.name.startswith(".")
)

UNFOLD = """() => {
  document.querySelectorAll('article details').forEach(e => e.open = true);
  document.querySelectorAll('.toggle-hidden')
    .forEach(e => e.classList.remove('toggle-hidden'));
}"""
PROSE = """() => {
  const copy = document.querySelector('article.bd-article').cloneNode(true);
  copy.querySelectorAll('pre, code, mjx-container, script').forEach(e => e.remove());
  return copy.textContent;
}"""
BARE_IMAGES = """() => [...document.querySelectorAll('article.bd-article img')]
  .filter(i => i.alt.length < 30 || !i.naturalWidth
    || !i.closest('figure')?.querySelector('figcaption'))
  .map(i => i.alt)"""

CUT_FORMULAS = """() => [...document.querySelectorAll('article .math')].filter(box => {
  const formula = box.querySelector('mjx-math').getBoundingClientRect();
  const number = box.querySelector('.eqno')?.getBoundingClientRect();
  const room = (box.matches('div') ? box : box.closest('p, dt, div, h1, h2, h3'))
    .getBoundingClientRect();
  return formula.right > room.right + 1 || formula.left < room.left - 1
    || (number && number.bottom > formula.top + 4 && number.left < formula.right);
}).map(box => box.textContent.slice(0, 80))"""
# Type of 9.5 points, in a wide figure of 120 dots to the inch, must show at 10 px.
SMALL_FIGURES = """() => [...document.querySelectorAll('article figure img')]
  .filter(i => i.width && i.naturalWidth > 760)
  .filter(i => 9.5 / 72 * 120 * i.width / i.naturalWidth < 10)
  .map(i => i.alt)"""
SILENT_SCROLLING = """() => [...document.querySelectorAll('article div')]
  .filter(box => box.matches(':has(> table, > img, > a > img)'))
  .filter(box => box.scrollWidth > box.clientWidth + 1
    && !box.previousElementSibling?.matches('.scroll-hint:not([hidden])'))
  .map(box => box.outerHTML.slice(0, 200))"""


def serious_findings(page, **options):
    context = {"include": ["article.bd-article"], "exclude": ["mjx-container"]}
    options = {"resultTypes": ["violations"], "preload": False, **options}
    return [
        (finding["id"], node["html"][:120], node["failureSummary"])
        for finding in Axe().run(page, context, options).response["violations"]
        if finding["impact"] in ("serious", "critical")
        for node in finding["nodes"][:3]
    ]


@pytest.mark.parametrize("address", PAGES)
def test_page(visit, address):
    page = visit(address)
    page.add_style_tag(content="* { transition: none !important }")
    page.evaluate(UNFOLD)

    assert page.locator("mjx-merror, mjx-mtext[style*=red]").all_inner_texts() == []
    assert page.locator(".math:not(:has(mjx-container))").all_inner_texts() == []
    prose = page.evaluate(PROSE)
    assert [
        mark for mark in ("$", "\\", ":::", "{eval}", "np.float") if mark in prose
    ] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate(BARE_IMAGES) == []

    page.evaluate("window.dispatchEvent(new Event('resize'))")
    page.wait_for_timeout(500)  # The theme marks what scrolls, after a pause.
    assert page.evaluate(CUT_FORMULAS) == []
    assert page.evaluate(SMALL_FIGURES) == []
    assert page.evaluate(SILENT_SCROLLING) == []
    assert serious_findings(page) == []
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    assert serious_findings(page, runOnly=["color-contrast"]) == []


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
