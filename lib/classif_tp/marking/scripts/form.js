// Draws a Mark in its form, and turns keys and clicks into edits. No key waits for the
// server, so what a sequence of keys does never depends on how fast the replies come.
import { Offers } from "./comments.js";
import { Mark } from "./mark.js";

const WORDS = { saved: "Saved", edited: "Editing", sending: "Saving…", refused: "Not saved" };

export class Form {
  // `page` is told of each change, and moves from one form to another.
  constructor(element, page) {
    const find = (selector) => element.querySelector(selector);
    Object.assign(this, { element, page, find });
    this.items = find(".items"); // Null if the question has none.
    this.boxes = [...element.querySelectorAll("[name=ticks]")];
    this.points = find("[name=points]");
    this.comment = find("[name=comment]");
    this.mark = new Mark(JSON.parse(element.dataset.known), (news) => {
      this.draw();
      page.changed(this, news);
    });
    this.offers = new Offers(this.comment, find(".offers"), this.mark.known.question, (how) => {
      this.mark.edit("comment", { comment: this.comment.value });
      if (how.clicked) this.mark.commit();
    });
    this.listen();
    this.draw();
  }

  listen() {
    const { element, mark, points, comment } = this;
    element.addEventListener("submit", (event) => event.preventDefault());
    element.addEventListener("keydown", (event) => this.onKey(event));
    element.addEventListener("focusout", ({ target, relatedTarget }) => {
      if (this.items?.contains(target) && this.items.contains(relatedTarget)) return;
      this.digit = null;
      // A glance at another window must not save the "0." of "0.5".
      if (target !== points || target !== document.activeElement) mark.commit();
    });
    for (const box of this.boxes) {
      box.addEventListener("change", () => {
        this.digit = null;
        this.toggle(box);
        mark.commit();
      });
    }
    comment.addEventListener("input", () => mark.edit("comment", { comment: comment.value }));
    points.addEventListener("input", () => this.type(points.value));
    // Typing replaces a mark. Left alone, a click would undo the selection.
    points.addEventListener("focus", () => mark.edits.mark?.ready === false || points.select());
    points.addEventListener("mousedown", (event) => {
      event.preventDefault();
      points.focus();
      points.select();
    });
    const buttons = {
      insist: () => mark.insist(),
      discard: () => this.discard(),
      keep: () => this.keep(),
      drop: () => mark.edit("waiting", { waiting: "" }),
    };
    for (const [name, act] of Object.entries(buttons)) {
      // The focus must not be left on a button that is about to go.
      this.find(`.${name}`).addEventListener("mousedown", (event) => event.preventDefault());
      this.find(`.${name}`).addEventListener("click", () => {
        act();
        mark.commit();
        this.focus();
      });
    }
  }

  focus() {
    (this.items ?? this.points).focus({ preventScroll: true });
    if (!this.items) this.points.select();
  }

  onKey(event) {
    const { key, target, altKey } = event;
    const command = event.ctrlKey || event.metaKey;
    if (event.isComposing || key === "Shift") return;
    const digit = this.digit;
    this.digit = null;
    if (key === "Escape") {
      this.discard();
      if (target === this.points) target.select();
      if (target === this.comment) this.offers.search();
    } else if (key === "Enter" && altKey) {
      if (this.mark.refusal) this.mark.insist();
      else this.keep();
      if (target === this.points) target.select();
    } else if (key === "Enter" && (command || !target.matches("textarea, button"))) {
      this.leave(1);
    } else if (key === "ArrowUp" && altKey) {
      this.leave(-1);
    } else if (command || altKey || !this.items?.contains(target)) {
      return;
    } else if (!this.onItemKey(event, digit)) {
      return;
    }
    event.preventDefault();
  }

  // False leaves the key to the browser, which types it wherever the focus then is.
  onItemKey({ key, code, target, repeat, shiftKey }, before) {
    // A French keyboard's digits are under Shift, which may be left out.
    const digit = key.match(/^\d$/)?.[0] ?? (!shiftKey && code.match(/^Digit(\d)$/)?.[1]);
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (digit) {
      if (repeat) return true;
      this.digit = { digit, ticks: this.mark.value("mark").ticks };
      if (digit === "0") this.mark.edit("mark", { ticks: "", points: "0" });
      else if (this.boxes[digit - 1]) this.toggle(this.boxes[digit - 1]);
    } else if (key === "=") {
      const earned = this.boxes.filter((box) => box.dataset.points > 0);
      const ticks = earned.map((box) => box.value).sort().join(" ");
      const { most } = this.mark.known;
      this.mark.edit("mark", { ticks, points: this.sum(ticks) === most ? "" : `${most}` });
    } else if (key === "." || key === ",") {
      // The "1" of "1.5" was no tick after all.
      if (before) this.mark.edit("mark", { ticks: before.ticks, points: before.digit });
      else this.type("0");
      this.points.focus();
      this.points.setSelectionRange(1, 1);
      return false;
    } else if (step) {
      this.boxes[Math.max(this.boxes.indexOf(target) + step, 0)]?.focus();
    } else {
      if (key === "Dead" || (key.length === 1 && key !== " ")) {
        this.comment.focus();
        this.comment.setSelectionRange(this.comment.value.length, this.comment.value.length);
      }
      return false;
    }
    return true;
  }

  discard() {
    const unsure = this.mark.refusal?.kind === "away"; // Only the reply may have been lost.
    this.mark.discard();
    if (unsure) this.page.refresh();
  }

  leave(step) {
    if (this.mark.commit()) return this.page.move(this, step);
    this.points.focus();
    this.points.select();
  }

  type(points) {
    this.mark.edit("mark", { ticks: this.mark.value("mark").ticks, points });
  }

  ticked(ticks = this.mark.value("mark").ticks) {
    return this.boxes.filter((box) => ticks.split(" ").includes(box.value));
  }

  // After a tick, the mark follows the items again.
  toggle(box) {
    const ticks = new Set(this.ticked().map(({ value }) => value));
    if (!ticks.delete(box.value)) ticks.add(box.value);
    this.mark.edit("mark", { ticks: [...ticks].sort().join(" "), points: "" });
  }

  // Gives the new answer what the old one had, except where something else is typed.
  keep() {
    for (const [part, value] of Object.entries(this.mark.known.old)) {
      if (!this.mark.edits[part]) this.mark.edit(part, value);
    }
    this.mark.commit();
  }

  // For the eye, until the server gives the mark that counts.
  sum(ticks) {
    if (!ticks) return null;
    const { most } = this.mark.known;
    const sum = this.ticked(ticks).reduce((total, box) => total + +box.dataset.points, 0);
    return Math.min(Math.max(+sum.toFixed(6), 0), most);
  }

  draw() {
    const { mark, points, comment, element, find } = this;
    const { known, state, refusal } = mark;
    const shown = { ...mark.value("mark"), ...mark.value("comment") };
    const ticked = this.ticked();
    for (const box of this.boxes) box.checked = ticked.includes(box);
    if (comment.value !== shown.comment) comment.value = shown.comment;
    if (points.value !== shown.points) {
      points.value = shown.points;
      if (points === document.activeElement) points.select();
    }
    const sum = this.sum(shown.ticks);
    points.placeholder = mark.edits.mark || shown.points ? (sum ?? known.test) : known.counts;

    const blank = !Object.values(shown).some(Boolean);
    const stale = mark.outdated && state === "saved";
    element.dataset.state = state;
    element.classList.toggle("marked", known.counts !== "" && !stale);
    say(find("output"), stale ? "Out of date" : state === "saved" && blank ? "" : WORDS[state]);
    const overruled = shown.points && sum !== null;
    say(find(".sum"), overruled ? `Adjusted by hand: the items alone give ${sum}.` : "");
    const drawn = mark.edits.comment || !known.drawn.includes("<math") ? "" : known.drawn;
    if (drawn !== this.drawn) find(".drawn").innerHTML = this.drawn = drawn;

    const { waiting } = mark.value("waiting");
    find(".waiting").hidden = !waiting || !!refusal;
    say(find(".waiting span"), waiting);
    find(".keep").hidden = !Object.keys(known.old).length;
    find(".refusal").hidden = !refusal;
    const choice = refusal?.kind === "held" && !mark.outdated;
    const holds = choice ? ` The pack holds ${known.holds}.` : "";
    say(find(".refusal span"), refusal ? `Not saved: ${refusal.text}.${holds}` : "");
    find(".insist").hidden = !choice;
  }
}

// A screen reader reads out every write, even of the same words.
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
