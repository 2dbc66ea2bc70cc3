// What is not saved yet is kept by the browser, under the name of the page that typed it.
// Once that page is gone, its drafts are orphans, which any other page may finish.
const PREFIX = location.pathname.replace(/[^/]*$/, "");
const PAGE = crypto.randomUUID();

// A page holds a lock while it lives, and may still hold it as its successor loads.
const previous = sessionStorage.getItem("previous");
sessionStorage.removeItem("previous");
addEventListener("pagehide", () => sessionStorage.setItem("previous", PAGE));
navigator.locks.request(PAGE, () => new Promise(() => {}));

export const ownKey = (id) => `${PREFIX}draft/${PAGE}/${id}`;

export const read = (key) => JSON.parse(localStorage.getItem(key));

export function write(key, draft) {
  if (draft) localStorage.setItem(key, JSON.stringify({ page: PAGE, ...draft }));
  else localStorage.removeItem(key);
}

// Every page's, as pairs of a key and a draft.
export function all() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${PREFIX}draft/`));
  return keys.sort().map((key) => [key, read(key)]).filter(([, draft]) => draft);
}

export const ofPrevious = () => all().filter(([, { page }]) => page === previous);

export async function orphans() {
  const { held } = await navigator.locks.query();
  const alive = [PAGE, ...held.map(({ name }) => name).filter((name) => name !== previous)];
  return all().filter(([, { page }]) => !alive.includes(page));
}
