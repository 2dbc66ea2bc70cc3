// What test_pages.py looks for in a page. Each check gives the things at fault.
() => {
  const article = document.querySelector("article.bd-article");
  const all = (selector) => [...article.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const words = (element) => element.alt ?? element.textContent.slice(0, 80);
  const shown = (selector) => all(selector).filter((element) => box(element).width);
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const found = (checks) => Object.fromEntries(
    Object.entries(checks).filter(([, faults]) => faults.length).map(([name, faults]) => [name, faults.map(words)]));

  const cutFormulas = () => shown(".math mjx-math").filter((glyphs) => {
    const holder = glyphs.closest(".math"), formula = box(glyphs);
    const number = holder.querySelector(".eqno")?.getBoundingClientRect();
    const room = box(holder.matches("div") ? holder : holder.closest("p, dt, div, h1, h2, h3"));
    return formula.right > room.right + 1 || formula.left < room.left - 1
      || (number && number.bottom > formula.top + 4 && number.left < formula.right)
      || (holder.matches("div") && (formula.top < room.top + 3 || formula.bottom > room.bottom - 3));
  }).map((glyphs) => glyphs.parentElement);

  const strandedPunctuation = () => shown("span.math").filter((formula) => {
    const text = formula.nextSibling;
    if (!/^[.,;:)]/.test(text?.nodeValue ?? "")) return false;
    const sign = new Range();
    sign.setStart(text, 0);
    sign.setEnd(text, 1);
    return box(sign).left < box(formula).right - 2;
  });

  const silentScrolling = () => all("div, pre").filter((each) => each.scrollWidth > each.clientWidth + 1
    && /auto|scroll/.test(getComputedStyle(each).overflowX)
    && !each.previousElementSibling?.matches(".scroll-hint:not([hidden])"));

  window.faults = {
    async unfold() {
      document.documentElement.classList.remove("opening");
      document.head.insertAdjacentHTML("beforeend", "<style>* { transition: none !important }</style>");
      all("details").forEach((fold) => (fold.open = true));
      all(".toggle-hidden").forEach((fold) => fold.classList.remove("toggle-hidden"));
      await Promise.all(all("img").map((image) => new Promise((done) => {
        image.onload = image.onerror = done;
        image.loading = "eager";
        if (image.complete) done();
      })));
      await frame();
      await document.fonts.ready;
      await frame();
    },

    onAPhone: () => found({
      notTypeset: [...document.querySelectorAll(".math:not(:has(mjx-container)), mjx-merror")],
      widerThanTheScreen: document.documentElement.scrollWidth > innerWidth ? [article] : [],
      bareImages: all("img").filter((image) =>
        image.alt.length < 30 || !image.naturalWidth || !image.closest("figure")?.querySelector("figcaption")),
      // Type of 9.5 points, in a wide figure of 120 dots to the inch, must show at 10 px.
      smallFigures: shown("figure img").filter((image) =>
        image.naturalWidth > 760 && (9.5 / 72) * 120 * image.width / image.naturalWidth < 10),
      cutFormulas: cutFormulas(),
      strandedPunctuation: strandedPunctuation(),
      silentScrolling: silentScrolling(),
    }),

    onADesktop: () => found({ cutFormulas: cutFormulas(), strandedPunctuation: strandedPunctuation() }),

    onPaper: () => all("pre, table, img, mjx-math")
      .filter((each) => box(each).right > innerWidth + 1 || (each.matches("pre") && each.scrollWidth > each.clientWidth + 1))
      .map(words),

    // Most of a page's elements are in its formulas, which axe would walk though told not to.
    emptyFormulas() {
      all("mjx-container").forEach((formula) => formula.replaceWith("x"));
    },

    // Text with the same ancestors, by tag, class and style, has the same colours.
    keepOneOfEachLook() {
      const seen = new Set();
      const prune = (element, above) => {
        const look = `${above} ${element.tagName}.${element.getAttribute("class")}.${element.getAttribute("style")}`
          + (element.matches("tr") ? element.sectionRowIndex % 2 : "");
        const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && /[\p{L}\p{N}]/u.test(node.data));
        const isNew = hasText && box(element).width > 0 && !seen.has(look);
        if (isNew) seen.add(look);
        const children = [...element.children].map((child) => prune(child, look));
        if (isNew || children.includes(true)) return true;
        // A row keeps its place, since its stripe depends on it.
        if (!element.matches("tr, style")) needless.push(element);
        return false;
      };
      const needless = [];
      prune(article, "");
      needless.forEach((element) => element.remove());
    },

    async ofAxe(options) {
      await frame();
      // Nothing outside the article is checked, and axe would walk it too.
      document.querySelectorAll(".bd-sidebar-primary, .bd-sidebar-secondary, #jb-print-docs-body").forEach((part) => part.remove());
      const { violations } = await axe.run(article, { resultTypes: ["violations"], preload: false, ...options });
      return violations.filter((finding) => ["serious", "critical"].includes(finding.impact))
        .flatMap((finding) => finding.nodes.slice(0, 3).map((node) => [finding.id, node.html.slice(0, 120), node.failureSummary]));
    },
  };
}
