// A text area over a copy of its lines, which gives it its height, its line numbers and its marks.

const MAX_NUMBERED_LINES = 300; // so that a paste of any size stays quick

class Editor {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.area = part(root, "textarea");
    this.copy = part(root, "div", ".sheet-copy");
    this.area.addEventListener("input", () => this.redraw());
    this.redraw();
    offerKeys(this.area, part(root, "div", ".sheet-editor"));
  }

  redraw() {
    const lines = this.area.value.split("\n", MAX_NUMBERED_LINES);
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
