// MyST folds only the cell that starts a solution. Make the solution's other cells open and close with it,
// and likewise the code of the question above it.
import { hasTag, isQuestion, numberInBook, sourceOf } from "./cells.js";

const hasGate = (cell, gate) =>
  cell.model.type === "markdown" && new RegExp(`^:::+\\{solution-${gate}\\}`, "m").test(sourceOf(cell));

const boxOf = (start) => start.node.querySelector("details.myst-exercise");

// MyST may draw a box again, closed. So for each solution that was ever opened, this holds its state and its last box.
const remembered = new WeakMap();

/** Note a solution's state, and from now on look again whenever its first cell is redrawn. */
function remember(notebook, start, isOpen, box) {
  if (!remembered.has(start)) {
    new MutationObserver(() => foldSolutions(notebook)).observe(start.node, { childList: true, subtree: true });
  }
  remembered.set(start, { isOpen, box });
}

/** Whether a solution is open. A box that has replaced an open one is opened too. */
function isSolutionOpen(notebook, start) {
  const box = boxOf(start);
  const before = remembered.get(start);
  if (box && before?.isOpen && box !== before.box) box.open = true;
  const isOpen = box ? box.open : Boolean(before?.isOpen);
  if (isOpen || before) remember(notebook, start, isOpen, box);
  return isOpen;
}

/** Whether the book has this cell in this solution. If not, the reader put it there, and must see it. */
function belongsTo(cell, start, end) {
  const number = numberInBook(cell);
  if (number === undefined) return false;
  return (numberInBook(start) ?? -Infinity) < number && number <= (numberInBook(end) ?? Infinity);
}

/** Each solution: the cell that starts it, its other cells, and its questions. One with no end is left alone. */
function* solutions(notebook) {
  let questions = [];
  let start;
  let between = [];
  for (const cell of notebook.widgets) {
    if (isQuestion(cell)) {
      questions.push(cell);
    } else if (hasGate(cell, "start")) {
      start = cell;
      between = [];
    } else {
      between.push(cell);
    }
    if (start && hasGate(cell, "end")) {
      const cells = between.filter((other) => belongsTo(other, start, cell));
      yield { start, cells, questions };
      questions = [];
      start = undefined;
    }
  }
}

/** Mark a cell for the style sheet. Each state is "open", "closed", or empty if the cell is not of that kind. */
function mark(cell, solutionState, questionState) {
  const previousState = cell.node.dataset.solution ?? "";
  const wasQuestionClosed = cell.node.dataset.question === "closed";
  const hasFoldedCode = hasTag(cell, "hide-input") || hasTag(cell, "remove-input");
  cell.node.dataset.solution = solutionState;
  cell.node.dataset.question = questionState;
  cell.node.classList.toggle("maxent-folded-code", hasFoldedCode);
  cell.node.classList.toggle("maxent-solution-end", solutionState !== "" && hasGate(cell, "end"));

  // The saved file says what is hidden too, for other viewers. Running a cell unfolds its output, so fold it again.
  if (cell.model.type !== "code") return;
  if (solutionState === "closed") {
    cell.inputHidden = true;
    cell.outputHidden = true;
  } else if (solutionState !== previousState) {
    cell.inputHidden = hasFoldedCode;
    cell.outputHidden = false;
  }
  if (questionState === "closed" || (wasQuestionClosed && questionState === "open")) cell.inputHidden = true;
}

/** Whether a closed solution is hiding this cell's code. */
export const isConcealed = (cell) => cell.node.dataset.solution === "closed" || cell.node.dataset.question === "closed";

/** Hide or show each cell, according to whether its solution is open. */
export function foldSolutions(notebook) {
  const solutionStates = new Map();
  const questionStates = new Map();
  for (const { start, cells, questions } of solutions(notebook)) {
    const state = isSolutionOpen(notebook, start) ? "open" : "closed";
    for (const cell of cells) solutionStates.set(cell, state);
    for (const cell of questions) questionStates.set(cell, state);
  }
  for (const cell of notebook.widgets) mark(cell, solutionStates.get(cell) ?? "", questionStates.get(cell) ?? "");

  // Nobody should type into an editor that cannot be seen.
  if (notebook.mode === "edit" && notebook.activeCell && isConcealed(notebook.activeCell)) notebook.mode = "command";
}

/** Open the solution that a cell belongs to, if any. */
export function unfold(notebook, cell) {
  const solution = [...solutions(notebook)].find(({ start, cells }) => start === cell || cells.includes(cell));
  if (!solution) return;
  remember(notebook, solution.start, true, null);
  foldSolutions(notebook);
}
