// The search page. tools/book/search.py writes the index that it reads.
const PAGE_SIZE = 20;

// As `fold` in tools/book/glossary.py.
const fold = (words) =>
  words.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize("NFC")
    .replace(/[^\p{L}\p{N}]+/gu, " ").trim();

const british = (words) =>
  words.replace(/\b(neighb|col|behavi)or/gi, "$1our")
    .replace(/(\w{3})iz(e|ing|ation)/gi, "$1is$2")
    .replace(/\bcenter(s?)\b/gi, "centre$1");

// Where the words are a term of the glossary, its definition and its entry come first.
async function hitsFor(query) {
  const pagefind = await import(new URL("pagefind/pagefind.js", location.href));
  const exact = await pagefind.search(null, { filters: { term: fold(query) } });
  const first = await Promise.all(exact.results.map((hit) => hit.data()));
  const isEntry = (data) => data.meta.url.includes("#term-");
  first.sort((a, b) => isEntry(a) - isEntry(b));
  const seen = new Set(exact.results.map((hit) => hit.id));
  const others = (await pagefind.search(query)).results.filter((hit) => !seen.has(hit.id));
  return [...first.map((data) => ({ data: () => data })), ...others];
}

function item(data, query) {
  const element = (name, properties) => Object.assign(document.createElement(name), properties);
  const href = data.meta.url.replace("#", `?highlight=${encodeURIComponent(query)}#`);
  const row = element("li");
  row.append(
    element("a", { href, textContent: data.meta.title }),
    element("span", { textContent: data.meta.place }),
    element("p", { innerHTML: data.excerpt }), // Pagefind escapes all but its <mark>s.
  );
  return row;
}

addEventListener("DOMContentLoaded", async () => {
  const typed = new URLSearchParams(location.search).get("q")?.trim() ?? "";
  const field = document.querySelector(".bd-search-container input");
  field.value = typed;
  field.focus();
  if (!fold(typed)) return;

  const query = british(typed), hits = await hitsFor(query), count = hits.length;
  const list = document.getElementById("passages");
  const more = Object.assign(document.createElement("button"), { textContent: "More results" });
  more.onclick = async () => {
    const next = await Promise.all(hits.splice(0, PAGE_SIZE).map((hit) => hit.data()));
    list.append(...next.map((data) => item(data, query)));
    more.hidden = hits.length === 0;
  };
  list.after(more);
  await more.onclick();
  document.getElementById("search-status").textContent =
    count ? `${count} ${count > 1 ? "passages" : "passage"} for “${typed}”.` : `Nothing found for “${typed}”.`;
});
