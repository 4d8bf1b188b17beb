// Keeps one worker with Python in it, and starts another when that one has had to be ended.
const MAX_SECONDS = 120; // for one request. The checker keeps a shorter limit itself, unless it hangs.
const DOWNLOAD_SHARE = 0.7; // how much of the progress bar the download takes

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
    const stopListening = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", stop);
      to.onmessage = to.onerror = null;
    };
    /** @param {Error} error */
    const end = (error) => {
      stopListening();
      to.terminate();
      worker = undefined;
      reject(error);
    };
    const stop = () => end(signal.reason);
    const timeout = failure("page.runtime-timeout", { seconds: MAX_SECONDS });
    const timer = setTimeout(() => end(timeout), 1000 * MAX_SECONDS);
    signal.addEventListener("abort", stop);
    to.onerror = () => end(failure("page.runtime-cannot-run"));
    to.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
      if ("stage" in data) {
        report(data.fraction, data.stage);
      } else if ("failure" in data) {
        end(failure("page.runtime-crashed", { error: data.failure }));
      } else {
        stopListening();
        resolve(data.reply);
      }
    };
    to.postMessage(message);
  });
}

/**
 * The reply of `mathlib.notes.respond` to a request. If there is no worker, this starts one.
 * @param {string} request
 * @param {Catalogue} catalogue is handed to each new worker
 * @param {Progress} report
 * @param {AbortSignal} signal
 */
async function respond(request, catalogue, report, signal) {
  if (!worker) {
    if (!globalThis.WebAssembly || !globalThis.DecompressionStream) {
      throw failure("page.runtime-old-browser");
    }
    const files = await download((fraction, stage) => report(DOWNLOAD_SHARE * fraction, stage), signal);
    // A page on file:// may make a worker only from a data: address.
    worker = new Worker(`data:text/javascript;charset=utf-8,${encodeURIComponent(WORKER)}`, { type: "module" });
    /** @type {Progress} */
    const starting = (fraction, stage) => report(DOWNLOAD_SHARE + (1 - DOWNLOAD_SHARE) * fraction, stage);
    await exchange(worker, { files, catalogue }, starting, signal);
    report(1, { key: "page.runtime-checking" });
    signal.throwIfAborted();
  }
  return exchange(worker, { request }, report, signal);
}
