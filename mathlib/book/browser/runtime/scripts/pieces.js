// Downloads the pieces. Each is a script that hands over some base64, and is kept once it has arrived.
const FOLDER = /** @type {HTMLScriptElement} */ (document.currentScript).src;
const PARALLEL_DOWNLOADS = 4;

/** @type {Map<Piece, string>} */
const arrived = new Map();
/** @type {Set<Piece>} */
const tried = new Set();

/** @param {Piece} piece @returns {Promise<void>} */
function loadPiece(piece) {
  return new Promise((resolve, reject) => {
    /** @type {HTMLScriptElement & {content?: string}} */
    const script = document.createElement("script");
    // Under its old address, a second try would wait for a first that has stalled, or get its damaged copy.
    script.src = new URL(tried.has(piece) ? `${piece.path}?${Date.now()}` : piece.path, FOLDER).href;
    tried.add(piece);
    script.onload = script.onerror = () => {
      script.remove();
      if (script.content?.length === 4 * Math.ceil(piece.size / 3)) {
        arrived.set(piece, script.content);
        resolve();
      } else {
        reject(failure("page.runtime-download-failed"));
      }
    };
    document.head.append(script);
  });
}

/**
 * Downloads the pieces that have not yet arrived. Returns the pieces of each file, in order.
 * @param {Progress} report
 * @param {AbortSignal} signal
 */
async function download(report, signal) {
  /** @param {Piece[]} pieces */
  const megabytes = (pieces) => pieces.reduce((sum, { size }) => sum + size, 0) / 1e6;
  const reportProgress = () => {
    const done = megabytes([...arrived.keys()]);
    const total = megabytes(PIECES);
    const fields = { done: done.toFixed(1), total: total.toFixed(1) };
    report(done / total, { key: "page.runtime-downloading", fields });
  };
  const missing = PIECES.filter((piece) => !arrived.has(piece));
  const downloadInTurn = async () => {
    while (!signal.aborted) {
      const piece = missing.shift();
      if (!piece) return;
      reportProgress();
      await loadPiece(piece);
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_DOWNLOADS }, downloadInTurn));
  signal.throwIfAborted();

  /** @type {Record<string, string[]>} */
  const files = {};
  for (const piece of PIECES) {
    files[piece.file] ??= [];
    files[piece.file].push(arrived.get(piece) ?? "");
  }
  return files;
}
