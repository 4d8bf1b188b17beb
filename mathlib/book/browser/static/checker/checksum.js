/**
 * The 32-bit FNV-1a hash of some text, in base 36.
 * @param {string} text
 */
function checksum(text) {
  let hash = 0x811c9dc5;
  for (let position = 0; position < text.length; position++) {
    hash = Math.imul(hash ^ text.charCodeAt(position), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}
