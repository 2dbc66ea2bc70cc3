// What is wrong with the open deck: a line for each slide that overflows or is too small.
() => Reveal.getSlides().flatMap((slide) => {
  const { h, v } = Reveal.getIndices(slide);
  Reveal.slide(h, v);
  const body = slide.querySelector(".body"), room = body.getBoundingClientRect(), faults = [];
  const outside = [...body.querySelectorAll("p, li, pre span, img, table, mjx-container > svg")].some((part) => {
    const box = part.getBoundingClientRect();
    return box.width && (box.right > 1280 || box.left < 0 || box.bottom > room.bottom + 6);
  });
  const edge = (part, side) => part.getBoundingClientRect()[side];
  const spills = [...body.querySelectorAll("pre.printed")].some((text) => text.scrollWidth > text.clientWidth + 1)
    || [...body.querySelectorAll(".eqno")].some((number) => edge(number.parentElement.querySelector("svg"), "right") > edge(number, "left"));
  if (outside || spills || room.bottom > 720) faults.push("overflows");
  for (const part of slide.querySelectorAll(".frame :is(h2, p, li, td, pre, output)")) {
    const size = parseFloat(getComputedStyle(part).fontSize);
    if (size < (part.closest("pre, table, header") ? 22 : 24)) faults.push(`text of ${size} px`);
  }
  const pictures = [...body.querySelectorAll("img")].filter((image) => image.offsetParent);
  if (pictures.some((image) => !image.naturalWidth || image.height < 330)) faults.push("small picture");
  if (body.querySelector("[data-mjx-error], .math:not(:has(mjx-container))")) faults.push("raw formula");
  if (!body.textContent.trim() && !body.querySelector("svg")) faults.push("empty");
  return [...new Set(faults)].map((fault) => `${h + 1}.${v + 1} ${slide.querySelector("h2").textContent}: ${fault}`);
})
