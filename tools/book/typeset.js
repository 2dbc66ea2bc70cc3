// MathJax with no browser, for typesetter.py, which supplies SOURCES.
globalThis.global = globalThis;
globalThis.MathJax = {
  loader: {
    load: ["adaptors/liteDOM", "input/tex-full", "output/chtml", "a11y/assistive-mml"],
    paths: { mathjax: "." },
    require: (path) => (0, eval)(SOURCES[path.replace("./", "")]),
  },
  tex: {
    // A mistake is an error of the build, and not red letters in the page.
    packages: { "[-]": ["noerrors", "noundefined"] },
    formatError: (_, error) => { throw new Error(error.message); },
  },
  chtml: { adaptiveCSS: false, fontURL: "fonts" },
  startup: { typeset: false },
};
(0, eval)(SOURCES["startup.js"]);

function typeset(tex, display) {
  const { adaptor, document, output } = MathJax.startup;
  MathJax.texReset();
  const html = adaptor.outerHTML(MathJax.tex2chtml(tex, { display }));
  const width = output.getBBox(output.math, document).w;
  return [html, width];
}

const stylesheet = () => MathJax.startup.adaptor.textContent(MathJax.chtmlStylesheet());
