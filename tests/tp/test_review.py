"""The marking pages and the exported ones, in a real browser, by keyboard."""

import base64
import io
import re
import shutil
import subprocess
import sys
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest
from PIL import Image
from tp.making import answered, edit_source, entry, export, given, grade, mark

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)
ZOE = entry("Zoé D'Été", 1)


class Server:
    def __init__(self, pack):
        self.pack = pack
        self.start()

    def start(self):
        command = [sys.executable, "-m", "classif_tp", "review", self.pack]
        self.process = subprocess.Popen(
            [*command, "--no-browser"], stdout=subprocess.PIPE, text=True
        )
        line = self.process.stdout.readline()
        self.address = re.search(r"http://127\.0\.0\.1:\S+", line)[0]

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture(scope="module")
def running(graded_once, tmp_path_factory):
    server = Server(shutil.copytree(graded_once, tmp_path_factory.mktemp("s") / "pack"))
    yield server
    server.stop()


@pytest.fixture
def server(running, graded_once):
    """The server reads the pack at each request, so one serves every test."""
    shutil.copytree(graded_once, running.pack, dirs_exist_ok=True)
    return running


@pytest.fixture
def tab(browser, server):
    """Opens a page of the server, with the cursor in its first mark."""
    errors = []
    with browser.new_context(viewport={"width": 1200, "height": 700}) as context:
        context.on("weberror", lambda error: errors.append(error.error))

        def tab(name="question-essay"):
            page = context.new_page()
            page.on("dialog", lambda dialog: dialog.accept())
            assert page.goto(server.address + name).ok
            if points(page).count():
                points(page).focus()
            return page

        yield tab
    assert not errors


def points(page, at=0):
    return page.locator("[name=points]").nth(at)


def said(page, at=0):
    return page.locator("output").nth(at)


def essays(server):
    return [given(server.pack, key, "essay").points for key in "123"]


def test_marking_from_the_keyboard(server, tab):
    page = tab("")
    page.get_by_role("link", name="essay").press("Enter")
    expect(page.locator("aside")).to_contain_text("Five for naming him.")
    expect(page.locator("article").first).to_contain_text("It is sufficient.")
    points(page).focus()
    # The server is slow, and the typing does not wait for it.
    held = []
    page.route("**/save", lambda route: held.append(route), times=1)
    page.keyboard.type("3,5\n0\n1")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(points(page, 2)).to_have_value("1")
    page.keyboard.press("Tab")
    page.keyboard.type("</textarea> No.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("form.unsaved, form[data-edited]")).to_have_count(0)
    assert essays(server) == [3.5, 0, 1]
    page.reload()
    expect(page.locator("textarea").nth(2)).to_have_value("</textarea> No.")


def test_a_second_tab_never_undoes_a_mark(server, tab):
    commenter, idler, rival, first = tab(), tab(), tab(), tab()
    first.keyboard.type("1.5\n")
    expect(said(first)).to_have_text("Saved")
    commenter.keyboard.press("Tab")
    commenter.keyboard.type("Why?")
    commenter.keyboard.press("Tab")
    expect(points(commenter)).to_have_value("1.5")
    idler.keyboard.press("Enter")
    expect(points(idler)).to_have_value("1.5")
    rival.keyboard.type("2\n")
    expect(said(rival)).to_contain_text("Not saved: another page set the mark to “1.5”")
    expect(points(rival)).to_be_focused()
    kept = given(server.pack, "1", "essay")
    assert [change.value for change in kept.changes] == [1.5, "Why?"]
    rival.keyboard.type("2\n")
    expect(said(rival)).to_have_text("Saved")
    assert essays(server)[0] == 2


def test_a_stale_comment_stays_on_its_page(server, tab):
    page = tab()
    mark(server.pack, "1", "essay", None, comment="Theirs.")
    page.keyboard.press("Tab")
    page.keyboard.type("Mine.")
    page.keyboard.press("Tab")
    expect(said(page)).to_contain_text("set the comment to “Theirs.”")
    expect(page.locator("textarea").first).to_have_value("Mine.")
    page.locator("textarea").first.press("Control+Enter")
    expect(said(page)).to_have_text("Saved")
    assert given(server.pack, "1", "essay").comment == "Mine."


def test_a_page_whose_answer_was_replaced_cannot_mark_it(server, tab, quick):
    mark(server.pack, "1", "essay", 1)
    page = tab()
    grade(server.pack, {"1.ipynb": answered(essay="Another.")})
    page.keyboard.type("4\n")
    expect(said(page)).to_contain_text("has been replaced")
    page.reload()
    expect(said(page)).to_contain_text("typed earlier for another version")
    points(page).press("Escape")
    expect(said(page)).to_contain_text("press Enter to confirm")
    assert export(server.pack)["1"]["grade"] == ""
    page.keyboard.press("Enter")
    expect(said(page)).to_have_text("Saved")
    assert export(server.pack)["1"]["grade"] == "6"


def test_unsaved_work_stays_in_view_across_a_restart(server, tab):
    page, closed = tab(), tab("question-square")
    page.keyboard.type("6\n")
    expect(said(page)).to_have_text("Not saved: give a mark from 0 to 5")
    expect(points(page)).to_be_focused()
    server.stop()
    closed.keyboard.type("2\n")
    expect(said(closed)).to_contain_text("start tp review again")
    closed.close()
    page.keyboard.type("4\n")
    expect(said(page)).to_contain_text("start tp review again")
    expect(points(page)).to_be_focused()
    page.keyboard.press("PageDown")
    banner = page.get_by_role("alert")
    expect(banner).to_be_in_viewport()
    expect(banner).to_contain_text("Zoé D'Été (1), essay")
    server.start()
    expect(said(page)).to_have_text("Saved")
    assert essays(server) == [4, None, None]
    banner.get_by_role("link", name="square").press("Enter")
    expect(points(page)).to_have_value("2")
    points(page).press("Enter")
    expect(banner).to_be_hidden()
    assert given(server.pack, "1", "square").points == 2


def test_typing_replaces_a_mark_and_a_comment_leaves_it_exact(server, tab):
    mark(server.pack, "1", "essay", 0.625)
    mark(server.pack, "2", "essay", 1)
    page = tab()
    page.keyboard.press("Tab")
    page.keyboard.type("Close.")
    page.keyboard.press("Control+Enter")
    page.keyboard.type("0.5\n")
    expect(said(page, 1)).to_have_text("Saved")
    assert essays(server) == [0.625, 0.5, None]
    points(page).click()
    page.keyboard.type("2\n")
    expect(points(page, 1)).to_be_focused()
    assert essays(server)[0] == 2


def test_a_tall_answer_is_shown_from_its_top_with_its_field(server, tab, quick):
    grade(server.pack, {"2.ipynb": answered(essay="Start.\n\n" + "More.\n\n" * 80)})
    page = tab()
    page.keyboard.type("1\n")
    expect(points(page, 1)).to_be_focused()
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


def test_a_program_may_post_both_fields_with_no_version(server):
    def post(**form):
        form = {"student": "1", "question": "essay", "comment": "Hm."} | form
        opener = build_opener(ProxyHandler({}))
        opener.open(server.address + "save", urlencode(form).encode()).close()

    post(points="1")
    post(points="2,5")
    for form, code in [({"points": "nan"}, 400), ({"student": "8"}, 404)]:
        with pytest.raises(HTTPError, match=str(code)):
            post(**form)
    assert essays(server)[0] == 2.5
