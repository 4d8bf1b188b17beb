// The "lab." sentences of mathlib/locale/messages.pot, which mathlib/locale/jupyter.py puts in the page.
const sentences = JSON.parse(document.getElementById("jupyter-config-data").textContent).maxentBookMessages ?? {};

export const message = (key) => sentences[key] ?? key;

/** Give the style sheet a sentence, as the value of a custom property. */
export function setStyleMessage(property, key) {
  document.documentElement.style.setProperty(property, `"${CSS.escape(message(key))}"`);
}
