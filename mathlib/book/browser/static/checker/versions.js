// "Earlier versions": where a sheet's text goes before it is replaced, so that the reader can bring it back.

const EXCERPT_LENGTH = 90;

class EarlierVersions {
  /**
   * @param {HTMLElement} root
   * @param {string} name under which the sheet is saved
   * @param {string[]} booksTexts texts that come with the book, and so need no keeping
   * @param {(text: string) => void} open shows an earlier version
   */
  constructor(root, name, booksTexts, open) {
    this.fold = part(root, "details", ".sheet-shelf");
    this.name = name;
    this.booksTexts = booksTexts;
    this.open = open;
    this.lastSeen = readSaved(name).saved?.text;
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
    if (!text.trim() || this.booksTexts.includes(text)) return "";
    const problem = writeSaved(this.nameOf(text), { text, time: Date.now() });
    this.draw();
    return problem;
  }

  /** @param {string} text */
  has(text) {
    return readSaved(this.nameOf(text)).saved?.text === text;
  }

  /** @param {string} text */
  remove(text) {
    writeSaved(this.nameOf(text));
    this.draw();
  }

  /**
   * Saves the sheet's current text, or forgets it. If another tab has saved something else, that is kept too.
   * @param {string} [text]
   */
  saveCurrent(text) {
    const stored = readSaved(this.name).saved?.text;
    if (stored !== undefined && stored !== this.lastSeen && stored !== text) this.add(stored);
    const problem = writeSaved(this.name, text === undefined ? undefined : { text });
    if (!problem) this.lastSeen = text;
    return problem;
  }

  draw() {
    const all = savedNames(`earlier:${this.name}:`).flatMap((name) => readSaved(name).saved ?? []);
    all.sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
    this.fold.hidden = all.length === 0;
    part(this.fold, "summary").textContent = message("page.versions", { count: all.length });
    part(this.fold, "div").replaceChildren(...all.map((version) => this.row(version)));
  }

  /** @param {Saved} version */
  row({ text, time }) {
    const date = new Date(time ?? 0).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const excerpt = text
      .trim()
      .slice(0, EXCERPT_LENGTH)
      .replace(/\s*\n\s*/g, " ⏎ ");
    const open = Object.assign(element("button", "", message("page.version-open")), { type: "button" });
    open.addEventListener("click", () => this.open(text));
    const remove = Object.assign(element("button", "", message("page.version-delete")), { type: "button" });
    remove.addEventListener("click", () => {
      if (confirm(message("page.version-delete-confirm", { date }))) this.remove(text);
    });
    return element("div", "sheet-version", element("span", "", `${date} `, element("code", "", excerpt)), open, remove);
  }
}
