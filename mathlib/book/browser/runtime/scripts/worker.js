// The worker. Its first message brings the files and the catalogue, and starts Python; each later one is a request.
// It uses no Blob, because WebKit cannot read one in a worker that was made from a data: address.
const SIGALRM = 14;
const TICK_MS = 50;

/** @param {FromWorker} message */
const send = (message) => postMessage(message);

/** @param {string[]} pieces The base64 of a gzipped file. */
function unpack(pieces) {
  const parts = pieces.map((piece) => {
    if ("fromBase64" in Uint8Array) return /** @type {any} */ (Uint8Array).fromBase64(piece); // much faster
    const text = atob(piece);
    const bytes = new Uint8Array(text.length);
    for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
    return bytes;
  });
  const stream = new ReadableStream({
    start(controller) {
      for (const part of parts) controller.enqueue(part);
      controller.close();
    },
  });
  return stream.pipeThrough(new DecompressionStream("gzip"));
}

/**
 * Python reads slot 0 of its interrupt buffer as it runs, and raises the signal that it finds there. Another
 * thread could write one only to shared memory, which a static site cannot have. So this buffer ticks by itself.
 */
function ticker() {
  let reads = 0;
  let nextTick = 0;
  return {
    get 0() {
      reads += 1;
      if (reads % 64 !== 0) return 0; // looking at the clock on every read would be slow
      if (performance.now() < nextTick) return 0;
      nextTick = performance.now() + TICK_MS;
      return SIGALRM;
    },
    set 0(_) {},
  };
}

/**
 * Starts Python, and returns the function that answers requests.
 * @param {Record<string, string[]>} files
 * @param {Catalogue} catalogue
 * @returns {Promise<(request: string) => string>}
 */
async function start(files, catalogue) {
  send({ fraction: 0, stage: { key: "page.runtime-python" } });
  /** @param {string} name */
  const file = (name) => new Response(unpack(files[name]), { headers: { "Content-Type": "application/wasm" } });
  /** @param {string} name */
  const load = async (name) =>
    import(`data:text/javascript;charset=utf-8,${encodeURIComponent(await file(name).text())}`);
  // Whatever Pyodide fetches comes from these files, and never from the network.
  globalThis.fetch = async (address) => file(String(address).replace("memory:/", ""));

  const boot = file("boot.py").text();
  const archives = ["libraries", "checker"].map((name) => ({ name, content: file(name).arrayBuffer() }));
  const [{ loadPyodide }, engine] = await Promise.all([load("pyodide.mjs"), load("pyodide.asm.mjs")]);
  const python = await loadPyodide({
    indexURL: "memory:/",
    createPyodideModule: engine.default,
    env: { PYTHONHASHSEED: "0" },
  });

  send({ fraction: 0.4, stage: { key: "page.runtime-sympy" } });
  for (const { name, content } of archives) {
    python.FS.writeFile(`/${name}`, new Uint8Array(await content), { canOwn: true });
  }
  python.runPython(await boot);
  const paths = archives.map(({ name }) => `/${name}`);
  const respond = python.globals.get("boot")(SIGALRM, JSON.stringify(catalogue), ...paths);
  python.setInterruptBuffer(ticker());
  return respond;
}

/** @param {unknown} error Only its last line is sent, which in a Python traceback names the exception. */
const fail = (error) => send({ failure: String(error).trim().split("\n").at(-1) ?? "" });

/** @type {(request: string) => string} */
let respond;

addEventListener("unhandledrejection", ({ reason }) => fail(reason));
addEventListener("message", async (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  try {
    if ("files" in data) {
      respond = await start(data.files, data.catalogue);
      send({ reply: "" });
    } else {
      send({ reply: respond(data.request) });
    }
  } catch (error) {
    fail(error);
  }
});

export {};
