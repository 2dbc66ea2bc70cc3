// Save a mark when its field is left. Enter also moves on to the next mark.
const forms = [...document.forms];
let queue = Promise.resolve(); // One request at a time, so that the last edit wins.

async function send(form) {
  const fields = () => new URLSearchParams(new FormData(form));
  const body = fields();
  let fault = "";
  try {
    const reply = await fetch("save", { method: "POST", body });
    if (!reply.ok) fault = await reply.text();
  } catch {
    fault = "is tp review still running?";
  }
  const marked = body.get("points").trim() || form.dataset.tested;
  if (String(body) === String(fields())) delete form.dataset.edited;
  form.className = fault ? "unsaved" : marked ? "marked" : "";
  form.querySelector("output").textContent = fault ? `Not saved: ${fault}` : "Saved";
}

forms.forEach((form, position) => {
  const save = () => (queue = queue.then(() => send(form)));
  form.addEventListener("input", () => (form.dataset.edited = "yes"));
  form.addEventListener("change", save);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!form.dataset.edited) save();
    const next = forms[position + 1];
    next?.closest("article")?.scrollIntoView();
    next?.elements.points.focus();
  });
});

addEventListener("beforeunload", (event) => {
  if (document.querySelector("form.unsaved, form[data-edited]")) event.preventDefault();
});
