// Hover or focus on a reference to a statement or an equation, and it shows in place.
addEventListener("DOMContentLoaded", () => {
  const LABELLED = /^#(thm|prop|lem|cor|def|equation)-/;
  const box = Object.assign(document.createElement("div"), { id: "preview", role: "tooltip", hidden: true });
  const pages = {};
  let timer, wanted;
  document.body.append(box);

  async function show(link) {
    // A site that is opened from a file cannot fetch, and has plain links.
    if (location.protocol === "file:") return;
    pages[link.pathname] ??= fetch(link.pathname).then((reply) => reply.text())
      .then((text) => new DOMParser().parseFromString(text, "text/html"));
    const target = (await pages[link.pathname]).getElementById(link.hash.slice(1));
    if (!target || link !== wanted) return;
    box.replaceChildren(target.cloneNode(true));
    box.querySelectorAll(".headerlink").forEach((mark) => mark.remove());
    box.querySelectorAll("[id]").forEach((part) => part.removeAttribute("id"));
    box.querySelectorAll("a").forEach((a) => (a.href = new URL(a.getAttribute("href"), link.href)));
    box.hidden = false;
    const { left, top, bottom } = link.getBoundingClientRect();
    const above = bottom + box.offsetHeight > innerHeight && top > box.offsetHeight;
    box.style.top = `${scrollY + (above ? top - box.offsetHeight : bottom)}px`;
    box.style.left = `${Math.max(8, Math.min(left, innerWidth - box.offsetWidth - 24))}px`;
  }

  function soon(link) {
    clearTimeout(timer);
    wanted = link;
    timer = setTimeout(() => (link ? show(link) : (box.hidden = true)), 250);
  }

  for (const link of document.querySelectorAll("article a.reference.internal")) {
    if (!LABELLED.test(link.hash)) continue;
    link.onmouseenter = link.onfocus = () => soon(link);
    link.onmouseleave = link.onblur = link.onclick = () => soon(null);
  }
  box.onmouseenter = () => clearTimeout(timer);
  box.onmouseleave = () => soon(null);
  addEventListener("keydown", (event) => event.key === "Escape" && soon(null));
});
