/**
 * A sentence from mathlib/locale/messages.pot, with its fields filled in.
 * The build gives each script the sentences whose keys it quotes, so always write a key out in full.
 * @param {string} key
 * @param {Record<string, unknown>} fields
 */
function message(key, fields = {}) {
  return window.maxentMessages[key].replace(/\{(\w+)\}/g, (_, name) => String(fields[name]));
}
