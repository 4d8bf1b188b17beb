// The lines of a sheet, typeset, each with room for its verdict.
import { answerBox } from "./answer.js";
import { checksum } from "./checksum.js";
import { element, fromMarkup, part } from "./dom.js";
import { complaint, formula, prose } from "./maths.js";
import { keep, recall } from "./store.js";

/** @type {Record<string, string>} */
const ON_LINE = { proved: "✓ Proved", refuted: "✗ False.", undecided: "? Undecided:", error: "! Not checked:" };

/**
 * @param {SheetLine} line
 * @param {Map<string, string>} typed the answers that were on show before the sheet was edited, by question
 */
export function resultRow(line, typed) {
  const row = element("li", line.formula.length ? "sheet-maths" : "");
  row.dataset.line = String(line.number);
  row.append(element("span", "sheet-number", String(line.number)));
  if (line.formula.length) row.append(formula(line.formula));
  const words = [...prose(line.words), " ", ...prose(line.comment)];
  if (words.some((word) => word !== "" && word !== " "))
    row.append(watchScrolling(element("div", "sheet-words", ...words)));
  if (line.question) row.append(questionBox(line.question, typed.get(line.question.name)));
  if (line.error) showVerdict(row, "error", complaint(line.error));
  return row;
}

/**
 * @param {HTMLElement} row
 * @param {Status} status
 * @param {(Node | string)[]} words
 */
export function showVerdict(row, status, words) {
  row.dataset.status = status;
  row.append(watchScrolling(element("div", "sheet-verdict", element("strong", "", ON_LINE[status]), " ", ...words)));
}

/**
 * An answer and its verdict belong to a question's line together with the declarations above it.
 * @param {NonNullable<SheetLine["question"]>} question
 * @param {string} [typed] an answer to the same line under other declarations, which carries over with no verdict
 */
function questionBox({ recipe, symbols, name, setting }, typed) {
  const key = `question:${checksum(setting)}:${name}`;
  const { saved, problem } = recall(key);
  const text = typed || recall(`asked:${name}`).saved?.text; // the first layout of keys had only the line
  if (text && !saved && !problem) keep(key, { text });

  const box = fromMarkup("answer");
  box.dataset.answer = "";
  box.dataset.question = name;
  const words = symbols.split("`").map((piece, place) => (place % 2 ? element("code", "", piece) : piece));
  part(box, "span", ".answer-symbols").append(...words);
  answerBox(box, key, async () => recipe);
  return box;
}
