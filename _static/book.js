// What the theme leaves undone: folds, scrolling and the drawers of a phone.

// Open the fold that holds the address's target, and come back to it once the
// formulas above it have their size.
function showTarget() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  target?.closest(".toggle-hidden")?.querySelector(".toggle-button")?.click();
  target?.scrollIntoView({ behavior: "instant" });
}

// On a phone, a figure of several panels keeps two thirds of its size, and scrolls.
function letWideFiguresScroll() {
  for (const figure of document.querySelectorAll("article figure")) {
    const images = [...figure.querySelectorAll("img")];
    if (!images.some((image) => image.naturalWidth > 760)) continue;
    const frame = Object.assign(document.createElement("div"), { className: "wide-figure" });
    frame.style.setProperty("--legible", `${0.64 * images[0].naturalWidth}px`);
    (images[0].closest("a") ?? images[0]).before(frame);
    frame.append(...images.map((image) => image.closest("a") ?? image));
  }
}

// Whatever scrolls sideways says so, and can be reached from the keyboard.
function markWhatScrolls() {
  const sizes = new ResizeObserver((changes) => {
    for (const box of changes.map((change) => change.target.closest(".may-scroll"))) {
      const scrolls = box.scrollWidth > box.clientWidth + 1;
      box.previousElementSibling.hidden = !scrolls;
      box.tabIndex = scrolls ? 0 : -1;
    }
  });
  for (const box of document.querySelectorAll(".wide-figure, .pst-scrollable-table-container")) {
    box.classList.add("may-scroll");
    box.insertAdjacentHTML("beforebegin", '<p class="scroll-hint" hidden>Scroll sideways ⟷</p>');
    [box, ...box.children].forEach((element) => sizes.observe(element));
  }
}

addEventListener("load", async () => {
  letWideFiguresScroll();
  await window.MathJax?.startup?.promise;
  markWhatScrolls();
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") showTarget();
});
addEventListener("hashchange", showTarget);

// A drawer closes when one of its links is followed.
addEventListener("click", (event) => event.target.closest("a[href]")?.closest("dialog")?.close());
