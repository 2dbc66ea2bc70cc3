"""Seeded random keys, clicks, delays, lost requests and reloads, in one tab and two."""

import itertools
import random
from dataclasses import dataclass, field

import pytest
from tp.making import export
from tp.reviewing import ITEMS, all_saved, expect, form, keys, points, remark

WORTH = list(ITEMS.values())
# Delays a request and its reply, and loses some of each. Retries are hurried.
NETWORK = """(seed) => {
  const next = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const wait = window.setTimeout;
  window.setTimeout = (then, ms) => wait(then, Math.min(ms, 100));
  const hop = async () => {
    await new Promise((go) => wait(go, 300 * next() ** 2));
    if (next() < 0.08) throw new TypeError("lost");
  };
  window.gate = (send) => hop().then(send).then((reply) => hop().then(() => reply));
}"""


@dataclass
class Answer:
    """What docs/tp-marking.md says that the keys make of one answer."""

    ticks: set = field(default_factory=set)
    typed: float | None = None
    comment: str = ""

    def tick(self, item):
        self.ticks ^= {item}
        self.typed = None

    @property
    def mark(self):
        ticked = sum(WORTH[item] for item in self.ticks) if self.ticks else None
        mark = ticked if self.typed is None else self.typed
        return "" if mark is None else f"{mark:g}"


@pytest.mark.parametrize("seed", range(2))
def test_one_tab_ends_with_what_was_typed_whatever_the_network(server, tab, seed):
    rng, page = random.Random(seed), tab()
    answers, at = [Answer() for _ in range(3)], 0
    page.evaluate(NETWORK, seed + 1)
    for step in range(30):
        answer, mark = answers[at], rng.randrange(20) / 4
        for item in rng.choices(range(3), k=rng.randrange(3)):
            keys(page, str(item + 1))
            answer.tick(item)
        match rng.choice(["", "0", "=", "tab", "point", "click", "box", "comment"]):
            case "0":
                keys(page, "0")
                answer.ticks, answer.typed = set(), 0
            case "=":
                keys(page, "=")
                answer.ticks, answer.typed = {0, 1, 2}, None
            case "tab":
                keys(page, f"\t{mark:g}")
                answer.typed = mark
            case "point":
                keys(page, f"{mark:.2f}".replace(".", rng.choice(".,")))
                answer.typed = mark
            case "click":
                points(page, at := rng.randrange(3)).click()
                keys(page, f"{mark:g}")
                answers[at].typed = mark
            case "box":
                at, item = rng.randrange(3), rng.randrange(3)
                form(page, at).locator(".items span").nth(item).click()
                answers[at].tick(item)
            case "comment":
                keys(page, f"w{step}")
                answer.comment += f"w{step}"
        if at < 2 and (at == 0 or rng.random() < 0.6):
            keys(page, "Control+Enter")
            at += 1
        else:
            keys(page, "Alt+ArrowUp")
            at -= 1
        if rng.random() < 0.1:
            page.reload()
            page.evaluate(NETWORK, step + 1)
        elif rng.random() < 0.1:
            all_saved(page)
            keys(page, "oops" if rng.random() < 0.5 else "3", "Escape")
            form(page, at).locator(".items").focus()
    all_saved(page)
    rows = export(server.pack)
    for at, (key, answer) in enumerate(zip("123", answers, strict=True)):
        assert rows[key]["essay"] == answer.mark
        assert server.essay(key).comment == answer.comment
        assert len(server.essay(key).ticks) == len(answer.ticks)
        expect(form(page, at).locator(":checked")).to_have_count(len(answer.ticks))
    assert page.evaluate("localStorage.length") == 0


# Notes what each form shows as a key or a click reaches it.
WITNESS = """() => {
  window.shown = [];
  for (const type of ["keydown", "beforeinput", "click"]) {
    addEventListener(type, ({ target }) => {
      const form = target.closest("form.mark");
      if (!form) return;
      const holds = form.querySelector(".refusal span").textContent;
      shown.push(form.elements.points.value, form.elements.comment.value);
      shown.push(...(holds.match(/\\d\\.\\d+|w\\d+/g) ?? []));
    }, true);
  }
}"""


@pytest.mark.parametrize("seed", range(2))
def test_two_tabs_lose_nothing_and_overwrite_nothing_unseen(server, tab, seed):
    rng, pages = random.Random(seed), [tab(), tab(apart=seed % 2 == 1)]
    author, last, seen = {}, {}, [set(), set()]

    def start(who):
        pages[who].evaluate(NETWORK, rng.randrange(1, 999))
        pages[who].evaluate(WITNESS)

    start(0)
    start(1)
    for step in range(40):
        who, at = rng.randrange(2), rng.randrange(2)
        page, act = pages[who], rng.choice(["points", "comment"] * 3 + ["choose", "go"])
        if act == "choose":
            points(page, at).press(key := rng.choice(["Alt+Enter", "Escape"]))
            if key == "Escape":
                last = {k: v for k, v in last.items() if k[:2] != (who, at)}
        elif act == "go":
            seen[who] |= set(page.evaluate("shown"))
            page.reload()
            start(who)
        else:
            value = f"{step % 5}.{step}1" if act == "points" else f"w{step}"
            author[value], last[who, at, act] = who, value
            if act == "points":
                points(page, at).click()
                keys(page, value, rng.choice(["Enter", "Tab"]))
            else:
                remark(page, at).fill(value)
                keys(page, "Control+Enter")

    for who, page in enumerate(pages):
        expect(page.locator("[data-state=sending]")).to_have_count(0)
        expect(page.locator(".refusal:visible", has_text="tp review")).to_have_count(0)
        seen[who] |= set(page.evaluate("shown"))
    logs = {
        (at, name): [str(c.value) for c in server.essay(key).changes if c.field == name]
        for at, key in enumerate("12")
        for name in ("points", "comment")
    }
    assert sum(map(len, logs.values())) > 5
    for log in logs.values():
        for old, new in itertools.pairwise(log):
            assert author[old] == author[new] or old in seen[author[new]]
    for (who, at, name), value in last.items():
        if value not in logs[at, name]:
            one = form(pages[who], at)
            expect(one).to_have_attribute("data-state", "refused")
            expect(one.locator(f"[name={name}]")).to_have_value(value)
            link = pages[who].get_by_role("alert").get_by_role("link")
            expect(link.filter(has_text=f"({at + 1}), essay").first).to_be_visible()
    for page in pages:
        page.evaluate("dispatchEvent(new Event('focus'))")
        for (at, name), log in logs.items():
            if log and form(page, at).get_attribute("data-state") == "saved":
                expect(form(page, at).locator(f"[name={name}]")).to_have_value(log[-1])
