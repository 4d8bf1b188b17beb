// Editable lines, typeset as they are typed and checked one by one. The workbench is one, and so is an opened step.
import { Desk } from "./desk.js";
import { onPress, part, whenIdle } from "./dom.js";
import { Editor } from "./editor.js";
import { prose } from "./maths.js";
import { resultRow, showVerdict } from "./results.js";

/** @type {Record<string, string>} */
const FAULTS = { refuted: "is false.", error: "was not checked.", undecided: "is undecided. It may well be true." };

export class Sheet {
  /**
   * @param {HTMLElement} root
   * @param {import("./shelf.js").Shelf} shelf
   * @param {(text: string) => string} save returns what went wrong, if anything
   * @param {object} [recipe] of the derivation under whose declarations it is read
   */
  constructor(root, shelf, save, recipe) {
    this.shelf = shelf;
    this.desk = new Desk(root);
    this.editor = new Editor(root);
    this.results = part(root, "ol");
    this.recipe = recipe;
    /** @type {Record<number, Status>} */
    this.statuses = {};
    this.preview = whenIdle(() => this.desk.run("", (ask) => this.read(ask).then(() => this.desk.say(""))));
    /** @type {Map<string, string>} */
    this.answers = new Map(); // what was typed into each question's box, by the question's line
    this.wasTypedOver = false; // the last edit replaced most of the text at once
    this.editor.area.addEventListener("beforeinput", () => {
      const { selectionStart, selectionEnd, value } = this.editor.area;
      this.wasTypedOver = selectionEnd - selectionStart > value.length / 2;
      if (this.wasTypedOver) shelf.add(value);
    });
    this.editor.area.addEventListener("input", () => {
      this.forgetVerdicts();
      this.desk.warn(save(this.text));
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
   * Puts a text that is about to be replaced on the shelf. If it cannot be kept, the reader decides.
   * @param {string} text
   */
  mayReplace(text) {
    return !this.shelf.add(text) || confirm("This browser cannot keep a copy of your lines. Replace them anyway?");
  }

  /** @param {string} text */
  show(text) {
    this.preview.cancel();
    this.answers.clear();
    this.editor.area.value = text;
    this.results.replaceChildren();
    this.forgetVerdicts();
    this.desk.say("", "", "Press Check, or change a line.");
  }

  forgetVerdicts() {
    this.desk.clear();
    this.editor.redraw();
    this.statuses = {};
    for (const row of this.results.children) row.removeAttribute("data-status");
    for (const verdict of this.results.querySelectorAll(".sheet-verdict")) verdict.remove();
  }

  /** @param {(request: object) => Promise<any>} ask */
  async read(ask) {
    /** @type {{lines: SheetLine[]}} */
    const { lines } = await ask({ op: "read", text: this.text, recipe: this.recipe });
    for (const box of this.results.querySelectorAll("form")) {
      this.answers.set(box.dataset.question ?? "", part(box, "input").value);
    }
    this.results.replaceChildren(...lines.map((line) => resultRow(line, this.answers)));
    for (const { number, error } of lines) if (error) this.note(number, "error");
    return lines;
  }

  /**
   * @param {number} number
   * @param {Status} status
   */
  note(number, status) {
    this.statuses[number] = status;
    this.editor.mark(number, status);
  }

  check() {
    this.preview.cancel();
    this.forgetVerdicts();
    return this.desk.run("Checking…", async (ask) => {
      const lines = await this.read(ask);
      for (const { number, claims } of lines) {
        if (!claims) continue;
        const request = { op: "check", text: this.text, line: number, recipe: this.recipe };
        /** @type {Verdict} */
        const { status, detail } = await ask(request).catch((error) => {
          if (error instanceof SyntaxError) return { status: "undecided", detail: [error.message] };
          throw error;
        });
        showVerdict(part(this.results, "li", `[data-line="${number}"]`), status, prose(detail));
        this.note(number, status);
      }
      this.sumUp(lines);
    });
  }

  /**
   * Names the first line that is false or was not checked, and failing that the first that is undecided.
   * @param {SheetLine[]} lines
   */
  sumUp(lines) {
    const all = Object.entries(this.statuses);
    const open = all.filter(([, status]) => status !== "proved");
    const first = open.find(([, status]) => status !== "undecided") ?? open[0];
    if (first) {
      const [number, status] = first;
      part(this.results, "li", `[data-line="${number}"]`).classList.add("sheet-first");
      const more = open.length > 1 ? `${open.length} lines in all are not proved.` : "";
      this.desk.say(status, `Line ${number} ${FAULTS[status]}`, more);
    } else if (all.length) {
      const fresh = lines.filter((line) => line.afresh).map((line) => line.number);
      const gaps = fresh.length ? `A new chain starts at line ${fresh.join(" and ")}, with no link to the last.` : "";
      this.desk.say("proved", "✓ Every step is proved.", gaps);
    } else if (lines.some((line) => line.question)) {
      this.desk.say("", "", "The question is below.");
    } else {
      this.desk.say("", "", "There is nothing to prove yet. Write a line with = or < in it.");
    }
  }
}
