// An answer box: a preview while the reader types, and a verdict when they ask.

/** @type {Record<string, string>} */
const ANSWER_VERDICTS = {
  proved: "page.answer-right",
  refuted: "page.answer-wrong",
  undecided: "page.answer-undecided",
};

/**
 * @param {HTMLElement} box
 * @param {string} name under which the answer is saved
 * @param {() => Promise<object>} getRecipe gives the recipe of the question
 */
function answerBox(box, name, getRecipe) {
  const statusLine = new StatusLine(box);
  const input = part(box, "input");
  const previewArea = part(box, "div", ".answer-preview");
  offerKeys(input, part(box, "div", ".answer-line"));

  const { saved, problem } = readSaved(name);
  statusLine.warn(problem);
  if (saved && !input.value) {
    input.value = saved.text;
    if (saved.proved) statusLine.show("proved", richMessage("page.answer-was-right"));
  }

  const preview = debounce(() =>
    statusLine.run("", async (ask) => {
      try {
        const reply = await ask({ op: "preview", recipe: await getRecipe(), text: input.value });
        previewArea.replaceChildren(formula(reply.formula));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        previewArea.replaceChildren(problemAlone(error.message)); // quietly, since it may just be unfinished
      }
      statusLine.show();
    }),
  );

  input.addEventListener("input", () => {
    statusLine.reset();
    statusLine.warn(writeSaved(name, { text: input.value }));
    if (input.value.trim()) {
      preview.schedule();
    } else {
      preview.cancel();
      previewArea.replaceChildren();
    }
  });

  box.addEventListener("submit", (event) => {
    event.preventDefault();
    preview.cancel();
    const text = input.value;
    if (!text.trim()) {
      statusLine.show("", richMessage("page.answer-empty"));
      return;
    }
    statusLine.run(message("page.checking"), async (ask) => {
      const recipe = await getRecipe();
      previewArea.replaceChildren();
      const reply = await ask({ op: "preview", recipe, text });
      previewArea.replaceChildren(formula(reply.formula));
      /** @type {Verdict} */
      const { status, detail } = await ask({ op: "answer", recipe, text });
      statusLine.show(status, richMessage(ANSWER_VERDICTS[status], { detail: prose(detail) }));
      statusLine.warn(writeSaved(name, { text, proved: status === "proved" }));
    });
  });
}
