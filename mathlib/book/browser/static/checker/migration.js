// All that is known about the first layout of keys in the browser's storage, "maxent-book:NAME".
// Such a key names no book, so another book on this origin may still need it. It is read, and never changed.
const FIRST_LAYOUT_PREFIX = "maxent-book:";
const FORGOTTEN = ""; // under a key of today's layout, this value hides the key of the first layout

/**
 * The value under a key or, if the key has never been written, under the same name in the first layout.
 * @param {string} key
 * @param {string} name
 */
function getItemInEitherLayout(key, name) {
  const stored = localStorage.getItem(key) ?? localStorage.getItem(FIRST_LAYOUT_PREFIX + name);
  return stored === FORGOTTEN ? null : stored;
}

/**
 * Removes the value under a key, without letting that of the first layout show through.
 * @param {string} key
 * @param {string} name
 */
function removeItemInEitherLayout(key, name) {
  if (localStorage.getItem(FIRST_LAYOUT_PREFIX + name) === null) localStorage.removeItem(key);
  else localStorage.setItem(key, FORGOTTEN);
}

/**
 * The first layout saved an answer under its question's line alone. The declarations may have been different, so
 * this gives its text and not its verdict.
 * @param {string} line
 */
function answerInFirstLayout(line) {
  return readSaved(`asked:${line}`).saved?.text;
}
