// A sheet in an address: #sheet=VERSION.CHECKSUM.TEXT, with the text as UTF-8 in base64url.
// The checksum notices a link that was cut short on its way.

const LINK_VERSION = 1;

/** @param {string} text */
function fragmentOf(text) {
  const bytes = String.fromCharCode(...new TextEncoder().encode(text));
  const data = btoa(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#sheet=${LINK_VERSION}.${checksum(data)}.${data}`;
}

/**
 * The sheet that a fragment carries, or why it cannot be used. Most fragments have neither.
 * @param {string} fragment
 * @returns {{text?: string, problem?: string}}
 */
function sheetIn(fragment) {
  if (!fragment.startsWith("#sheet=")) return {};
  const tooLong = { problem: message("page.link-too-long", { limit: MAX_CHARACTERS.toLocaleString("en") }) };
  const damaged = { problem: message("page.link-damaged") };
  const [version, sum, data] = fragment.slice("#sheet=".length).split(".", 3);
  if (Number(version) > LINK_VERSION) return { problem: message("page.link-newer") };
  if (fragment.length > 4 * MAX_CHARACTERS + 30) return tooLong; // a character takes at most 4 in base64
  if (version !== String(LINK_VERSION) || data === undefined || sum !== checksum(data)) return damaged;
  try {
    const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return text.length > MAX_CHARACTERS ? tooLong : { text };
  } catch {
    return damaged;
  }
}
