/**
 * The 32-bit FNV-1a hash of some text, in base 36.
 * @param {string} text
 */
export function checksum(text) {
  let hash = 0x811c9dc5;
  for (let place = 0; place < text.length; place++) hash = Math.imul(hash ^ text.charCodeAt(place), 0x01000193);
  return (hash >>> 0).toString(36);
}
