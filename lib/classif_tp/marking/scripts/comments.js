// The comments in use, offered again under the field in which one is being typed.
const MOST = 6;
const used = new Map(); // By the answer that has it.

export function note({ id, question, text, html }) {
  if (text) used.set(id, { question, text, html });
  else used.delete(id);
}

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// This question's come first, the commonest at the top. The others' must be searched for.
function matching(question, typed) {
  const words = plain(typed).split(/\s+/).filter(Boolean);
  const found = new Map();
  for (const { text, html, question: where } of used.values()) {
    if (where !== question && !words.length) continue;
    if (!words.every((word) => plain(text).includes(word))) continue;
    const uses = (found.get(text)?.uses ?? 0) + (where === question);
    found.set(text, { text, html, uses });
  }
  return [...found.values()].sort((a, b) => b.uses - a.uses);
}

// An offer completes the last line of the field, so that a comment can be made of several.
export class Offers {
  constructor(field, list, question, taken) {
    Object.assign(this, { field, list, question, taken, offers: [] });
    field.addEventListener("focus", () => this.search());
    field.addEventListener("input", () => this.search());
    field.addEventListener("blur", () => (list.hidden = true));
    field.addEventListener("keydown", (event) => this.onKey(event));
    list.addEventListener("mousedown", (event) => event.preventDefault()); // Keeps the focus.
    list.addEventListener("click", ({ target }) => {
      const at = [...list.children].indexOf(target.closest("li"));
      if (at < 0) return;
      this.choose(at);
      this.taken({ clicked: true });
      this.search();
    });
  }

  search() {
    const { value } = this.field;
    this.start = value.slice(0, value.lastIndexOf("\n") + 1);
    this.typed = value.slice(this.start.length);
    const found = matching(this.question, this.typed);
    this.offers = found.filter(({ text }) => !value.includes(text)).slice(0, MOST);
    this.at = -1;
    // The server wrote this HTML, and escaped the text in it.
    const line = ({ html }) => Object.assign(document.createElement("li"), { innerHTML: html });
    this.list.replaceChildren(...this.offers.map(line));
    this.list.hidden = !this.offers.length;
    const room = innerHeight - this.field.getBoundingClientRect().bottom;
    this.list.classList.toggle("above", room < this.list.offsetHeight);
  }

  onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const atEnd = this.field.selectionStart === this.field.value.length;
    const at = this.at + step;
    if (!atEnd || event.altKey || event.shiftKey || !(at >= -1 && at < this.offers.length)) return;
    event.preventDefault();
    this.choose(at);
    this.taken({ clicked: false });
  }

  choose(at) {
    this.at = at;
    this.field.value = this.start + (this.offers[at]?.text ?? this.typed);
    [...this.list.children].forEach((line, i) => line.classList.toggle("chosen", i === at));
  }
}
