"""Every reference can be followed, and every term can be found."""

import re
from functools import cache
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlencode, urlsplit

import pytest
from bs4 import BeautifulSoup, SoupStrainer
from built_site import EDITIONS, ENGLISH, SITE

from book import glossary, settings
from book.holding_back import is_held_back

ROOT = Path(__file__).parents[2]
HOME = SITE / (ENGLISH or "")
TERMS = glossary.read_terms(ROOT)


@cache
def article(path):
    text = re.sub("<mjx-container.*?</mjx-container>", "", path.read_text("utf-8"))
    return BeautifulSoup(text, "html.parser", parse_only=SoupStrainer("article"))


@cache
def anchors(path):
    return set(re.findall(r' id="([^"]+)"', path.read_text(encoding="utf-8")))


def lands_on(address):
    """The labels of the place that an address opens."""
    parts = urlsplit(address)
    target = article(HOME / parts.path).find(id=parts.fragment)
    return {
        parts.fragment,
        *(span["id"] for span in target.select(":scope > span[id]")),
    }


def test_no_link_in_a_page_is_dead(site, edition):
    root = SITE / edition
    pages = [*root.glob("chapters/*.html"), *root.glob("exercises/**/*.html")]
    dead, precise = [], 0
    for page in [*pages, root / "genindex.html"]:
        body = (
            page.read_text("utf-8").partition("<article")[2].partition("</article")[0]
        )
        for address in map(unescape, re.findall(r'<a [^>]*?\bhref="([^"]*)"', body)):
            parts = urlsplit(address)
            if parts.scheme:
                continue
            target = (page.parent / unquote(parts.path or page.name)).resolve()
            precise += bool(parts.path and parts.fragment)
            if not target.exists() or (
                parts.fragment and unquote(parts.fragment) not in anchors(target)
            ):
                dead.append((page.name, address))
    assert dead == [] and precise > 500


@pytest.mark.parametrize("width", [390, 1280])
def test_a_link_to_a_section_lands_on_it_and_a_reload_stays_there(visit, width):
    page = visit("chapters/index.html")
    page.set_viewport_size({"width": width, "height": 800})

    def top(label):
        page.wait_for_function("!document.querySelector('html.opening')")
        return page.locator(f"#{label}").evaluate(
            "node => node.closest('section').getBoundingClientRect().top"
        )

    visit("chapters/02-risk.html#sec-linear-risk")
    assert 0 <= top("sec-linear-risk") < 150
    page.reload()
    assert 0 <= top("sec-linear-risk") < 150
    # A reader who scrolls at once is not carried away either.
    visit("chapters/07-trees.html#quick-questions").mouse.wheel(0, 1)
    assert 0 <= top("quick-questions") < 150
    # This link is followed while the sections above are still being laid out.
    visit("chapters/04-neighbours.html")
    last = page.evaluate("""() => {
        const links = document.querySelectorAll(".page-toc .toc-h2 > a");
        links[links.length - 3].click();
        return location.hash.slice(1) }""")
    assert 0 <= top(last) < 150


def test_a_citation_opens_its_entry_which_leads_back(visit):
    page = visit("chapters/08-svm.html")
    sentence = page.locator(
        "article span[id]", has_text="Cortes and Vapnik (1995)"
    ).first
    sentence.locator("a").first.click()
    page.wait_for_url("**/references.html#*")
    entry = page.locator(".reference-entry:target")
    assert "Support-vector networks" in entry.inner_text()
    entry.get_by_role("link", name="chapter 8").click()
    page.wait_for_url("**/08-svm.html#*")
    assert "Cortes and Vapnik" in page.locator(":target").inner_text()


def test_every_entry_is_cited_somewhere(site):
    entries = article(HOME / "chapters/references.html").select(".reference-entry")
    course = settings.read(ROOT)
    cited, published = set(), set()
    for path in [*ROOT.glob("chapters/*.*"), *ROOT.glob("exercises/**/*.ipynb")]:
        roles = re.findall(r"\{cite[:\w]*\}`([^`]+)`", path.read_text("utf-8"))
        keys = set(re.findall(r"[\w-]+", re.sub(r"\{.*?\}", "", " ".join(roles))))
        cited |= keys
        if not is_held_back(path.relative_to(ROOT).with_suffix("").as_posix(), course):
            published |= keys
    assert len(entries) == len(cited) > 40
    # Solutions that are held back cite nothing yet.
    uncited = [entry.text for entry in entries if "Cited in" not in entry.text]
    assert len(uncited) == len(cited - published), uncited


def test_a_reference_shows_its_statement_on_focus(visit):
    page = visit("chapters/03-consistency.html")
    page.locator("article a[href='02-risk.html#thm-plug-in']").first.dispatch_event(
        "focus"
    )
    page.locator("#preview mjx-container").first.wait_for()
    assert re.match(r"Theorem 2\.\d", page.locator("#preview").inner_text())
    page.keyboard.press("Escape")
    page.locator("#preview").wait_for(state="hidden")


def test_every_term_points_at_a_passage_and_is_in_the_index(site):
    entries = article(HOME / "chapters/glossary.html").select("dt")
    assert [entry.get("id") for entry in entries] == [term.anchor for term in TERMS]
    listed = {
        glossary.fold(item.a.text): {a["href"].split("#")[1] for a in item.select("a")}
        for item in article(HOME / "genindex.html").select("td > ul > li:has(> a)")
    }
    for term in TERMS:
        assert term.label in listed[glossary.fold(term.own[0])], term.heading


def test_every_term_is_found_in_each_language_with_or_without_accents(visit):
    page = visit("search.html")
    first_two = """async words => Promise.all((await hitsFor(spelled(words)))
        .slice(0, 2).map(async hit => (await hit.data()).meta.url))"""
    indexed = """async () => Object.keys((await (await import(
        new URL("pagefind/pagefind.js", location.href))).filters()).term)"""
    wanted = {glossary.fold(name) for term in TERMS for name in term.names}
    assert wanted <= set(page.evaluate(indexed))
    # Every name is in the index, and all are looked up there in the same way.
    lost = []
    for term in TERMS[::12]:
        names = [*term.own, *term.translations]
        for words in {*names, *map(glossary.fold, names)}:
            hits = [lands_on(address) for address in page.evaluate(first_two, words)]
            if not any({term.label, term.anchor} & labels for labels in hits):
                lost.append(words)
    assert lost == []


@pytest.mark.parametrize(
    ("words", "page_name", "title"),
    [
        ("AUC", "11-imbalanced-multiclass", "Definition 11."),
        ("Fisher consistency", "10-surrogate-losses", "Definition 10."),
        ("plug-in", "02-risk", "lug-in"),
        ("elagage", "07-trees", "runing"),
        ("validation croisee", "04-neighbours", "Definition 4."),
        ("neighbors", "0[14]-", "eighbour"),
        ("EM", "05-mixtures", "Definition 5."),
        ("theorem 2.2", "02-risk", "Theorem 2.2"),
        ("KKT", "08-svm", "8."),
        ("bias-variance", "04-neighbours", "ias"),
        ("Hoeffd", "(03-consistency|glossary)", "Hoeffding"),
        ("Hoeffding", "03-consistency", "Hoeffding"),
    ],
)
def test_the_first_hit_is_the_passage_and_opens_in_view(visit, words, page_name, title):
    page = visit("search.html?" + urlencode({"q": words}))
    first = page.locator("#passages a").first
    assert title in first.inner_text()
    assert "\\" not in page.locator("#passages").inner_text()
    first.click()
    page.wait_for_url(re.compile(f"chapters/{page_name}"))
    page.wait_for_load_state()
    page.wait_for_function(
        """() => { const top = document.getElementById(location.hash.slice(1))
            .getBoundingClientRect().top; return top > -5 && top < 300 }"""
    )


def test_the_page_that_a_hit_opens_marks_the_word_and_no_longer_one(visit, edition):
    page = visit(f"{edition}search.html?q=EM")
    page.locator("#passages a").first.click()
    page.locator(":target mark.found").first.wait_for()
    assert set(map(str.upper, page.locator("mark.found").all_text_contents())) == {"EM"}
    page.keyboard.press("Escape")
    assert page.locator("mark.found").count() == 0


def test_a_french_query_needs_no_ligature_and_marks_no_small_word(visit, edition):
    page = visit(f"{edition}search.html?q=noeud+de+l'arbre")
    if page.locator("html").get_attribute("lang") != "fr":
        pytest.skip("This edition is not the French one.")
    page.locator("#passages a").first.click()
    page.locator("mark.found").first.wait_for(state="attached")
    marked = set(page.locator("mark.found").all_text_contents())
    assert "nœud" in marked and not {"de", "l"} & marked


@pytest.mark.parametrize("words", ["zzzzqq", "risk zzzzqq", "riskzzzzqq"])
def test_a_word_that_is_nowhere_finds_nothing(visit, edition, words):
    page = visit(f"{edition}search.html?" + urlencode({"q": words}))
    page.locator("#search-status", has_text=words).wait_for()
    assert page.locator("#passages li").count() == 0


def test_a_search_that_finds_nothing_says_so_and_keeps_the_words_as_text(visit):
    page = visit("search.html?" + urlencode({"q": '"<b>xylophone</b>"'}))
    page.get_by_text('Nothing found for “"<b>xylophone</b>"”.').wait_for()
    assert page.locator("#passages li, #search-status b").count() == 0


def test_the_search_still_works_from_a_file(site, browser):
    page = browser.new_page()
    page.goto((HOME / "search.html").as_uri() + "?q=Hoeffding")
    hit = page.locator("#search-results li:has(a[href*='03-consistency'])").first
    assert "Consistency" in hit.inner_text(timeout=120_000)
    page.close()


@pytest.mark.parametrize("edition_pair", [EDITIONS] if len(EDITIONS) == 2 else [])
def test_each_page_links_to_its_counterpart_and_has_its_numbers(site, edition_pair):
    def numbers(path):
        text = path.read_text("utf-8")
        return re.findall(r'"(?:caption-number|eqno|section-number)">\D*([\d.]+)', text)

    first, second = (SITE / edition for edition in edition_pair)
    pages = [*first.glob("chapters/*.html"), *first.glob("exercises/**/*.html")]
    for page in [*pages, *first.glob("slides/*.html")]:
        other = second / page.relative_to(first)
        for here, there in (page, other), (other, page):
            link = re.search(r'href="([^"]+)" hreflang=', here.read_text("utf-8"))
            assert (here.parent / link[1]).resolve() == there.resolve()
        if page in pages:
            assert sorted(numbers(page)) == sorted(numbers(other)), page.name
