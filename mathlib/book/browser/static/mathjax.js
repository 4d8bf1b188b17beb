// Starts MathJax in a page, for what a reader types. No package that can link, load or define is shipped.
// MathJax 3 is copyright The MathJax Consortium, under the Apache License 2.0.
Object.assign(window, {
  MathJax: {
    loader: { load: [] },
    startup: { input: ["tex"], output: "chtml", handler: "HTMLHandler", adaptor: "browserAdaptor", typeset: false },
    tex: { packages: ["base", "ams", "boldsymbol", "textmacros"] },
    chtml: {
      fontURL: new URL("../maths/fonts", /** @type {HTMLScriptElement} */ (document.currentScript).src).href,
      matchFontHeight: false,
    },
  },
});
