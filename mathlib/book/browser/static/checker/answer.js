// An answer box: a preview while the reader types, and a verdict when they ask.
import { Desk } from "./desk.js";
import { part, whenIdle } from "./dom.js";
import { complaint, formula, prose } from "./maths.js";
import { keep, recall } from "./store.js";

/** @type {Record<string, string>} */
const ON_ANSWER = { proved: "✓ Right.", refuted: "✗ Not right.", undecided: "? Undecided:" };

/**
 * @param {HTMLElement} box
 * @param {string} name under which the answer is saved
 * @param {() => Promise<object>} question gives its recipe
 */
export function answerBox(box, name, question) {
  const [desk, input, shown] = [new Desk(box), part(box, "input"), part(box, "div", ".answer-preview")];
  const { saved, problem } = recall(name);
  desk.warn(problem);
  if (saved && !input.value) {
    input.value = saved.text;
    if (saved.proved) desk.say("proved", "✓ Right", "when you last checked it.");
  }

  const preview = whenIdle(() =>
    desk.run("", async (ask) => {
      try {
        const reply = await ask({ op: "preview", recipe: await question(), text: input.value });
        shown.replaceChildren(formula(reply.formula));
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        shown.replaceChildren(complaint(error.message)[0]); // quietly, since it may just be unfinished
      }
      desk.say("");
    }),
  );

  input.addEventListener("input", () => {
    desk.clear();
    desk.warn(keep(name, { text: input.value }));
    if (input.value.trim()) return preview.schedule();
    preview.cancel();
    shown.replaceChildren();
  });

  box.addEventListener("submit", (event) => {
    event.preventDefault();
    preview.cancel();
    const text = input.value;
    if (!text.trim()) return desk.say("", "", "Type an answer first.");
    desk.run("Checking…", async (ask) => {
      const recipe = await question();
      shown.replaceChildren();
      shown.replaceChildren(formula((await ask({ op: "preview", recipe, text })).formula));
      /** @type {Verdict} */
      const { status, detail } = await ask({ op: "answer", recipe, text });
      desk.say(status, ON_ANSWER[status], ...(status === "proved" ? ["The checker has proved it."] : prose(detail)));
      desk.warn(keep(name, { text, proved: status === "proved" }));
    });
  });
}
