"""No keystroke is lost, and what a form shows as saved is what is exported."""

import re
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest
from tp.making import answered, export, feedback, given, grade, mark, tp
from tp.reviewing import all_saved, expect, form, hold, keys, points, release, remark


def essays(server):
    return [export(server.pack)[key]["essay"] for key in "123"]


def bar(page):
    return page.get_by_role("alert")


def test_typing_ahead_of_a_slow_server(server, tab):
    page = tab()
    hold(page)
    keys(page, "\t3,5\n", "13", "</textarea> No.", "Control+Enter", "0.5\n")
    expect(page.locator("[data-state=sending]")).to_have_count(3)
    release(page)
    all_saved(page)
    assert essays(server) == ["3.5", "3.5", "0.5"]
    assert [server.essay(key).comment for key in "123"] == ["", "</textarea> No.", ""]
    page.reload()
    expect(remark(page, 1)).to_have_value("</textarea> No.")


def test_typing_replaces_a_mark_however_it_was_reached(server, tab):
    for key in "123":
        mark(server.pack, key, "double", 1)
    page = tab("question-double")
    keys(page, "7", "Escape", "0.5\n")
    points(page, 1).click()
    keys(page, "0.5\n", "7", "Escape")
    points(page, 2).click()
    keys(page, "0.5\n")
    all_saved(page)
    assert [given(server.pack, key, "double").points for key in "123"] == [0.5] * 3


def test_tabs_follow_each_other_and_a_comment_leaves_the_mark(server, tab):
    idle, commenter, first = tab(), tab(apart=True), tab()
    keys(first, "\t0.625\n")
    expect(points(idle)).to_have_value("0.625")
    keys(commenter, "Why?", "Control+Enter")
    expect(points(commenter)).to_have_value("0.625")
    assert [change.value for change in server.essay("1").changes] == [0.625, "Why?"]


@pytest.mark.parametrize("link", ["Overview", "essay"])
def test_a_write_refused_after_leaving_the_page_is_shown(server, tab, link):
    second, first = tab(apart=True), tab()
    keys(first, "\t1\n")
    all_saved(first)
    keys(second, "\t1.75")
    with second.expect_navigation():
        second.get_by_role("link", name=link).click()
    bar(second).get_by_role("link", name="Zoé D'Été (1), essay").click()
    expect(form(second)).to_contain_text("another page. The pack holds the mark 1.")
    expect(form(second).locator(":focus")).to_have_count(1)
    expect(points(second)).to_have_value("1.75")
    keys(second, "Enter", "Alt+ArrowUp")
    assert server.essay("1").points == 1
    keys(second, "Alt+Enter")
    all_saved(second)
    expect(bar(second)).to_be_hidden()
    assert server.essay("1").points == 1.75


def test_a_save_that_had_not_left_is_made_by_the_next_page(server, tab):
    page = tab()
    hold(page)
    keys(page, "12")
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_role("heading", name="Questions")).to_be_visible()
    other = tab()
    expect(form(other).locator(":checked")).to_have_count(2)
    all_saved(other)
    assert essays(server)[0] == "3.5"


def test_after_a_replacement_the_fields_hold_only_what_counts(server, tab, quick):
    mark(server.pack, "1", "essay", 1, comment="Too short.")
    page = tab()
    grade(server.pack, {"1.ipynb": answered(essay="Another.")})
    points(page).click()
    keys(page, "4\n")
    expect(form(page)).to_contain_text("the answer or the rubric has changed")
    bar(page).get_by_role("button", name="Reload").click()
    expect(form(page)).to_contain_text("typed before the answer or the rubric changed")
    points(page).press("Escape")
    old, new = page.locator("article .sides > div").all()
    expect(old).to_contain_text("It is sufficient.")
    expect(new).to_contain_text("Another.")
    expect(form(page)).to_contain_text("the mark 1 and the comment “Too short.”")
    expect(points(page)).to_have_value("")

    keys(page, "2\n")
    all_saved(page)
    expect(remark(page)).to_have_value("")
    expect(form(page)).to_contain_text("answer changed: the comment “Too short.”")
    assert essays(server)[0] == "2"
    assert "Too short." not in feedback(server.pack, 1)
    form(page).get_by_role("button", name="Keep it").click()
    all_saved(page)
    expect(remark(page)).to_have_value("Too short.")
    assert essays(server)[0] == "2"
    assert "Too short." in feedback(server.pack, 1)


def test_enter_puts_no_old_mark_over_a_test_that_now_passes(server, tab, quick):
    mark(server.pack, "2", "square", 1)
    grade(server.pack, {"2.ipynb": answered()})
    page = tab("question-square")
    expect(points(page, 1)).to_be_focused()
    expect(form(page, 1)).to_contain_text("the mark 1. The test now gives 3 / 3")
    keys(page, "Enter")
    all_saved(page)
    assert export(server.pack)["2"]["square"] == ""
    form(page, 1).get_by_role("button", name="Drop it").click()
    expect(points(page, 1)).to_have_attribute("placeholder", "3")
    all_saved(page)
    assert export(server.pack)["2"]["square"] == "3"


def test_a_draft_for_a_withdrawn_paper_can_be_discarded(server, tab):
    page = tab()
    keys(page, "\t9")
    assert tp("papers", server.pack, "1", "--withdraw")[0] == 0
    page.reload()
    expect(bar(page)).to_contain_text("essay (the paper was withdrawn)")
    bar(page).get_by_role("button", name="Discard").click()
    expect(bar(page)).to_be_hidden()
    assert page.evaluate("localStorage.length") == 0


def test_unsaved_work_stays_in_view_across_a_restart(server, tab):
    page, closed = tab(), tab("question-square")
    keys(page, "\t6\n")
    expect(form(page)).to_contain_text("Not saved: give a mark from 0 to 5")
    expect(points(page)).to_be_focused()
    server.stop()
    try:
        keys(closed, "2\n")
        expect(form(closed, 2)).to_contain_text("start tp review again")
        closed.close()
        keys(page, "4\n")
        expect(form(page)).to_contain_text("start tp review again")
        expect(bar(page)).to_be_in_viewport()
        expect(bar(page)).to_contain_text("Zoé D'Été (1), essay")
    finally:
        server.start()
    all_saved(page)
    page.reload()
    expect(bar(page)).to_be_hidden()
    assert essays(server) == ["4", "", ""]
    assert given(server.pack, "3", "square").points == 2


def test_a_second_review_points_to_the_first(server, graded):
    def review(*arguments):
        with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop.
            return pool.submit(tp, "review", "--no-browser", *arguments).result()

    code, printed = review(server.pack)
    assert (code, re.search(r"http\S+", printed)[0]) == (0, server.address)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message, _ = review(graded, "--port", port)
    assert f"Port {port} cannot be used" in message


def test_the_server_checks_what_it_is_sent(server):
    def post(**fields):
        fields = {"student": "1", "question": "essay", "comment": "Hm."} | fields
        opener = build_opener(ProxyHandler({}))
        opener.open(server.address + "save", urlencode(fields).encode()).close()

    post(points="2,5")
    for fields in [{"points": "nan"}, {"points": "-1"}, {"ticks": "none"}]:
        with pytest.raises(HTTPError, match="400"):
            post(**fields)
    with pytest.raises(HTTPError, match="409"):
        post(student="8")
    assert server.essay("1").points == 2.5
