// The browser's own storage. Each answer or sheet has a key to itself, so one that is damaged spoils no other.
import { HERE } from "./dom.js";

const STORE_VERSION = 1;
const NEWER = "What is saved here is from a newer edition of the book. It is kept, so changes are not saved.";
const DAMAGED = "What was saved here is damaged. Typing replaces it.";

// Several books can share an origin, and so its storage. The path of this one's root keeps its keys apart.
const PREFIX = `maxent-book:2:${new URL("../..", HERE).pathname}:`; // page/checker.js knows how a key ends

// Keys of the first layout name no book. One is read until this book has its own, and is never changed.
const FIRST_PREFIX = "maxent-book:";
const FORGOTTEN = ""; // under this book's key, it hides a key of the first layout

/**
 * What was saved under a name, or why it cannot be used.
 * @param {string} name
 * @returns {{saved?: Saved, problem?: string}}
 */
export function recall(name) {
  let stored;
  try {
    stored = localStorage.getItem(PREFIX + name) ?? localStorage.getItem(FIRST_PREFIX + name);
  } catch {
    return {}; // storage is forbidden, which `keep` reports
  }
  if (stored === null || stored === FORGOTTEN) return {};
  try {
    const { version, text, proved, time } = JSON.parse(stored);
    if (typeof version === "number" && version > STORE_VERSION) return { problem: NEWER };
    if (version !== STORE_VERSION || typeof text !== "string") return { problem: DAMAGED };
    return { saved: { text, proved: proved === true, time: Number(time) || 0 } };
  } catch {
    return { problem: DAMAGED };
  }
}

/**
 * Saves under a name, or with nothing to save forgets it. Returns what went wrong, if anything.
 * @param {string} name
 * @param {Saved} [saved]
 */
export function keep(name, saved) {
  if (recall(name).problem === NEWER) return NEWER;
  try {
    if (saved) localStorage.setItem(PREFIX + name, JSON.stringify({ version: STORE_VERSION, ...saved }));
    else if (localStorage.getItem(FIRST_PREFIX + name) !== null) localStorage.setItem(PREFIX + name, FORGOTTEN);
    else localStorage.removeItem(PREFIX + name);
    return "";
  } catch {
    return "This browser’s storage is full or switched off, so this will not survive a reload.";
  }
}

/**
 * The names that this book has saved something under, and that start in a given way.
 * @param {string} start
 */
export function savedNames(start) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}
