// Saves a field when it is left. Enter also moves on, but only once it is saved.
// Until then what was typed is a draft, which the browser keeps and every page lists.
const FIELDS = ["points", "comment"];
const DRAFTS = location.pathname.replace(/[^/]*$/, "");
const RETRY_MS = 2000;
const PATIENCE_MS = 20000;

class Entry {
  constructor(form) {
    this.form = form;
    this.fields = form.elements;
    const { student, question, version } = this.fields;
    this.key = `${DRAFTS}${student.value}/${question.value}`;
    this.version = version.value;
    this.saved = JSON.parse(form.dataset.state); // What this page last heard.
    this.queue = Promise.resolve(); // One request at a time, so the last edit wins.
    this.fault = "";
    this.held = false; // Whether only Enter may save it.
    this.restore();

    form.addEventListener("input", () => {
      clearTimeout(this.retry);
      this.held = false;
      this.show("");
    });
    form.addEventListener("focusout", ({ target }) => {
      // A glance at another window must not save the "0." of "0.5".
      if (target === this.fields.points && target === document.activeElement) return;
      if (this.held) return;
      if (this.changed().length) this.save();
      else if (this.fault && !this.saved.unconfirmed) this.fail("");
    });
    form.addEventListener("keydown", (event) => this.onKey(event));
    form.addEventListener("submit", (event) => event.preventDefault());
    for (const type of ["focus", "click"]) {
      this.fields.points.addEventListener(type, ({ target }) => {
        if (type === "focus" || !this.changed().includes("points")) target.select();
      });
    }
  }

  value(name) {
    return this.fields[name].value.trim();
  }

  changed() {
    return FIELDS.filter((name) => this.value(name) !== this.saved[name]);
  }

  restore() {
    const draft = JSON.parse(localStorage.getItem(this.key));
    if (!draft) return;
    for (const [name, typed] of Object.entries(draft.typed)) {
      this.fields[name].value = typed;
    }
    this.drafted = true;
    if (this.changed().length) {
      const held = this.changed().map((name) => `“${this.saved[name]}”`).join(" and ");
      const other = draft.version === this.version ? "" : " for another version";
      this.fault = `typed earlier${other}. Enter saves it; Escape restores ${held}`;
      this.held = true;
    }
    this.show("");
  }

  onKey(event) {
    const { key, ctrlKey, metaKey, target } = event;
    if (this.ahead && !ctrlKey && !metaKey) {
      // Keys typed while Enter is saving are meant for the next student.
      event.preventDefault();
      this.ahead.push(key);
    } else if (key === "Escape") {
      for (const name of FIELDS) this.fields[name].value = this.saved[name];
      clearTimeout(this.retry);
      this.fault = "";
      this.show("");
    } else if (key === "Enter" && (target === this.fields.points || ctrlKey || metaKey)) {
      event.preventDefault();
      if (!this.ahead) this.enter([]);
    }
  }

  async enter(ahead) {
    this.ahead = ahead;
    const done = await this.save({ confirm: true });
    this.ahead = null;
    if (!this.form.contains(document.activeElement)) return;
    const next = done && entries[entries.indexOf(this) + 1];
    if (!next) return this.fields.points.select();
    next.form.closest("article")?.scrollIntoView();
    next.fields.points.focus();
    next.replay(ahead);
  }

  replay(keys) {
    while (keys.length) {
      const key = keys.shift();
      const inComment = document.activeElement === this.fields.comment;
      if (key === "Enter" && !inComment) return this.enter(keys);
      if (key === "Tab" && inComment) return;
      if (key === "Tab") this.fields.comment.focus();
      else if (key === "Backspace") document.execCommand("delete");
      else if (key === "Enter") document.execCommand("insertText", false, "\n");
      else if (key.length === 1) document.execCommand("insertText", false, key);
    }
  }

  save({ confirm = false } = {}) {
    clearTimeout(this.retry);
    const typed = Object.fromEntries(FIELDS.map((name) => [name, this.value(name)]));
    const edited = this.changed();
    return (this.queue = this.queue.then(() => this.send(typed, edited, confirm)));
  }

  // Sends only what changed, each field with the value that it is to replace.
  async send(typed, edited, confirm) {
    if (this.held && !confirm) return false; // An earlier request was refused.
    const names = confirm && this.saved.unconfirmed ? FIELDS : edited;
    const body = new URLSearchParams({
      student: this.fields.student.value,
      question: this.fields.question.value,
      version: this.version,
    });
    for (const name of names) {
      body.set(name, typed[name]);
      body.set(`was_${name}`, this.saved[name]);
    }
    let reply, text;
    try {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      const keepalive = String(body).length < 30000;
      reply = await fetch("save", { method: "POST", body, signal, keepalive });
      text = await reply.text();
    } catch {
      if (!names.length) return true;
      this.held = false;
      if (FIELDS.every((name) => this.value(name) === typed[name])) {
        clearTimeout(this.retry);
        this.retry = setTimeout(() => this.save({ confirm }), RETRY_MS);
      }
      return this.fail("start tp review again, and keep this page open");
    }
    this.held = false;
    if (!reply.ok && reply.status !== 409) return this.fail(text);

    const { stale, now } = JSON.parse(text);
    if (stale.includes("answer")) {
      this.held = true;
      return this.fail("this answer has been replaced. Reload the page to read it");
    }
    const news = this.learn(now, typed, reply.ok ? names : [], stale);
    if (stale.length) {
      this.held = true;
      const mine = stale.includes("points") ? `Type your ${typed.points} again` : "";
      return this.fail(`${news}. ${mine || "Ctrl+Enter saves yours"} to replace it`);
    }
    this.fault = "";
    this.show([names.length ? "Saved" : "", news].filter(Boolean).join("; "));
    return !news; // The cursor stays by what the marker has to read.
  }

  // Takes in what the pack holds, and describes what another page has changed.
  learn(now, typed, written, stale) {
    const news = [];
    for (const name of FIELDS) {
      const untouched = this.value(name) === this.saved[name];
      const settled = written.includes(name) || (name === "points" && stale.includes(name));
      if (!written.includes(name) && now[name] !== this.saved[name]) {
        // An edit in progress must still meet this change, when it is sent.
        if (!untouched && !stale.includes(name)) continue;
        const what = name === "points" ? "mark" : name;
        news.push(`another page set the ${what} to “${now[name]}”`);
      }
      const same = this.value(name) === typed[name];
      if ((settled ? same : untouched && same) && this.value(name) !== now[name]) {
        this.fields[name].value = now[name];
        if (name === "points" && this.fields[name] === document.activeElement) {
          this.fields[name].select();
        }
      }
      this.saved[name] = now[name];
    }
    Object.assign(this.saved, { marked: now.marked, unconfirmed: now.unconfirmed });
    document.querySelector("#total")?.replaceChildren(now.total);
    return news.join("; ");
  }

  fail(fault) {
    this.fault = fault;
    this.show("");
    return false;
  }

  show(message) {
    const changed = this.changed();
    const waiting = this.saved.unconfirmed ? this.form.dataset.waiting : "";
    this.form.className = this.fault ? "unsaved" : this.saved.marked ? "marked" : "";
    this.form.toggleAttribute("data-edited", changed.length > 0);
    this.form.querySelector("output").textContent = this.fault
      ? `Not saved: ${this.fault}`
      : message || waiting;
    if (changed.length) {
      const typed = Object.fromEntries(changed.map((name) => [name, this.value(name)]));
      const { whose, link } = this.form.dataset;
      const draft = { typed, whose, link, version: this.version };
      localStorage.setItem(this.key, JSON.stringify(draft));
    } else if (this.drafted) {
      localStorage.removeItem(this.key);
    }
    this.drafted = changed.length > 0;
    listUnsaved();
  }
}

// The banner: what failed to save on this page, and the drafts of every other.
function listUnsaved() {
  const here = new Map(entries.map((entry) => [entry.key, entry]));
  const unsaved = entries.filter((entry) => entry.fault).map(({ form }) => {
    return { whose: form.dataset.whose, link: `#${form.id}` };
  });
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(DRAFTS) && !here.has(key)) {
      unsaved.push(JSON.parse(localStorage.getItem(key)));
    }
  }
  const links = unsaved.map(({ whose, link }) =>
    Object.assign(document.createElement("a"), { href: link, textContent: whose }),
  );
  const banner = document.querySelector("#unsaved");
  const listed = JSON.stringify(unsaved);
  if (banner.dataset.listed === listed) return;
  banner.dataset.listed = listed;
  banner.hidden = !links.length;
  banner.replaceChildren("Not saved yet: ", ...links);
}

const entries = [];
for (const form of document.forms) entries.push(new Entry(form));
listUnsaved();
addEventListener("storage", listUnsaved);
addEventListener("beforeunload", (event) => {
  const busy = (entry) => entry.form.contains(document.activeElement) || entry.fault;
  if (entries.some((e) => e.changed().length && busy(e))) event.preventDefault();
});
