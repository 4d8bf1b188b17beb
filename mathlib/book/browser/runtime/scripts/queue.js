// The runtime's one function. Requests take turns, and one that is stopped while it waits disturbs no other.

/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

window.maxentRuntime ??= {
  async ask(request, { catalogue, onProgress, signal }) {
    const text = JSON.stringify(request);
    const thisRequest = new AbortController();
    const stop = () => thisRequest.abort();
    /** @type {Promise<never>} */
    const stopped = new Promise((_, reject) =>
      thisRequest.signal.addEventListener("abort", () => reject(thisRequest.signal.reason)),
    );
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();

    /** @type {Progress} */
    const report = (fraction, stage) => {
      if (!thisRequest.signal.aborted) onProgress?.(fraction, stage);
    };
    const previousTurn = lastTurn;
    const reply = Promise.race([stopped, previousTurn]).then(() => {
      thisRequest.signal.throwIfAborted();
      return Promise.race([stopped, respond(text, catalogue, report, thisRequest.signal)]);
    });
    lastTurn = Promise.allSettled([previousTurn, reply]).then(() => {});
    try {
      return JSON.parse(await reply);
    } finally {
      signal?.removeEventListener("abort", stop);
      stop(); // after a failure, this ends the other downloads
    }
  },
};
