// A text area over a copy of its lines, which gives it its height, its line numbers and its marks.
import { element, part } from "./dom.js";

const MAX_NUMBERED = 300; // lines: a paste of any size stays quick

export class Editor {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.area = part(root, "textarea");
    this.copy = part(root, "div", ".sheet-copy");
    this.area.addEventListener("input", () => this.redraw());
    this.redraw();
  }

  redraw() {
    const lines = this.area.value.split("\n", MAX_NUMBERED);
    this.copy.replaceChildren(...lines.map((line) => element("div", "", line)));
  }

  /**
   * @param {number} number
   * @param {Status} status
   */
  mark(number, status) {
    this.copy.children[number - 1]?.setAttribute("data-status", status);
  }
}
