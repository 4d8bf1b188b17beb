// The runtime's one function. Requests take turns, and one that is stopped while it waits disturbs no other.

/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

window.maxentRuntime ??= {
  async ask(request, { onProgress, signal } = {}) {
    const text = JSON.stringify(request);
    const over = new AbortController();
    const stop = () => over.abort(new DOMException("The check was stopped.", "AbortError"));
    /** @type {Promise<never>} */
    const stopped = new Promise((_, reject) => over.signal.addEventListener("abort", () => reject(over.signal.reason)));
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();

    /** @type {Progress} */
    const report = (fraction, words) => {
      if (!over.signal.aborted) onProgress?.(fraction, words);
    };
    const before = lastTurn;
    const reply = Promise.race([stopped, before]).then(() => {
      over.signal.throwIfAborted();
      return Promise.race([stopped, respond(text, report, over.signal)]);
    });
    lastTurn = Promise.allSettled([before, reply]).then(() => {});
    try {
      return JSON.parse(await reply);
    } finally {
      signal?.removeEventListener("abort", stop);
      stop(); // after a failure, this ends the other downloads
    }
  },
};
