// A link such as #gibbs may name a heading, an exercise or a derivation, in any chapter.
import { unfold } from "./solutions.js";

const slug = (title) =>
  title
    .toLowerCase()
    .replace(/[^\p{L}\p{N} -]/gu, "")
    .trim()
    .replaceAll(" ", "-");

/** The index of the cell that holds an anchor, or -1 if none does. */
function indexOfAnchor(cells, anchor) {
  return cells.findIndex(({ cell_type, source, outputs = [] }) => {
    const lines = [source].flat().join("").split("\n");
    if (cell_type === "markdown") {
      return lines.some((line) => line === `:label: ${anchor}` || (/^#+ /.test(line) && slug(line) === anchor));
    }
    return outputs.some(({ data }) => [data?.["text/html"]].flat().join("").includes(`data-derivation="${anchor}"`));
  });
}

/** The notebooks in a folder and in the one above it, which holds the chapters if this is the appendices. */
async function* neighbours(contents, path) {
  for (const folder of new Set([contents.resolvePath(path, ".."), contents.resolvePath(path, "../..")])) {
    const listing = await contents.get(folder.startsWith("..") ? "" : folder);
    for (const file of listing.content) if (file.type === "notebook") yield file.path;
  }
}

/** Open a notebook, unfold the cell that holds an anchor, and scroll to it. */
async function reveal(app, path, anchor) {
  const panel = await app.commands.execute("docmanager:open", { path });
  await panel.revealed;
  const notebook = panel.content;
  const place = notebook.widgets ? indexOfAnchor(notebook.model.toJSON().cells, anchor) : -1;
  if (place < 0) return;
  const cell = notebook.widgets[place];
  await cell.ready;
  unfold(notebook, cell);
  notebook.activeCellIndex = place;
  const named = `[data-derivation="${CSS.escape(anchor)}"], #${CSS.escape(anchor)}`;
  // The cells above find their heights as their maths is typeset, so keep the target in view meanwhile.
  const keepInView = new ResizeObserver(() => (cell.node.querySelector(named) ?? cell.node).scrollIntoView());
  for (const above of notebook.widgets.slice(0, place + 1)) keepInView.observe(above.node);
  for (const eventType of ["wheel", "pointerdown", "keydown"]) {
    document.addEventListener(eventType, () => keepInView.disconnect(), { once: true, capture: true });
  }
}

/** The path of the notebook that holds an anchor: this one if it does, or else a neighbour. */
async function locate(app, panel, anchor) {
  const { contents } = app.serviceManager;
  if (indexOfAnchor(panel.content.model?.toJSON().cells ?? [], anchor) >= 0) return panel.context.path;
  for await (const path of neighbours(contents, panel.context.path)) {
    if (indexOfAnchor((await contents.get(path)).content.cells, anchor) >= 0) return path;
  }
}

/** Make the links in a notebook or a Markdown page lead to their anchors. */
export function followLinks(app, panel) {
  const files = new URL("files/", app.serviceManager.serverSettings.baseUrl).href;
  const follow = async (event) => {
    const link = event.target.closest(".myst a:is(.link, .hover-link)");
    if (!link?.hash) return;
    const local = link.getAttribute("href").startsWith("#");
    if (!local && !link.href.startsWith(files)) return;
    event.preventDefault();
    event.stopPropagation();
    const anchor = decodeURIComponent(link.hash.slice(1));
    const path = local
      ? await locate(app, panel, anchor)
      : decodeURIComponent(link.pathname.slice(new URL(files).pathname.length));
    if (path) await reveal(app, path, anchor);
    else panel.node.querySelector(`#${CSS.escape(anchor)}`)?.scrollIntoView();
  };
  panel.node.addEventListener("click", follow, true);
}
