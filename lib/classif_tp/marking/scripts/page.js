// A marking page: its forms, the red bar, the other tabs, and the changes that reload it.
import { note } from "./comments.js";
import * as drafts from "./drafts.js";
import { Form } from "./form.js";
import { post, same } from "./mark.js";

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const tabs = new BroadcastChannel(location.pathname.replace(/[^/]*$/, ""));
const forms = new Map();
let leaving = false; // For another marking page, which will take the drafts over.
let latest = 0;
let incomplete = false; // Whether a paper or a question has come since the page loaded.

function changed(form, news) {
  const { edits, refusal, known } = form.mark;
  const { id, student, question, basis } = known;
  const { whose, link } = form.element.dataset;
  const draft = { id, student, question, basis, whose, link, edits, refusal };
  drafts.write(drafts.ownKey(id), Object.keys(edits).length ? draft : null);
  if (news) {
    tabs.postMessage([news]);
    learn([news]);
  }
  drawBar();
}

function learn(states) {
  for (const now of states) {
    note({ ...now, text: now.values.comment.comment, html: now.drawn });
    const form = forms.get(now.id);
    if (!form) continue;
    form.mark.learn(now);
    form.draw();
    if (now.revision > latest) $("#total")?.replaceChildren(now.total);
    latest = Math.max(latest, now.revision);
  }
  drawBar();
}

// `tp grade` may have run while the marker was away from the page.
async function refresh() {
  finishOrphans();
  if (!forms.size) return;
  const reply = await fetch(`${location.pathname}?states`).catch(() => null);
  if (!reply?.ok && reply?.status !== 404) return;
  const { states } = reply.ok ? await reply.json() : { states: [] };
  const present = new Set(states.map(({ id }) => id));
  incomplete = states.some(({ id }) => !forms.has(id));
  for (const [id, form] of forms) {
    if (!present.has(id)) form.mark.outdated = true;
    form.draw();
  }
  learn(states);
}

// False if this page has no free form for the draft.
function adopt(key, draft) {
  const mark = forms.get(draft.id)?.mark;
  if (mark?.state !== "saved") return false;
  drafts.write(key, null);
  mark.restore(draft);
  return true;
}

// Each goes back into its form, or is saved from here, or is listed with the reason.
async function finishOrphans() {
  for (const [key, draft] of await drafts.orphans()) {
    if (!drafts.read(key) || adopt(key, draft)) continue;
    const finished = Object.values(draft.edits).every((edit) => edit.ready);
    const sent = finished && (draft.refusal?.kind ?? "away") === "away";
    const { now, refusal } = await post(draft, sent ? draft.edits : {});
    if (!same(drafts.read(key), draft)) continue;
    if (sent && !refusal) {
      drafts.write(key, null);
      tabs.postMessage([now]);
      learn([now]);
    } else {
      const unfinished = { kind: "held", text: "typed earlier, and perhaps not finished" };
      const why = sent ? refusal : (draft.refusal ?? unfinished);
      drafts.write(key, { ...draft, refusal: why, orphan: true, gone: refusal?.gone && refusal.text });
    }
  }
  drawBar();
}

function drawBar() {
  const refused = drafts.all().filter(([, draft]) => draft.refusal);
  const outdated = incomplete || [...forms.values()].some(({ mark }) => mark.outdated);
  const bar = $("#unsaved");
  const listed = JSON.stringify([outdated, refused.map(([key, d]) => [key, d.refusal, d.orphan, d.gone])]);
  if (bar.dataset.listed === listed) return;
  bar.dataset.listed = listed;
  bar.hidden = !outdated && !refused.length;
  bar.replaceChildren();
  if (outdated) {
    bar.append("This page is out of date.", make("button", { textContent: "Reload", onclick: reload }));
  }
  if (refused.length) bar.append("Not saved:");
  for (const [key, { id, whose, link, edits, refusal, orphan, gone }] of refused) {
    if (gone) {
      const typed = [edits.mark?.value.points, edits.comment?.value.comment].filter(Boolean);
      bar.append(make("span", { textContent: `${whose} (${gone})`, title: typed.join(": ") }));
    } else {
      const where = orphan || key === drafts.ownKey(id) ? "" : ", in another tab";
      const line = make("a", { href: link, textContent: whose + where, title: refusal.text });
      line.onclick = (event) => {
        if (!forms.has(id)) return;
        event.preventDefault();
        show(forms.get(id));
        finishOrphans();
      };
      bar.append(line);
    }
    if (!orphan) continue;
    const onclick = () => {
      drafts.write(key, null);
      drawBar();
    };
    bar.append(make("button", { textContent: "Discard", ariaLabel: `Discard: ${whose}`, onclick }));
  }
}

function show(form) {
  const article = form.element.closest("article");
  if (article) article.scrollIntoView();
  else form.element.scrollIntoView({ block: "center" });
  form.focus();
}

function move(from, step) {
  const order = [...forms.values()];
  const to = order[order.indexOf(from) + step];
  if (to) show(to);
  else if (step > 0) $("#next").focus();
  else from.focus();
}

function reload() {
  leaving = true;
  location.reload();
}

// A change to the rubric, a whole question or a paper. The page is then drawn afresh.
async function act(event) {
  event.preventDefault();
  const { target: form, submitter } = event;
  const question = submitter?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return;
  form.ariaBusy = "true";
  const body = new URLSearchParams(new FormData(form, submitter));
  while ([...forms.values()].some(({ mark }) => mark.flight)) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  const reply = await fetch(form.dataset.action, { method: "POST", body }).catch(() => null);
  if (reply?.ok) {
    sessionStorage.setItem("news", JSON.stringify((await reply.json()).news));
    tabs.postMessage(null);
    form.reset();
    keepActions();
    return reload();
  }
  const why = reply ? await reply.text() : "start tp review again";
  form.querySelector("output").textContent = `Not saved: ${why}`;
  form.ariaBusy = null;
}

// What is typed in those forms outlives a reload too.
const actionFields = () => $$("[data-action] input[type=text]");
const typedActions = () => actionFields().filter((field) => field.value !== field.defaultValue);
const fieldName = (field) => `${location.pathname} ${field.form.id} ${field.name}`;

function keepActions() {
  for (const field of actionFields()) sessionStorage.removeItem(fieldName(field));
  for (const field of typedActions()) sessionStorage.setItem(fieldName(field), field.value);
  for (const form of $$("[data-action]")) {
    form.classList.toggle("typed", typedActions().some((field) => field.form === form));
  }
}

function startActions() {
  for (const field of actionFields()) {
    field.value = sessionStorage.getItem(fieldName(field)) ?? field.value;
  }
  keepActions();
  for (const form of $$("[data-action]")) {
    form.addEventListener("submit", act);
    form.addEventListener("input", ({ target }) => {
      if (target.type === "checkbox") form.requestSubmit();
      else keepActions();
    });
    form.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      form.reset();
      form.querySelector("output").textContent = "";
      keepActions();
    });
  }
  const news = JSON.parse(sessionStorage.getItem("news")) ?? [];
  sessionStorage.removeItem("news");
  $("#news").hidden = !news.length;
  $("#news ul").append(...news.map((line) => make("li", { textContent: line })));
  $("#news button").onclick = () => ($("#news").hidden = true);
}

// The students' results are opened or closed for a whole question, and stay so.
function startResults() {
  const key = `${location.pathname} results`;
  const open = (yes) => $$(".results").forEach((one) => (one.open = yes));
  open(localStorage.getItem(key) !== "closed");
  for (const title of $$(".results > summary")) {
    title.addEventListener("click", (event) => {
      event.preventDefault();
      const top = title.getBoundingClientRect().top;
      open(!title.parentElement.open);
      localStorage.setItem(key, title.parentElement.open ? "open" : "closed");
      scrollBy(0, title.getBoundingClientRect().top - top);
    });
  }
}

for (const element of $$("form.mark")) {
  const form = new Form(element, { changed, move, refresh });
  const { id } = form.mark.known;
  forms.set(id, form);
  // So that a reload comes back to this answer.
  element.addEventListener("focusin", () => {
    if (history.state !== id) history.replaceState(id, "");
  });
}
JSON.parse($("#unsaved").dataset.comments).forEach(note);
startActions();
startResults();
for (const [key, draft] of drafts.ofPrevious()) adopt(key, draft);
// Another tab may have saved between the making of this page and now.
refresh();

const order = [...forms.values()];
// The fragment is no element's id, or the browser would take the focus away.
const linked = order.find(({ mark }) => location.hash === `#${mark.known.student}`);
const named = forms.get(history.state) ?? linked;
const first = order.find(({ mark }) => mark.known.counts === "") ?? order[0];
if (named) history.scrollRestoration = "manual";
if (named) show(named);
else if ($("article") && first === order[0]) first.focus();
else if ($("article")) show(first);

tabs.onmessage = ({ data }) => (data ? learn(data) : refresh());
addEventListener("focus", refresh);
addEventListener("storage", drawBar);
addEventListener("pageshow", ({ persisted }) => persisted && reload());
addEventListener("click", ({ target, ctrlKey, metaKey, defaultPrevented }) => {
  leaving ||= !(ctrlKey || metaKey || defaultPrevented) && !!target.closest("a:not([target])");
});
addEventListener("beforeunload", (event) => {
  const unsaved = order.some(({ mark }) => ["edited", "refused"].includes(mark.state));
  if (typedActions().length && !$("[aria-busy]")) event.preventDefault();
  else if (unsaved && !leaving) event.preventDefault();
  leaving = false;
});
