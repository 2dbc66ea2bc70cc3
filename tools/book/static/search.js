// The search page. tools/book/search.py writes the index that it reads.
const PAGE_SIZE = 20;

// Small words are neither required of a passage nor marked in it, unless they stand alone.
const SMALL_WORD = /^(an?|and|of|the|to|in|[dl]|qu|de|des|du|la|les?|une?|et|en)$/i;
function telling(words) {
  const kept = words.filter((word) => !SMALL_WORD.test(word));
  return kept.length ? kept : words;
}

// Few keyboards have the œ of "nœud".
const spelled = (words) => british(words.replace(/oe(?=u|il)/gi, "œ"));

const british = (words) =>
  !document.documentElement.lang.startsWith("en") ? words : words
    .replace(/\b(neighb|col|behavi)or/gi, "$1our")
    .replace(/(\w{3})iz(e|ing|ation)/gi, "$1is$2")
    .replace(/\bcenter(s?)\b/gi, "centre$1");

// Pagefind escapes all of an excerpt but its <mark>s.
const marked = (data) => [...data.excerpt.matchAll(/<mark>(.*?)<\/mark>/g)].map((mark) => fold(mark[1]));

// The passages that have the words, or other forms of them. Pagefind alone would shorten
// an unknown word until it finds something, and take "EM" for the start of "empirical".
async function inText(pagefind, words) {
  let hits = (await pagefind.search(words.join(" "))).results;
  for (const word of words) {
    const whole = new Set((await pagefind.search(`"${word}"`)).results.map((hit) => hit.id));
    if (whole.size && word.length <= 3) hits = hits.filter((hit) => whole.has(hit.id));
    if (whole.size) continue;
    const best = await (await pagefind.search(word)).results[0]?.data();
    const start = fold(word).slice(0, Math.max(4, word.length - 2));
    if (!best || !` ${fold(best.content)}`.includes(` ${start}`)) return [];
  }
  return hits;
}

// First a statement by its number, or a term where it is defined and then its entry; then the
// passages that define a longer term, those whose heading or label has the words, and the rest.
async function hitsFor(query) {
  const pagefind = await import(new URL("pagefind/pagefind.js", location.href));
  const text = await inText(pagefind, telling(query.normalize("NFC").match(/[\p{L}\p{N}_]+/gu)));
  const rank = new Map(text.map((hit, i) => [hit.id, i]));
  const place = (hit) => rank.get(hit.id) ?? text.length;
  const having = async (filters) => (await pagefind.search(null, { filters })).results
    .map((hit) => text[rank.get(hit.id)] ?? hit).sort((a, b) => place(a) - place(b));

  const words = telling(fold(query).split(" ")), terms = await having({ term: fold(query) });
  for (const hit of terms) hit.isEntry = (await hit.data()).meta.url.includes("#term-");
  terms.sort((a, b) => a.isEntry - b.isEntry);
  const hits = [...terms, ...await having({ defines: words }), ...await having({ heading: words }), ...text];
  return [...new Map(hits.map((hit) => [hit.id, hit])).values()];
}

function item(data, query) {
  const element = (name, properties) => Object.assign(document.createElement(name), properties);
  // tools/book/plain_text.py holds a formula together with this blank.
  const spaced = (text) => text.replaceAll("\u2800", " ");
  const forms = marked(data).filter((form) => !form.includes(" "));
  const words = telling([...new Set([...fold(query).split(" "), ...forms])]).join(" ");
  const href = data.meta.url.replace("#", `?words=${encodeURIComponent(words)}#`);
  const row = element("li");
  row.append(
    element("a", { href, textContent: spaced(data.meta.title) }),
    element("span", { textContent: spaced(data.meta.place) }),
    element("p", { innerHTML: spaced(data.excerpt) }),
  );
  return row;
}

addEventListener("DOMContentLoaded", async () => {
  const typed = new URLSearchParams(location.search).get("q")?.trim() ?? "";
  const field = document.querySelector(".bd-search-container input");
  field.value = typed;
  field.focus();
  if (!fold(typed)) return;

  const query = spelled(typed), hits = await hitsFor(query), count = hits.length;
  const list = document.getElementById("passages");
  const more = Object.assign(document.createElement("button"), { textContent: say("more") });
  more.onclick = async () => {
    const next = await Promise.all(hits.splice(0, PAGE_SIZE).map((hit) => hit.data()));
    list.append(...next.map((data) => item(data, query)));
    more.hidden = hits.length === 0;
  };
  list.after(more);
  await more.onclick();
  document.getElementById("search-status").textContent =
    say(["none", "one"][count] ?? "many", { count, words: typed });
});
