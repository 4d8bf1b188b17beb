// Runs at build time, in an embedded JavaScript engine, before MathJax's components are loaded.
var global = globalThis;
/** @type {any} MathJax replaces these settings with its own interface. */
var MathJax = {
  loader: { load: [], require() {} },
  startup: {
    input: ["tex"],
    output: "chtml",
    adaptor: "liteAdaptor",
    handler: "HTMLHandler",
    document: "",
    typeset: false,
    ready() {},
  },
  tex: {
    packages: ["base", "ams", "boldsymbol", "textmacros"],
    formatError(_jax, error) {
      throw error;
    },
  },
  chtml: { fontURL: "fonts", matchFontHeight: false },
};

// The width in em of the formula that was typeset last.
let lastWidth;
function measure() {
  const { output, document } = MathJax.startup;
  output.postFilters.add(({ math }) => {
    lastWidth = output.getBBox(math, document).w;
  });
}

// Returns JSON: {html} or {error}.
function typeset(tex, display) {
  const dom = MathJax.startup.adaptor;
  let container;
  try {
    container = MathJax.tex2chtml(tex, { display });
  } catch (error) {
    return JSON.stringify({ error: /** @type {Error} */ (error).message });
  }
  if (lastWidth > 10) dom.setStyle(container, "--width", lastWidth.toFixed(1)); // book.css makes it fit
  if (!display) {
    // As in TeX, a line may break after a relation or a binary operator: the signs with wide spaces.
    let row = dom.firstChild(container);
    if (dom.childNodes(row).length === 1 && dom.kind(dom.firstChild(row)) === "mjx-mstyle") {
      row = dom.firstChild(row); // \displaystyle wraps the whole formula
    }
    const items = [...dom.childNodes(row)];
    const long = items.length > 12; // a short formula stays whole
    items.forEach((item, k) => {
      const spaced = (node) => Number(dom.getAttribute(node, "space")) >= 3;
      const next = items[k + 1];
      const sign = dom.kind(item) === "mjx-mo" && !dom.outerHTML(item).includes("mjx-c2223"); // not p(y | x)
      if (long && next && sign && spaced(item) && spaced(next)) {
        dom.insert(dom.node("mjx-break"), next);
      }
    });
  }
  return JSON.stringify({ html: dom.outerHTML(container) });
}

// Rules for just the characters and constructions typeset so far.
function stylesheet() {
  return MathJax.startup.adaptor.textContent(MathJax.chtmlStylesheet());
}
