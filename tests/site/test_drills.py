"""The drills, on a phone and by keyboard."""

from pathlib import Path

import pytest

PAGES = sorted(Path(__file__).parents[2].glob("exercises/drills/[0-9]*.md"))
TOO_WIDE = """() => [...document.querySelectorAll('.drill-problem')]
.flatMap(problem => {
  problem.querySelectorAll('details').forEach(fold => fold.open = true);
  const edge = problem.getBoundingClientRect().right + 1;
  const wide = [...problem.querySelectorAll('.math, table, pre')].filter(one =>
    one.getBoundingClientRect().right > edge
    || (one.matches('div, pre, table') && one.scrollWidth > one.clientWidth + 1));
  const place = problem.querySelector('.drill-count');
  problem.querySelector('.drill-next').click();
  return wide.map(one => `${place.id} ${place.textContent} ${one.tagName}`);
})"""


def test_an_answer_is_checked_and_other_numbers_come(visit):
    page = visit("exercises/drills/02-risk.html")
    problem = page.locator(".drill-problem").first
    form = problem.locator("form").first

    def verdict(typed):
        form.locator("input").fill(typed)
        page.keyboard.press("Enter")
        return form.locator("[role=status]").inner_text()

    seen = set()
    for _ in range(9):
        answer = float(form.get_attribute("data-answer"))
        cents = round(100 * answer)
        french = str(answer).replace(".", ",")
        for typed in str(answer), f" {french} ", f"{cents} / 100", f"{cents} %":
            assert verdict(typed) == "Right."
        seen.add(problem.locator("table").first.inner_html())
        problem.locator(".drill-next").press("Enter")
        page.keyboard.press("Tab")
        assert form.locator("input:focus").input_value() == ""
    assert len(seen) == 9

    assert verdict("7") == "Not right."
    assert all(
        verdict(t).startswith("Type") for t in ("", "a", "1/0", "1 1/2", "1,2,3")
    )
    hinted = problem.locator("form:has([data-wrong])").first
    form, slip = hinted, hinted.locator("[data-wrong]").first
    assert (
        verdict(slip.get_attribute("data-wrong")) == f"Not right. {slip.text_content()}"
    )
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    assert problem.locator("details[open]").count() == 1


@pytest.mark.parametrize("source", PAGES, ids=lambda path: path.stem)
def test_every_draw_fits_a_phone(visit, source, edition):
    page = visit(f"{edition}exercises/drills/{source.stem}.html")
    page.evaluate("document.fonts.ready")
    assert page.locator(".drill-problem").count() >= 3
    assert [fault for _ in range(9) for fault in page.evaluate(TOO_WIDE)] == []


@pytest.mark.parametrize("folder", ["chapters", "exercises"])
def test_a_chapter_and_its_sheet_lead_to_the_drills(visit, folder):
    page = visit(f"{folder}/02-risk.html")
    page.locator("article a", has_text="Drills:").click()
    assert page.locator("article h1").inner_text().startswith("Drills 2")
