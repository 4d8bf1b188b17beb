// Downloads the pieces. Each is a script that hands over some base64, and is kept once it has arrived.
const FOLDER = /** @type {HTMLScriptElement} */ (document.currentScript).src;
const AT_ONCE = 4;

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
        reject(new Error("The checker could not be downloaded. Check the connection and try again, or reload."));
      }
    };
    document.head.append(script);
  });
}

/**
 * The pieces of each file, in order.
 * @param {Progress} report
 * @param {AbortSignal} signal
 */
async function download(report, signal) {
  /** @param {Piece[]} pieces */
  const megabytes = (pieces) => pieces.reduce((sum, { size }) => sum + size, 0) / 1e6;
  const tell = () => {
    const [done, all] = [megabytes([...arrived.keys()]), megabytes(PIECES)];
    report(done / all, `Downloading the checker: ${done.toFixed(1)} of ${all.toFixed(1)} MB`);
  };
  const wanted = PIECES.filter((piece) => !arrived.has(piece));
  const lane = async () => {
    for (let piece = wanted.shift(); piece && !signal.aborted; piece = wanted.shift()) {
      tell();
      await loadPiece(piece);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  signal.throwIfAborted();

  /** @type {Record<string, string[]>} */
  const files = {};
  for (const piece of PIECES) files[piece.file] = [...(files[piece.file] ?? []), arrived.get(piece) ?? ""];
  return files;
}
