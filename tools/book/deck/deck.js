// Fit the slides with the fonts of the machine that shows them, then start reveal.js.
const SIZES = [38, 35, 32, 30, 28], LAST_RESORT = [26, 24];

const bodyOf = (slide) => slide.querySelector(".body");

function fits(slide) {
  const body = bodyOf(slide);
  return body.scrollHeight <= body.clientHeight + 1 && body.scrollWidth <= body.clientWidth + 1;
}

const fitsAtOneOf = (slide, sizes) =>
  sizes.some((size) => ((bodyOf(slide).style.fontSize = `${size}px`), fits(slide)));

// The places at which a slide may break: between blocks, items of a list or rows.
function pieces(slide) {
  return [...bodyOf(slide).children].flatMap((block) => {
    const long = block.offsetHeight > 0.6 * bodyOf(slide).clientHeight;
    const parts = block.querySelectorAll(":scope:is(ul, ol) > li, tbody > tr");
    return long && parts.length ? [...parts] : [block];
  });
}

// A formula stays with the words that lead to it, and with those that end its sentence.
const isBound = (piece) => piece.matches("div.math") || /^\s*[a-z]/.test(piece.matches("p") ? piece.textContent : "");

// Move what overflows to a new slide, and return that slide.
function cut(slide) {
  const parts = pieces(slide), limit = bodyOf(slide).getBoundingClientRect().bottom;
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const first = boxes.findIndex((box) => box.bottom > limit - 8);
  if (parts.length < 2 || first < 0) return null;
  // One line does not make a slide.
  const over = Math.min(first, boxes.findLastIndex((box) => box.top < boxes.at(-1).bottom - 60));
  const free = parts.findLastIndex((part, i) => i <= over && !isBound(part));
  const before = parts.findLastIndex((part, i) => i <= over && !part.matches("div.math"));
  const at = [free, before, over, 1].find((i) => i > 0);
  for (const list of slide.querySelectorAll("ol")) {
    [...list.children].forEach((item, i) => (item.value ||= list.start + i));
  }
  const rest = slide.cloneNode(true);
  slide.after(rest);
  pieces(rest).slice(0, at).forEach((part) => part.remove());
  parts.slice(at).forEach((part) => part.remove());
  for (const half of [slide, rest]) {
    half.querySelectorAll(".body > :is(ul, ol):not(:has(li)), .body > :has(tbody):not(:has(td))").forEach((empty) => empty.remove());
  }
  rest.classList.add("continued");
  return rest;
}

// A line never starts with the punctuation that follows a formula.
function keepPunctuation(formula) {
  const text = formula.nextSibling, marks = text?.nodeValue?.match(/^[.,;:?!)]+/);
  if (!marks) return;
  text.splitText(marks[0].length);
  formula.append(text);
}

function paginate(slide) {
  if (fitsAtOneOf(slide, SIZES)) return;
  const rest = cut(slide);
  fitsAtOneOf(slide, [...SIZES.slice(2), ...LAST_RESORT]);
  if (rest) paginate(rest);
}

// A short slide sits a little above the middle.
function settle(slide) {
  const body = bodyOf(slide), last = body.lastElementChild;
  const spare = body.getBoundingClientRect().bottom - last.getBoundingClientRect().bottom;
  if (spare > 80 && !slide.matches(".title")) body.style.paddingTop = `${0.3 * spare}px`;
}

// Each slide of the main line heads a column, with its proofs and further reading below.
function stack(slides) {
  const deck = document.querySelector(".slides");
  let column;
  for (const slide of slides) {
    if (!slide.dataset.below) column = deck.appendChild(document.createElement("section"));
    column.append(slide);
    const below = new Set([...column.children].map((each) => each.dataset.below).filter(Boolean));
    column.querySelector("footer").textContent = [...below].map((why) => `↓ ${why}`).join("  ");
    if (slide.dataset.below) slide.querySelector("footer").textContent = slide.dataset.below;
  }
}

// An example shows its data, then a step at each key press; a question, its answer.
function stage(slide) {
  const reveal = (part, index) => {
    part.classList.add("fragment");
    part.dataset.fragmentIndex = index;
  };
  slide.querySelectorAll(".answer").forEach((part) => reveal(part, 0));
  if (!slide.matches(".example")) return;
  const parts = [...bodyOf(slide).children].flatMap((block) => (block.matches("ul, ol") ? [...block.children] : [block]));
  let step = -1;
  for (const part of parts.slice(1)) {
    if (!isBound(part) && !part.querySelector("table") && !part.matches("table")) step += 1;
    if (step >= 0) reveal(part, step);
  }
}

// Notes are typeset when their slide is reached, before the speaker's window reads them.
function typesetNotes({ currentSlide }) {
  const notes = currentSlide.querySelector(".notes:not(.typeset)");
  if (!notes) return;
  notes.classList.add("typeset");
  MathJax.typeset([notes]);
  notes.querySelectorAll(".eqno").forEach((number) => (number.style.float = "right"));
}

// The speaker's window shows this deck in a frame, whose sliders drive the room's.
function linkSliders() {
  const sliders = [...document.querySelectorAll(".slides input[type=range]")];
  sliders.forEach((slider, index) =>
    slider.addEventListener("input", () => {
      if (parent !== window) parent.opener?.postMessage({ slider: index, value: slider.value }, "*");
    }),
  );
  addEventListener("message", ({ data }) => {
    const slider = sliders[data?.slider];
    if (!slider) return;
    slider.value = data.value;
    slider.dispatchEvent(new Event("input"));
  });
}

addEventListener("load", async () => {
  await MathJax.startup.promise;
  const draft = document.getElementById("draft");
  draft.querySelectorAll(".frame span.math").forEach(keepPunctuation);
  [...draft.children].forEach(paginate);
  [...draft.children].forEach(settle);
  [...draft.children].forEach(stage);
  stack([...draft.children]);
  draft.remove();
  linkSliders();
  for (const event of ["ready", "slidechanged"]) document.querySelector(".reveal").addEventListener(event, typesetNotes);
  // A slider that has been dragged gives the arrow keys back to the deck.
  addEventListener("pointerup", (event) => event.target.matches("input") && event.target.blur());
  Reveal.initialize({
    width: 1280, height: 720, margin: 0, center: false, hash: true, transition: "none",
    slideNumber: "h.v", controls: false, scrollActivationWidth: null,
    pdfSeparateFragments: false, pdfMaxPagesPerSlide: 1, plugins: [RevealNotes],
  });
});
