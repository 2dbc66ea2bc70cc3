// The drills. The page holds every draw, with its answers and its words.

// 0.75, 0,75, 3/4, 75% and 7.5e-1 are one number. Anything else is NaN.
function readNumber(text) {
  const decimal = String.raw`[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?`;
  const plain = text
    .replace(/(?<=\d)\s(?=\d{3}(?!\d))/g, "")
    .replace(/[−–]/g, "-")
    .replaceAll(",", ".")
    .replace(/(?<!\d)\s+|\s+(?!\d)/g, "");
  const parts = plain.match(new RegExp(`^(${decimal})(?:/(${decimal}))?(%)?$`, "i"));
  return parts ? parts[1] / (parts[2] ?? 1) / (parts[3] ? 100 : 1) : NaN;
}

function check(form, words) {
  const value = readNumber(form.querySelector("input").value);
  const [answer, tolerance] = [form.dataset.answer, form.dataset.tolerance].map(Number);
  const near = (target, slack) => Math.abs(value - target) <= slack + 1e-9;
  const slip = [...form.querySelectorAll("[data-wrong]")].find(({ dataset: { wrong } }) =>
    near(wrong, tolerance && Math.min(Math.abs(wrong - answer) / 2, Math.max(tolerance, Math.abs(wrong) / 200))),
  );
  let verdict = "wrong";
  if (!Number.isFinite(value)) verdict = "unread";
  else if (near(answer, tolerance)) verdict = "right";
  else if (!slip && !Number.isInteger(answer) && near(answer, 3 * tolerance)) verdict = "near";
  const status = form.querySelector("[role=status]");
  status.className = `drill-${verdict}`;
  status.replaceChildren(words[verdict]);
  if (verdict === "wrong" && slip) status.append(" ", ...slip.cloneNode(true).childNodes);
}

for (const problem of document.querySelectorAll(".drill-problem")) {
  const later = [...problem.querySelectorAll("template")].map((one) => one.content);
  const draws = [problem, ...later].map((one) => one.querySelector(".drill-draw"));
  problem.addEventListener("submit", (event) => {
    event.preventDefault();
    check(event.target, problem.dataset);
  });
  // A verdict is about the answer that was checked, and not about the next one.
  problem.addEventListener("input", (event) =>
    event.target.form.querySelector("[role=status]").replaceChildren(),
  );
  problem.querySelector(".drill-next").addEventListener("click", () => {
    // The draws come round again, so the one that leaves is made blank.
    problem.querySelectorAll("form").forEach((form) => form.reset());
    problem.querySelectorAll("[role=status]").forEach((line) => line.replaceChildren());
    problem.querySelectorAll("details").forEach((fold) => (fold.open = false));
    draws.push(draws.shift());
    draws.at(-1).replaceWith(draws[0]);
    draws[0].focus({ preventScroll: true });
    problem.closest("section").scrollIntoView({ behavior: "instant" });
  });
}
