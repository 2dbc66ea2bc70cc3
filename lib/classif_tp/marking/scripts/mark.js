// One answer's mark and comment, on their way to the pack. Nothing here touches the page.
//
//   saved ── edit ──▶ edited ── commit ──▶ sending ──▶ saved
//                                             └──────▶ refused ── insist, discard
//
// An edit is forgotten only when the server has stored it, or the marker discards it.
const RETRY_MS = 2000;
const PATIENCE_MS = 20000;

export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

// Gives {now} once the edits are stored, and otherwise {refusal}, perhaps with `now`.
export async function post({ student, question, basis }, edits) {
  const body = new URLSearchParams({ student, question, basis });
  const was = {};
  for (const [part, edit] of Object.entries(edits)) {
    for (const [name, value] of Object.entries(edit.value)) body.set(name, value);
    was[part] = edit.was;
  }
  body.set("was", JSON.stringify(was));
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const keepalive = String(body).length < 30000; // So it outlives the page.
    const reply = await fetch("save", { method: "POST", body, signal, keepalive });
    if (reply.ok || reply.status === 409) return await reply.json();
    const kind = reply.status === 400 ? "invalid" : "away";
    return { refusal: { kind, text: await reply.text() } };
  } catch {
    return { refusal: { kind: "away", text: "start tp review again" } };
  }
}

export class Mark {
  // `known` is what the pack held when last heard from: see states.py.
  constructor(known, changed) {
    this.known = known;
    this.changed = changed;
    // By part: its `value`, the values that it may replace, and whether it is finished.
    this.edits = {};
    this.flight = null; // The edits being sent. One request at a time keeps their order.
    // Its kind is "invalid", until the mark is typed again; "away", which is tried
    // again; or "held", until the marker insists or discards.
    this.refusal = null;
    this.outdated = false; // Whether the page shows another answer or rubric than the pack.
  }

  get state() {
    if (this.refusal) return "refused";
    if (Object.values(this.edits).some((edit) => !edit.ready)) return "edited";
    return this.flight ? "sending" : "saved";
  }

  value(part) {
    return this.edits[part]?.value ?? this.known.values[part];
  }

  edit(part, value) {
    const was = this.edits[part]?.was ?? [this.known.values[part]];
    this.edits[part] = { value, was, ready: false };
    if (part === "mark" && this.refusal?.kind === "invalid") this.refusal = null;
    this.changed();
  }

  // False if what was typed is no mark, which is known without waiting for the server.
  commit() {
    const { points } = this.value("mark");
    const number = /^\s*[0-9.,]*\s*$/.test(points) ? +points.replace(",", ".") : NaN;
    const valid = number <= this.known.most;
    if (valid) for (const edit of Object.values(this.edits)) edit.ready = true;
    else this.refuse({ kind: "invalid", text: `give a mark from 0 to ${this.known.most}` });
    this.send();
    return valid;
  }

  // Saves what is shown over whatever the pack is known to hold.
  insist() {
    for (const [part, edit] of Object.entries(this.edits)) {
      edit.was = [this.known.values[part]];
    }
    this.refusal = null;
    return this.commit();
  }

  discard() {
    this.edits = { ...this.flight }; // What has left cannot be called back.
    this.refusal = null;
    this.changed();
  }

  // Takes over what a page that is gone had not saved.
  restore({ edits, refusal, basis }) {
    const lost = ([part, edit]) => !same(edit.value, this.known.values[part]);
    if (Object.entries(edits).some((one) => lost(one) || one[1].was.length > 1)) {
      this.edits = edits;
      if (basis !== this.known.basis) {
        this.refuse({ kind: "held", text: "typed before the answer or the rubric changed" });
      } else if (refusal && refusal.kind !== "away") {
        this.refuse(refusal);
      } else if (this.state === "edited") {
        this.refuse({ kind: "held", text: "typed earlier, and perhaps not finished" });
      }
    }
    this.send();
  }

  // Replies and other tabs' news may arrive in any order.
  learn(now) {
    if (now.revision <= this.known.revision) return;
    this.outdated = now.basis !== this.known.basis;
    if (!this.outdated) this.known = now;
  }

  refuse(refusal) {
    if (this.refusal?.kind !== "held") this.refusal = refusal;
  }

  async send() {
    const ready = Object.entries(this.edits).filter(([, edit]) => edit.ready);
    const free = !this.flight && (!this.refusal || this.refusal.kind === "away");
    if (!free || !ready.length) return this.changed();
    clearTimeout(this.retry);
    const flight = (this.flight = Object.fromEntries(ready));
    const reply = post(this.known, flight);
    // If the reply is lost, the next edit may find this one in the pack.
    for (const [, { value, was }] of ready) {
      if (!was.some((old) => same(old, value))) was.push(value);
    }
    this.changed();

    const { now, refusal } = await reply;
    this.flight = null;
    if (now) this.learn(now);
    if (this.refusal?.kind === "away") this.refusal = null;
    if (refusal) {
      this.refuse(refusal);
      if (refusal.kind === "away") this.retry = setTimeout(() => this.send(), RETRY_MS);
      return this.changed(now);
    }
    for (const [part, sent] of Object.entries(flight)) {
      if (this.edits[part] === sent) delete this.edits[part];
      else this.edits[part].was = [now.values[part]];
    }
    this.send();
    this.changed(now);
  }
}
