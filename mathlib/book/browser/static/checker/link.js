// A sheet in an address: #sheet=VERSION.CHECKSUM.TEXT, with the text as UTF-8 in base64url.
// The checksum notices a link that was cut short on its way.
import { checksum } from "./checksum.js";
import { MAX_CHARACTERS, TOO_LONG } from "./limits.js";

const LINK_VERSION = 1;

/** @param {string} text */
export function fragmentOf(text) {
  const bytes = String.fromCharCode(...new TextEncoder().encode(text));
  const data = btoa(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#sheet=${LINK_VERSION}.${checksum(data)}.${data}`;
}

/**
 * The sheet that a fragment carries, or why it cannot be used. Most fragments have neither.
 * @param {string} fragment
 * @returns {{text?: string, problem?: string}}
 */
export function sheetIn(fragment) {
  if (!fragment.startsWith("#sheet=")) return {};
  const unusable = (/** @type {string} */ why) => ({
    problem: `The sheet in this link ${why}. Your own is untouched.`,
  });
  const [version, sum, data] = fragment.slice("#sheet=".length).split(".", 3);
  if (Number(version) > LINK_VERSION) return unusable("needs a newer edition of the book");
  if (fragment.length > 4 * MAX_CHARACTERS + 30) return unusable(TOO_LONG);
  const damaged = unusable("is damaged, or was cut short; ask for it again");
  if (version !== String(LINK_VERSION) || data === undefined || sum !== checksum(data)) return damaged;
  try {
    const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return text.length > MAX_CHARACTERS ? unusable(TOO_LONG) : { text };
  } catch {
    return damaged;
  }
}
