// The status line of a box or a sheet, through which it asks the checker and shows the wait.
import { element, load, onPress, part } from "./dom.js";
import { complaint } from "./maths.js";

let everything = new AbortController(); // requests take turns, so Stop must also stop what holds one up
let warm = false;

export class Desk {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.line = watchScrolling(part(root, "div", ".checker-status"));
    this.wait = part(root, "div", ".checker-wait");
    this.pending = 0;
    this.turn = 0;
    onPress(root, "stop", () => {
      everything.abort();
      [everything, warm] = [new AbortController(), false];
      /** @type {HTMLElement} */ (root.querySelector("input, textarea")).focus();
    });
  }

  /**
   * @param {Status} status
   * @param {string} heading
   * @param {(Node | string)[]} words
   */
  say(status, heading = "", ...words) {
    this.root.dataset.status = status;
    this.line.replaceChildren(...(heading ? [element("strong", "", heading), " "] : []), ...words);
  }

  /** @param {string} problem with the store or a link */
  warn(problem = "") {
    const notice = part(this.root, "div", ".checker-notice");
    if (notice.textContent !== problem) notice.textContent = problem;
  }

  /** Clears the status, and drops the replies that are still to come. */
  clear() {
    this.turn += 1;
    this.say("");
  }

  /**
   * Runs a task in place of any earlier one. Its `ask` throws if it is stopped, refused or overtaken.
   * @param {string} doing
   * @param {(ask: (request: object) => Promise<any>) => Promise<void>} task
   */
  async run(doing, task) {
    const [mine, { signal }] = [++this.turn, everything];
    this.say("", "", warm ? doing : `Loading the checker${doing ? "" : ", which the preview needs"}…`);
    this.pending += 1;
    this.wait.hidden = false;
    const [bar, words] = [part(this.wait, "progress"), part(this.wait, "span")];
    /** @type {Progress} */
    const onProgress = (fraction, stage) => {
      bar.value = fraction;
      words.textContent = stage;
    };
    try {
      await task(async (request) => {
        await Promise.all([load("runtime.js"), load("mathjax.js").then(() => window.MathJax.startup.promise)]);
        const reply = await window.maxentRuntime?.ask(request, { onProgress, signal });
        if (!warm && this.turn === mine) this.say("", "", doing);
        warm = true;
        bar.removeAttribute("value");
        words.textContent = "";
        if (this.turn !== mine) throw new Error("overtaken");
        if (reply && "error" in reply) throw new SyntaxError(String(reply.error));
        return reply;
      });
    } catch (error) {
      if (this.turn !== mine) return;
      if (signal.aborted) this.say("", "Stopped.", "Nothing more was decided.");
      else this.say("error", "Not checked:", ...complaint(/** @type {Error} */ (error).message));
    } finally {
      this.wait.hidden = --this.pending === 0;
    }
  }
}
