// Put a note under a cell that has failed, if its error is hidden or the cells above it have not been run.
import { errorOf, sourceOf } from "./cells.js";
import { message } from "./messages.js";
import { isConcealed } from "./solutions.js";

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** What may be said of a hidden cell's error. The checker's messages quote the mathematics, answer and all. */
function summaryOf({ ename, evalue }) {
  return ename === "ProofError" || ename === "StatementError" ? ename : `${ename}: ${evalue}`;
}

export class ErrorNotes {
  /** The ids of the cells that have run without error in this kernel. Stored outputs say nothing of that. */
  #succeeded = new Set();
  /** The id of the cell that each request to the kernel came from, until the kernel replies. */
  #requests = new Map();
  /** The id of a cell whose error the reader has yet to be shown. */
  #justFailed;
  #commands;
  #notebook;

  constructor(commands, panel) {
    this.#commands = commands;
    this.#notebook = panel.content;
    const { sessionContext } = panel;
    sessionContext.kernelChanged.connect(() => {
      this.#succeeded.clear();
      sessionContext.session?.kernel?.anyMessage.connect((_, { msg }) => this.#record(msg));
    });
    sessionContext.statusChanged.connect((_, status) => {
      if (status === "restarting" || status === "autorestarting") this.#succeeded.clear();
    });
  }

  #record({ header, parent_header, metadata, content }) {
    if (header.msg_type === "execute_request") {
      this.#requests.set(header.msg_id, metadata.cellId);
    } else if (header.msg_type === "execute_reply") {
      const cellId = this.#requests.get(parent_header.msg_id);
      if (content.status === "ok") this.#succeeded.add(cellId);
      if (content.status === "error") this.#justFailed = cellId;
      this.#requests.delete(parent_header.msg_id);
    }
  }

  /** Give each cell the note that it needs now, or none, and bring a new error into view. */
  update() {
    const cells = this.#notebook.widgets;
    const usesTheBook = cells.some((cell) => sourceOf(cell).includes("mathlib"));
    let isBelowUnrunCell = false;
    for (const cell of cells) {
      const error = errorOf(cell);
      const hiddenError = error && isConcealed(cell) ? summaryOf(error) : "";
      this.#setNote(cell, hiddenError, Boolean(error) && usesTheBook && isBelowUnrunCell);
      if (error && cell.model.id === this.#justFailed) {
        this.#justFailed = undefined;
        // Run All leaves the reader at the foot of the notebook, wherever it stopped.
        if (usesTheBook) cell.node.scrollIntoView({ block: hiddenError ? "center" : "nearest" });
      }
      const hasCode = cell.model.type === "code" && sourceOf(cell).trim() !== "";
      if (hasCode && !this.#succeeded.has(cell.model.id)) isBelowUnrunCell = true;
    }
  }

  /** A hidden error is shown without its traceback, which would quote the hidden code. */
  #setNote(cell, hiddenError, offersToRun) {
    const note = element("div", { className: "maxent-note", role: "alert" });
    if (hiddenError) {
      note.append(
        element("p", { textContent: message("lab.hidden-cell-failed") }),
        element("pre", { textContent: hiddenError }),
      );
    }
    if (offersToRun) {
      const button = element("button", { textContent: message("lab.run-above") });
      button.addEventListener("click", () => this.#runUpTo(cell));
      note.append(element("p", { textContent: message("lab.cells-not-run") }), button);
    } else if (hiddenError) {
      note.append(element("p", { textContent: message("lab.name-changed") }));
    }

    const oldNote = cell.node.querySelector(":scope > .maxent-note");
    if (oldNote?.isEqualNode(note)) return;
    oldNote?.remove();
    if (note.hasChildNodes()) cell.node.append(note);
  }

  async #runUpTo(cell) {
    this.#notebook.deselectAll();
    this.#notebook.activeCellIndex = 0;
    this.#notebook.extendContiguousSelectionTo(this.#notebook.widgets.indexOf(cell));
    const finished = this.#commands.execute("notebook:run-cell");
    this.#notebook.deselectAll();
    await finished;
  }
}
