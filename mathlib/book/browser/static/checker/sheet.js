// Editable lines, typeset as they are typed and checked one by one. The workbench is one, and so is an opened step.

/** @type {Record<string, string>} */
const FIRST_FAULT = {
  refuted: "page.summary-false",
  error: "page.summary-not-checked",
  undecided: "page.summary-undecided",
};

class Sheet {
  /**
   * @param {HTMLElement} root
   * @param {EarlierVersions} versions
   * @param {(text: string) => string} save returns what went wrong, if anything
   * @param {object} [recipe] of the derivation under whose declarations it is read
   */
  constructor(root, versions, save, recipe) {
    this.versions = versions;
    this.statusLine = new StatusLine(root);
    this.editor = new Editor(root);
    this.results = part(root, "ol");
    this.recipe = recipe;
    /** @type {Record<number, Status>} */
    this.statuses = {};
    this.preview = debounce(() =>
      this.statusLine.run("", async (ask) => {
        await this.read(ask);
        this.statusLine.show();
      }),
    );
    /** @type {Map<string, string>} */
    this.answers = new Map(); // what was typed into each question's box, by the question's line
    this.wasTypedOver = false; // the last edit replaced most of the text at once
    this.editor.area.addEventListener("beforeinput", () => {
      const { selectionStart, selectionEnd, value } = this.editor.area;
      this.wasTypedOver = selectionEnd - selectionStart > value.length / 2;
      if (this.wasTypedOver) versions.add(value);
    });
    this.editor.area.addEventListener("input", () => {
      this.forgetVerdicts();
      this.statusLine.warn(save(this.text));
      this.preview.schedule();
    });
    this.editor.area.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.check();
    });
    onPress(root, "check", () => this.check());
  }

  get text() {
    return this.editor.area.value;
  }

  /**
   * Keeps a text that is about to be replaced as an earlier version. If it cannot be kept, the reader decides.
   * @param {string} text
   */
  mayReplace(text) {
    const problem = this.versions.add(text);
    if (!problem) return true;
    return confirm(message("page.sheet-replace"));
  }

  /** @param {string} text */
  show(text) {
    this.preview.cancel();
    this.answers.clear();
    this.editor.area.value = text;
    this.results.replaceChildren();
    this.forgetVerdicts();
    this.statusLine.show("", richMessage("page.sheet-ready"));
  }

  forgetVerdicts() {
    this.statusLine.reset();
    this.editor.redraw();
    this.statuses = {};
    for (const row of this.results.children) row.removeAttribute("data-status");
    for (const verdict of this.results.querySelectorAll(".sheet-verdict")) verdict.remove();
  }

  /** @param {Ask} ask */
  async read(ask) {
    /** @type {{lines: SheetLine[]}} */
    const { lines } = await ask({ op: "read", text: this.text, recipe: this.recipe });
    for (const box of this.results.querySelectorAll("form")) {
      this.answers.set(box.dataset.question ?? "", part(box, "input").value);
    }
    this.results.replaceChildren(...lines.map((line) => resultRow(line, this.answers)));
    for (const { number, error } of lines) {
      if (error) this.setStatus(number, "error");
    }
    return lines;
  }

  /**
   * @param {number} number
   * @param {Status} status
   */
  setStatus(number, status) {
    this.statuses[number] = status;
    this.editor.mark(number, status);
  }

  check() {
    this.preview.cancel();
    this.forgetVerdicts();
    return this.statusLine.run(message("page.checking"), async (ask) => {
      const lines = await this.read(ask);
      for (const { number, claims } of lines) {
        if (!claims) continue;
        const request = { op: "check", text: this.text, line: number, recipe: this.recipe };
        /** @type {Verdict} */
        const { status, detail } = await ask(request).catch((error) => {
          if (error instanceof Refusal) return { status: "undecided", detail: [error.message] };
          throw error;
        });
        showVerdict(part(this.results, "li", `[data-line="${number}"]`), status, prose(detail));
        this.setStatus(number, status);
      }
      this.showSummary(lines);
    });
  }

  /**
   * Names the first line that is false or was not checked, and failing that the first that is undecided.
   * @param {SheetLine[]} lines
   */
  showSummary(lines) {
    const verdicts = Object.entries(this.statuses);
    const unproved = verdicts.filter(([, status]) => status !== "proved");
    if (unproved.length > 0) {
      const [number, status] = unproved.find(([, status]) => status !== "undecided") ?? unproved[0];
      part(this.results, "li", `[data-line="${number}"]`).classList.add("sheet-first");
      const sentences = [richMessage(FIRST_FAULT[status], { number })];
      if (unproved.length > 1) sentences.push(richMessage("page.summary-unproved", { count: unproved.length }));
      this.statusLine.show(status, ...sentences);
    } else if (verdicts.length > 0) {
      const newChains = lines.filter((line) => line.afresh).map((line) => line.number);
      const sentences = [richMessage("page.summary-proved")];
      if (newChains.length > 0) {
        sentences.push(richMessage("page.summary-new-chain", { numbers: newChains.join(message("list.and")) }));
      }
      this.statusLine.show("proved", ...sentences);
    } else if (lines.some((line) => line.question)) {
      this.statusLine.show("", richMessage("page.summary-question"));
    } else {
      this.statusLine.show("", richMessage("page.summary-nothing"));
    }
  }
}
