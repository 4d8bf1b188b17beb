// Shows what the checker says. All TeX comes from its printer, and mathjax.js must have been loaded.

/** @param {string} tex */
function typeset(tex) {
  const made = window.MathJax.tex2chtml(tex, { display: false });
  window.MathJax.startup.document.clear();
  window.MathJax.startup.document.updateDocument(); // adds the rules for any new characters
  return element("span", "math", made);
}

/**
 * A formula, which may break between its pieces. One that is still too wide scrolls, from the keyboard too.
 * @param {string[]} pieces
 */
function formula(pieces) {
  return watchScrolling(element("div", "checker-formula", ...pieces.map((tex) => typeset(`\\displaystyle ${tex}`))));
}

/** @param {Prose} text */
function prose(text) {
  return text.map((piece, position) => (position % 2 === 1 ? typeset(piece) : piece));
}

/**
 * An error from the checker, as a sentence. It is one line, or three: the problem, an excerpt and a pointer into it.
 * @param {string} error
 */
function problemWithExcerpt(error) {
  const [problem, text, pointer] = error.split("\n");
  if (!pointer) return richMessage("page.problem", { problem });
  const position = pointer.length - 1;
  const marked = element("mark", "", text[position] ?? " ");
  const excerpt = element("code", "", text.slice(0, position).trimStart(), marked, text.slice(position + 1));
  return richMessage("page.problem-at", { problem, excerpt: [excerpt] });
}

/** @param {string} error from the checker. Its excerpt is left out. */
function problemAlone(error) {
  const [problem] = error.split("\n");
  return message("page.problem", { problem });
}
