"""Marking by rubric, and what the pages show, in a real browser."""

import base64
import io
import random
import re

from PIL import Image
from tp.making import answered, edit_source, entry, export, feedback, grade, mark
from tp.reviewing import ITEMS, all_saved, expect, form, keys, points, remark

from classif_tp.pack import exchanges
from classif_tp.pack.folder import Pack
from classif_tp.pages.render import comment


def submit(page, field, text):
    field.fill(text)
    with page.expect_navigation():
        field.press("Enter")


def test_forty_answers_by_keyboard_then_an_item_changes(server, tab, quick):
    rng, numbers = random.Random(0), [str(n) for n in range(1, 41)]
    grade(server.pack, {entry(f"S{n}", n): answered(essay=n) for n in numbers[3:]})
    earned = {n: [item for item in "123" if rng.random() < 0.7] for n in numbers}
    typed = "".join(("".join(earned[n]) or "0") + "\n" for n in numbers)
    assert len(typed) <= 5 * 40
    page = tab("")
    with page.expect_navigation():
        page.get_by_role("link", name="essay").press("Enter")
    keys(page, typed)
    expect(page.get_by_role("link", name="Next question: double")).to_be_focused()
    all_saved(page)

    submit(page, page.get_by_label("Points of item 2"), "0,75")
    moved = sum("2" in items for items in earned.values())
    expect(page.locator("#news")).to_contain_text(f"{moved} papers moved")
    expect(page.locator("#news")).to_contain_text("essay from 5/5 to 4.25/5")
    worth, rows = {"1": 2, "2": 0.75, "3": 1.5}, export(server.pack)
    for n in numbers:
        count = sum(worth[item] for item in earned[n])
        assert float(rows[n]["essay"]) == count
        assert n in ("2", "3") or float(rows[n]["grade"]) == 5 + count


def test_a_deduction_is_added_and_an_adjusted_mark_follows_it(server, tab):
    page, other = tab(), tab()
    expect(page.locator("aside")).to_contain_text("Be kind.")
    expect(form(page).locator("label:has([name=ticks])")).to_have_count(len(ITEMS))
    keys(page, "=\n", "12")
    page.get_by_label("Text of the new item").fill("Writes $a \\not= b$ <b>")
    page.get_by_label("Points of the new item").fill("lots")
    keys(page, "Enter")
    expect(page.locator("#item-")).to_contain_text("give a number of points")
    submit(page, page.get_by_label("Points of the new item"), "-0.5")
    expect(other.get_by_role("alert")).to_contain_text("out of date")
    expect(form(page, 1).locator(".items")).to_be_focused()
    keys(page, "4\t3.25\n")
    form(page).get_by_text("<b>").click()
    all_saved(page)
    expect(form(page, 1)).to_contain_text("the items alone give 3.")
    submit(page, page.get_by_label("Points of item 4"), "-1")
    expect(points(page, 1)).to_have_value("2.75")
    assert [export(server.pack)[key]["essay"] for key in "12"] == ["4", "2.75"]

    assert "Names Bayes" not in feedback(server.pack, 1)
    page = tab("")
    with page.expect_navigation():
        page.get_by_label("Show each student").click()
    export(server.pack)
    assert "Names Bayes" in feedback(server.pack, 1)


def test_a_french_keyboard_ticks_without_shift(server, tab):
    page = tab()
    press = "new KeyboardEvent('keydown', {key: 'é', code: 'Digit2', bubbles: true})"
    page.evaluate(f"document.activeElement.dispatchEvent({press})")
    keys(page, "ArrowDown", " ", "Enter")
    all_saved(page)
    assert export(server.pack)["1"]["essay"] == "3.5"


def test_a_comment_is_offered_again_with_its_formula(server, tab):
    mark(server.pack, "1", "double", None, comment="Évitez les boucles.")
    page = tab()
    keys(page, "Is $\\eta \\not= 1$ <b>?", "Control+Enter")
    expect(form(page).locator(".drawn")).to_have_text("Is η≠1 <b>?")
    keys(page, "\t\t")
    expect(form(page, 1).locator(".offers li")).to_have_text(["Is η≠1 <b>?"])
    keys(page, "ArrowDown", "\nevit", "ArrowDown", "Control+Enter")
    remark(page, 2).click()
    form(page, 2).locator(".offers li").last.click()
    all_saved(page)
    first, second, third = (server.essay(key).comment for key in "123")
    assert second == f"{first}\nÉvitez les boucles."
    assert third in (first, second)
    export(server.pack)
    assert "≠" in feedback(server.pack, 1)
    assert "<math" not in comment("From $5 to $6.")


def test_one_click_settles_a_changed_question(server, tab):
    mark(server.pack, "1", "essay", 4)
    mark(server.pack, "2", "essay", 2.5)
    edit_source(server.pack, '"points": 5', '"points": 10')
    page = tab("")
    page.get_by_role("link", name="Settle essay").click()
    expect(form(page)).to_contain_text("its maximum went from 5 to 10: the mark 4")
    page.get_by_role("button", name="Scale them").click()
    expect(points(page, 1)).to_have_value("5")
    expect(page.locator("#news")).to_contain_text("to 8/10")
    expect(page.locator("#settle")).to_have_count(0)
    expect(tab("student-1").locator("body")).to_contain_text("you scaled the marks")


def test_an_adjustment_needs_a_reason_and_shows_in_the_history(server, tab):
    mark(server.pack, "1", "essay", 4)
    page, stale = tab("student-1"), tab("student-1", apart=True)
    page.get_by_label("Points added").fill("-1,5")
    keys(page, "Enter")
    expect(page.locator("#adjust-1")).to_contain_text("needs a reason")
    submit(page, page.get_by_label("Reason for"), "Two days late")
    expect(page.locator("#total")).to_have_text(
        "7.5 / 10, adjusted by \N{MINUS SIGN}1.5"
    )
    expect(page.locator("#history ~ ul")).to_contain_text("from 9/10 to 7.5/10")
    stale.get_by_label("Points added").fill("1")
    keys(stale, "\tBonus\n")
    expect(stale.locator("#adjust-1")).to_contain_text("changed elsewhere")
    assert export(server.pack)["1"]["grade"] == "7.5"
    assert "Two days late" in feedback(server.pack, 1)


def test_late_papers_are_listed_and_take_a_penalty_there(server, tab):
    mark(server.pack, "1", "essay", 5)
    with Pack.open(server.pack).transaction(write=True) as db:
        exchanges.sight(db, "1", "1", "", "", "2 hours 5 mins")
    page = tab("")
    late = page.locator(".late tr:has(td)")
    expect(late).to_contain_text(["2 hours 5 mins"])
    late.get_by_label("Points added").fill("-1")
    submit(page, late.get_by_label("Reason for"), "Late")
    expect(page.locator("#news")).to_contain_text("from 10/10 to 9/10")


def test_a_written_answer_comes_with_the_student_s_results(server, tab):
    page = tab()
    results = page.locator("article").nth(1).locator(".results")
    expect(results.locator(".output").last).to_contain_text("<script>")
    results.get_by_text("This student's results").click()
    page.reload()
    expect(results.locator(".output").last).to_be_hidden()


def test_a_tall_answer_is_shown_from_its_top_with_its_field(server, tab, quick):
    grade(server.pack, {"2.ipynb": answered(essay="Start.\n\n" + "More.\n\n" * 80)})
    page = tab()
    keys(page, "1\n")
    expect(form(page, 1).locator(".items")).to_be_focused()
    expect(points(page, 1)).to_have_accessible_name(re.compile(r"^=1\+1 <i> \(2\)"))
    expect(points(page, 1)).to_be_in_viewport()
    expect(page.get_by_text("Start.")).to_be_in_viewport()
    expect(page.get_by_role("heading", name="김민준")).not_to_be_in_viewport()


def test_a_student_s_page_has_a_total_and_the_id_may_be_a_number(server, tab):
    edit_source(server.pack, '"grade_id": "essay"', '"grade_id": "9"')
    expect(tab("").get_by_role("row").nth(1)).to_have_text(
        re.compile(r"9\s+5\s+you\s+3")
    )
    page = tab("student-1")
    expect(page.locator("#total")).to_have_text("5 / 10 so far, with 1 left to mark")
    points(page, 2).focus()
    page.keyboard.type("2\n")
    expect(page.locator("#total")).to_have_text("7 / 10")


def test_the_marker_sees_formulas_pictures_and_every_file(server, tab, quick):
    Image.new("RGB", (3, 2)).save(png := io.BytesIO(), "png")
    notebook = answered(
        essay="\\begin{align}\na &= b \\\\\n&= c\n\\end{align}\n\n"
        '<img width=9 src="attachment:my%20proof.png"> ![](attachment:my%20proof.png)'
    )
    picture = {"image/png": base64.b64encode(png.getvalue()).decode()}
    notebook.cells[-1].attachments = {"my proof.png": picture}
    others = {"a.png": png.getvalue(), "b.html": b"<script>window.ran = 1</script>"}
    others |= {"tp.ipynb": notebook, "v2.ipynb": answered(essay="Second notebook.")}
    grade(server.pack, {entry("Zoé D'Été", 1, n): file for n, file in others.items()})
    page = tab()
    answer = page.locator("article").first
    expect(answer.locator("mtr")).to_have_count(2)
    assert answer.locator("img").evaluate_all(
        "all => all.map(i => i.naturalWidth)"
    ) == [3, 3]

    link = {
        a.inner_text(): server.address + a.get_attribute("href")
        for a in page.locator("a.file").all()
    }
    pdf = page.request.get(link["tp.pdf"])
    assert (pdf.headers["content-type"], pdf.body()) == ("application/pdf", b"%PDF")
    assert page.request.get(link["a.png"]).body() == png.getvalue()
    for name, words in [("v2.ipynb", "Second notebook."), ("b.html", "<script>")]:
        page.goto(link[name])
        expect(page.locator("body")).to_contain_text(words)


def test_no_page_runs_a_student_s_script_or_is_wider_than_a_phone(server, tab):
    edit_source(server.pack, "# Tiny", "# " + "Long" * 30)
    export(server.pack)
    exported = sorted((server.pack.parent / "out").rglob("*.html"))
    served = ["", "question-essay", "question-square", "student-2", "student-3"]
    page = tab("")
    page.set_viewport_size({"width": 360, "height": 700})
    for url in [*(server.address + n for n in served), *(p.as_uri() for p in exported)]:
        assert page.goto(url).ok
        assert page.evaluate("window.ran") is None
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, url
    assert page.goto(server.address.rsplit("/", 2)[0]).status == 404
