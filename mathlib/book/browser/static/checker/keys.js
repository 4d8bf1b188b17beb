// A row of the keys that formulas need, which a phone's own keyboard hides. checker.css shows it only on a touch screen.

const FORMULA_KEYS = [..."+-*/^=()[],_\\{}"];

/**
 * Adds the keys when the field is first used. They then stay, so that nothing moves under the reader's finger.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {Element} above the element under which they go
 */
function offerKeys(field, above) {
  const row = element("div", "formula-keys");
  row.role = "group";
  row.ariaLabel = message("page.keys");
  for (const character of FORMULA_KEYS) {
    const key = Object.assign(element("button", "", character), { type: "button", tabIndex: -1 });
    key.addEventListener("mousedown", (event) => event.preventDefault()); // so that the keyboard stays open
    key.addEventListener("click", () => insert(field, character));
    row.append(key);
  }
  const show = () => above.after(row);
  if (document.activeElement === field) show();
  else field.addEventListener("focus", show, { once: true });
}

/**
 * Types some text in place of the selection.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} text
 */
function insert(field, text) {
  field.focus();
  field.dispatchEvent(new Event("beforeinput"));
  field.setRangeText(text, field.selectionStart ?? 0, field.selectionEnd ?? 0, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
