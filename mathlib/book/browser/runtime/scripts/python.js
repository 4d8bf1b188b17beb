// Keeps one worker with Python in it, and starts another when that one has had to be ended.
const MAX_SECONDS = 120; // for one request. The checker keeps a shorter limit itself, unless it hangs.
const DOWNLOADED = 0.7; // how much of the progress bar the download takes

/** @type {Worker | undefined} */
let worker;

/**
 * Sends a message, and waits for the reply. Unless that comes, the worker is ended.
 * @param {Worker} to
 * @param {ToWorker} message
 * @param {Progress} report
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
function exchange(to, message, report, signal) {
  return new Promise((resolve, reject) => {
    const leave = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", stop);
      to.onmessage = to.onerror = null;
    };
    /** @param {Error} error */
    const end = (error) => {
      leave();
      to.terminate();
      worker = undefined;
      reject(error);
    };
    const stop = () => end(signal.reason);
    const late = new DOMException(`The check was stopped after ${MAX_SECONDS} seconds.`, "TimeoutError");
    const timer = setTimeout(() => end(late), 1000 * MAX_SECONDS);
    signal.addEventListener("abort", stop);
    to.onerror = () => end(new Error("This browser could not run the checker."));
    to.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
      if ("words" in data) report(data.fraction, data.words);
      else if ("failure" in data) end(new Error(`The checker failed: ${data.failure}`));
      else {
        leave();
        resolve(data.reply);
      }
    };
    to.postMessage(message);
  });
}

/**
 * What `mathlib.notes.respond` says to a request.
 * @param {string} request
 * @param {Progress} report
 * @param {AbortSignal} signal
 */
async function respond(request, report, signal) {
  if (!worker) {
    if (!globalThis.WebAssembly || !globalThis.DecompressionStream) {
      throw new Error("The checker needs a newer browser, with WebAssembly switched on.");
    }
    const files = await download((fraction, words) => report(DOWNLOADED * fraction, words), signal);
    // A page on file:// may make a worker only from a data: address.
    worker = new Worker(`data:text/javascript;charset=utf-8,${encodeURIComponent(WORKER)}`, { type: "module" });
    /** @type {Progress} */
    const starting = (fraction, words) => report(DOWNLOADED + (1 - DOWNLOADED) * fraction, words);
    await exchange(worker, { files }, starting, signal);
    report(1, "Checking");
    signal.throwIfAborted();
  }
  return exchange(worker, { request }, report, signal);
}
