// The status line of an answer box or a sheet. Requests to the checker go through it, so that it can show the wait.

// Requests take turns, so Stop ends those of every control: any of them may be holding this one up.
let allRequests = new AbortController();
let isCheckerRunning = false;

/** The checker has replied that it cannot meet a request, as when a formula cannot be read. */
class Refusal extends Error {}

class StatusLine {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.line = watchScrolling(part(root, "div", ".checker-status"));
    this.wait = part(root, "div", ".checker-wait");
    this.pendingTasks = 0;
    this.latestTask = 0;
    onPress(root, "stop", () => {
      allRequests.abort();
      allRequests = new AbortController();
      isCheckerRunning = false;
      /** @type {HTMLElement} */ (root.querySelector("input, textarea")).focus();
    });
  }

  /**
   * Shows some sentences, in the colour of a status. With none, it empties the line.
   * @param {Status} status
   * @param {Content[]} sentences
   */
  show(status = "", ...sentences) {
    this.root.dataset.status = status;
    this.line.replaceChildren();
    for (const sentence of sentences) {
      if (this.line.hasChildNodes()) this.line.append(message("list.space"));
      this.line.append(...sentence);
    }
  }

  /** @param {string} problem with the browser's storage or with a link */
  warn(problem = "") {
    const notice = part(this.root, "div", ".checker-notice");
    if (notice.textContent !== problem) notice.textContent = problem; // or a screen reader would repeat it
  }

  /** Empties the line, and ignores the replies that are still to come. */
  reset() {
    this.latestTask += 1;
    this.show();
  }

  /**
   * Runs a task in place of any earlier one. Its `ask` throws if it is stopped, refused or replaced.
   * @param {string} activity is shown meanwhile. A preview has none.
   * @param {(ask: Ask) => Promise<void>} task
   */
  async run(activity, task) {
    this.latestTask += 1;
    const thisTask = this.latestTask;
    const isReplaced = () => this.latestTask !== thisTask;
    const { signal } = allRequests;

    if (isCheckerRunning) this.show("", [activity]);
    else if (activity) this.show("", richMessage("page.loading"));
    else this.show("", richMessage("page.loading-for-preview"));

    /** @type {Ask} */
    const ask = async (request) => {
      const reply = await this.send(request, signal);
      if (!isCheckerRunning && !isReplaced()) this.show("", [activity]);
      isCheckerRunning = true;
      if (isReplaced()) throw new DOMException("", "AbortError");
      if ("error" in reply) throw new Refusal(String(reply.error));
      return reply;
    };

    this.pendingTasks += 1;
    this.wait.hidden = false;
    try {
      await task(ask);
    } catch (error) {
      if (isReplaced()) return;
      if (signal.aborted) this.show("", richMessage("page.stopped"));
      else this.show("error", richMessage("page.not-checked", { detail: describeError(/** @type {Error} */ (error)) }));
    } finally {
      this.pendingTasks -= 1;
      this.wait.hidden = this.pendingTasks === 0;
    }
  }

  /**
   * Sends one request, and shows the runtime's progress until the reply comes.
   * @param {object} request
   * @param {AbortSignal} signal
   */
  async send(request, signal) {
    const bar = part(this.wait, "progress");
    const words = part(this.wait, "span");
    /** @type {Progress} */
    const onProgress = (fraction, stage) => {
      bar.value = fraction;
      words.textContent = message(stage.key, stage.fields);
    };
    const runtime = await loadChecker();
    const reply = await runtime.ask(request, { catalogue: window.maxentMessages, onProgress, signal });
    bar.removeAttribute("value");
    words.textContent = "";
    return reply;
  }
}

/** @param {Error | RuntimeFailure} error */
function describeError(error) {
  if (error instanceof Refusal) return problemWithExcerpt(error.message);
  if ("key" in error) return [message(error.key, error.fields)];
  return [error.message];
}
