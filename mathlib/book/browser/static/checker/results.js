// The lines of a sheet, typeset, each with room for its verdict.

/** @type {Record<string, string>} */
const LINE_VERDICTS = {
  proved: "page.line-proved",
  refuted: "page.line-false",
  undecided: "page.line-undecided",
  error: "page.line-not-checked",
};

/**
 * @param {SheetLine} line
 * @param {Map<string, string>} typed the answers that were on show before the sheet was edited, by question
 */
function resultRow(line, typed) {
  const row = element("li", line.formula.length ? "sheet-maths" : "");
  row.dataset.line = String(line.number);
  row.append(element("span", "sheet-number", String(line.number)));
  if (line.formula.length) row.append(formula(line.formula));
  const words = [...prose(line.words), " ", ...prose(line.comment)];
  if (words.some((word) => word !== "" && word !== " ")) {
    row.append(watchScrolling(element("div", "sheet-words", ...words)));
  }
  if (line.question) row.append(questionBox(line.question, typed.get(line.question.name)));
  if (line.error) showVerdict(row, "error", problemWithExcerpt(line.error));
  return row;
}

/**
 * @param {HTMLElement} row
 * @param {Status} status
 * @param {Content} detail
 */
function showVerdict(row, status, detail) {
  row.dataset.status = status;
  const verdict = richMessage(LINE_VERDICTS[status], { detail });
  row.append(watchScrolling(element("div", "sheet-verdict", ...verdict)));
}

/**
 * The answer box for a question on a sheet. Its answer is saved under its line and the declarations above it.
 * @param {NonNullable<SheetLine["question"]>} question
 * @param {string} [typed] an answer to the same line under other declarations, which carries over with no verdict
 */
function questionBox({ recipe, symbols, name, setting }, typed) {
  const key = `question:${checksum(setting)}:${name}`;
  const { saved, problem } = readSaved(key);
  const text = typed || answerInFirstLayout(name);
  if (text && !saved && !problem) writeSaved(key, { text });

  const box = fromMarkup("answer");
  box.dataset.answer = "";
  box.dataset.question = name;
  const words = symbols.split("`").map((piece, position) => (position % 2 === 1 ? element("code", "", piece) : piece));
  part(box, "span", ".answer-symbols").append(...words);
  answerBox(box, key, async () => recipe);
  return box;
}
