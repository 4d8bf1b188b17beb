// "Earlier versions": where a sheet's text goes before it is replaced, so that the reader can bring it back.
import { checksum } from "./checksum.js";
import { element, part } from "./dom.js";
import { keep, recall, savedNames } from "./store.js";

const EXCERPT = 90; // characters

export class Shelf {
  /**
   * @param {HTMLElement} root
   * @param {string} name under which the sheet is saved
   * @param {string[]} stock texts that come with the book, and so need no keeping
   * @param {(text: string) => void} open shows an earlier version
   */
  constructor(root, name, stock, open) {
    this.fold = part(root, "details", ".sheet-shelf");
    this.name = name;
    this.stock = stock;
    this.open = open;
    this.lastSeen = recall(name).saved?.text;
    addEventListener("storage", () => this.draw()); // another tab may have added one
    this.draw();
  }

  /** @param {string} text */
  nameOf(text) {
    return `earlier:${this.name}:${checksum(text)}`;
  }

  /**
   * Keeps a text. Returns what went wrong, if anything.
   * @param {string} text
   */
  add(text) {
    if (!text.trim() || this.stock.includes(text)) return "";
    const problem = keep(this.nameOf(text), { text, time: Date.now() });
    this.draw();
    return problem;
  }

  /** @param {string} text */
  has(text) {
    return recall(this.nameOf(text)).saved?.text === text;
  }

  /** @param {string} text */
  remove(text) {
    keep(this.nameOf(text));
    this.draw();
  }

  /**
   * Saves the sheet's current text, or forgets it. If another tab has saved something else, that is kept too.
   * @param {string} [text]
   */
  saveCurrent(text) {
    const stored = recall(this.name).saved?.text;
    if (stored !== undefined && stored !== this.lastSeen && stored !== text) this.add(stored);
    const problem = keep(this.name, text === undefined ? undefined : { text });
    if (!problem) this.lastSeen = text;
    return problem;
  }

  draw() {
    const versions = savedNames(`earlier:${this.name}:`).flatMap((name) => recall(name).saved ?? []);
    versions.sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
    this.fold.hidden = versions.length === 0;
    part(this.fold, "summary").textContent = `Earlier versions (${versions.length})`;
    part(this.fold, "div").replaceChildren(...versions.map((version) => this.row(version)));
  }

  /** @param {Saved} version */
  row({ text, time }) {
    const when = new Date(time ?? 0).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const excerpt = text
      .trim()
      .slice(0, EXCERPT)
      .replace(/\s*\n\s*/g, " ⏎ ");
    const open = Object.assign(element("button", "", "Open"), { type: "button" });
    open.addEventListener("click", () => this.open(text));
    const remove = Object.assign(element("button", "", "Delete"), { type: "button" });
    remove.addEventListener("click", () => {
      if (confirm(`Delete the version of ${when} for good?`)) this.remove(text);
    });
    return element("div", "sheet-version", element("span", "", `${when} `, element("code", "", excerpt)), open, remove);
  }
}
