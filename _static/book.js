// What the theme leaves undone: folds, scrolling, the search's words and a phone's drawers.

// One of the sentences of tools/book/pages.py, with its {blanks} filled.
const say = (name, blanks = {}) =>
  JSON.parse(document.getElementById("book-words").textContent)[name].replace(/\{(\w+)\}/g, (_, blank) => blanks[blank]);

// As `fold` in tools/book/glossary.py.
const fold = (words) =>
  words.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize("NFC")
    .replace(/[^\p{L}\p{N}]+/gu, " ").trim();

const addressTarget = () => document.getElementById(decodeURIComponent(location.hash.slice(1)));
const unfold = (element) => element?.closest(".toggle-hidden")?.querySelector(".toggle-button")?.click();

function showTarget() {
  const target = addressTarget();
  if (!target) return;
  // All that is above the target needs its size, or the target would move later.
  for (const section of document.querySelectorAll("article section")) {
    if (target.compareDocumentPosition(section) & Node.DOCUMENT_POSITION_PRECEDING) section.classList.add("laid-out");
  }
  unfold(target);
  target.scrollIntoView({ behavior: "instant" });
}

// Mark the words that the search was asked for. Escape clears them.
function markWords() {
  const words = new Set(new URLSearchParams(location.search).get("words")?.split(" "));
  if (!words.size) return;
  const walker = document.createTreeWalker(document.querySelector("article.bd-article"), NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter((each) => !each.parentElement.closest(".math, script, style"))) {
    for (const word of [...text.data.matchAll(/[\p{L}\p{N}]+/gu)].reverse()) {
      if (!words.has(fold(word[0]))) continue;
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      range.surroundContents(Object.assign(document.createElement("mark"), { className: "found" }));
    }
  }
  unfold(addressTarget()?.querySelector("mark.found"));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") document.querySelectorAll("mark.found").forEach((mark) => mark.replaceWith(...mark.childNodes));
  });
}

// On a phone, a figure of several panels keeps two thirds of its size, and scrolls.
function letWideFiguresScroll() {
  for (const figure of document.querySelectorAll("article figure")) {
    const images = [...figure.querySelectorAll("img")], width = images[0]?.getAttribute("width");
    if (!(width > 760)) continue;
    const frame = Object.assign(document.createElement("div"), { className: "wide-figure" });
    frame.style.setProperty("--legible", `${0.64 * width}px`);
    (images[0].closest("a") ?? images[0]).before(frame);
    frame.append(...images.map((image) => image.closest("a") ?? image));
  }
}

// A slider has all its frames before it is moved, and its whole figure in view while it is.
function watchSliders() {
  const near = new IntersectionObserver((changes) => {
    changes.filter((change) => change.isIntersecting).forEach((change) => loadPictures(change.target));
  }, { rootMargin: "100%" });
  for (const slider of document.querySelectorAll(".classif-slider")) {
    const frame = slider.querySelector(".wide-figure");
    near.observe(slider);
    slider.addEventListener("input", () => {
      if (frame) slider.style.setProperty("--height", `${frame.offsetHeight}px`);
      slider.classList.add("in-use");
      slider.scrollIntoView({ block: "nearest", behavior: "instant" });
    });
    frame?.addEventListener("click", () => slider.classList.remove("in-use"));
  }
}

const loadPictures = (parent) => parent.querySelectorAll("img").forEach((image) => (image.loading = "eager"));

// Whatever scrolls sideways says so, and can be reached from the keyboard.
function markWhatScrolls() {
  const SCROLLS = ".wide-figure, .pst-scrollable-table-container, pre, div.math, .output.text_html";
  const sizes = new ResizeObserver((changes) => {
    const boxes = new Set(changes.map((change) => change.target.closest(SCROLLS)).filter(Boolean));
    // All are measured before any is changed, so that the page is laid out once.
    for (const [box, scrolls] of [...boxes].map((box) => [box, box.scrollWidth > box.clientWidth + 1])) {
      const hint = box.previousElementSibling?.matches(".scroll-hint") && box.previousElementSibling;
      if (scrolls) box.tabIndex = 0;
      if (hint) hint.hidden = !scrolls;
      else if (scrolls) box.before(Object.assign(document.createElement("p"), { className: "scroll-hint", textContent: `${say("scroll")} ⟷` }));
    }
  });
  for (const box of document.querySelectorAll(`article :is(${SCROLLS})`)) {
    [box, ...box.querySelectorAll(":scope > :is(img, a, table)")].forEach((element) => sizes.observe(element));
  }
}

// The list of chapters shows the current one, on a desktop and in a phone's drawer.
function showCurrentChapter() {
  const link = document.querySelector(".bd-docs-nav a.current");
  let list = link;
  while (list && !(list.scrollHeight > list.clientHeight && /auto|scroll/.test(getComputedStyle(list).overflowY))) {
    list = list.parentElement;
  }
  if (!list || list === document.documentElement) return;
  const top = link.getBoundingClientRect().top - list.getBoundingClientRect().top;
  const height = Math.min(list.clientHeight, innerHeight);
  if (top < 0 || top > height - 100) list.scrollBy({ top: top - height / 3, behavior: "instant" });
}

// A page that is reloaded, or returned to, is laid out whole: its place is kept in pixels.
const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
document.documentElement.classList.toggle("opening", isNewVisit);

// Come back to the target as what is above it gets its size, until the reader moves.
let landing = isNewVisit;
const land = () => landing && showTarget();
for (const name of ["wheel", "pointerdown", "keydown"]) addEventListener(name, () => (landing = false), { passive: true });

// One at a time, so that the page answers the reader meanwhile.
async function layOutSections() {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await document.fonts.ready;
  await painted();
  land();
  for (const section of document.querySelectorAll(".opening article section > section:not(.laid-out)")) {
    section.classList.add("laid-out");
    await painted();
  }
  document.documentElement.classList.remove("opening");
}

addEventListener("DOMContentLoaded", () => {
  letWideFiguresScroll();
  markWords();
  watchSliders();
  markWhatScrolls();
  showCurrentChapter();
  land();
});
// The theme hears of the load last: it measures every block of code, and so lays out all at once.
addEventListener("load", async (event) => {
  event.stopImmediatePropagation();
  document.querySelectorAll("button.toggle-button").forEach((button) => (button.ariaLabel = say("fold")));
  await layOutSections();
  dispatchEvent(new Event("load"));
}, { once: true });
addEventListener("hashchange", showTarget);
addEventListener("beforeprint", () => loadPictures(document));

addEventListener("click", (event) => {
  if (event.target.closest(".primary-toggle")) requestAnimationFrame(showCurrentChapter);
  const counterpart = event.target.closest("a.counterpart");
  if (counterpart) counterpart.hash = location.hash;
  // A drawer closes when one of its links is followed.
  event.target.closest("a[href]")?.closest("dialog")?.close();
}, true);
