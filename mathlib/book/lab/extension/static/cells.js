// What a notebook's cell is, judging by its text, its tags and its outputs.

export const sourceOf = (cell) => cell.model.sharedModel.source;

export const hasTag = (cell, tag) => (cell.model.getMetadata("tags") ?? []).includes(tag);

/** The book's cells have the ids cell-0, cell-1 and so on. A cell that a reader added or merged has no number. */
export function numberInBook(cell) {
  const match = /^cell-(\d+)$/.exec(cell.model.id);
  return match ? Number(match[1]) : undefined;
}

/** Whether this is one of the book's cells that set a question, so that its code holds the right answer. */
export const isQuestion = (cell) =>
  numberInBook(cell) !== undefined && hasTag(cell, "remove-input") && sourceOf(cell).includes(".question(");

/** The output that holds the error from the cell's last run, if there was one. */
export function errorOf(cell) {
  if (cell.model.type !== "code") return undefined;
  const { outputs } = cell.model;
  for (let place = 0; place < outputs.length; place++) {
    if (outputs.get(place).type === "error") return outputs.get(place).toJSON();
  }
}
