// Shows what the checker says. All TeX comes from its printer, and mathjax.js must have been loaded.
import { element } from "./dom.js";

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
export function formula(pieces) {
  return watchScrolling(element("div", "checker-formula", ...pieces.map((tex) => typeset(`\\displaystyle ${tex}`))));
}

/** @param {Prose} text */
export function prose(text) {
  return text.map((piece, place) => (place % 2 ? typeset(piece) : piece));
}

/**
 * A message, and under it any excerpt that points at a place.
 * @param {string} message
 */
export function complaint(message) {
  const [first, excerpt, pointer] = message.split("\n");
  const words = first + (first.endsWith(".") ? "" : ".");
  if (!pointer) return [words];
  const at = pointer.length - 1;
  const marked = element("mark", "", excerpt[at] ?? " ");
  return [words, " ", element("code", "", excerpt.slice(0, at).trimStart(), marked, excerpt.slice(at + 1))];
}
