import { ErrorNotes } from "./errors.js";
import { followLinks } from "./links.js";
import { setStyleMessage } from "./messages.js";
import { foldSolutions } from "./solutions.js";

/** Fold the solutions and note the errors again, soon after each change to a notebook. */
function keepUpToDate(app, panel) {
  const notebook = panel.content;
  const notes = new ErrorNotes(app.commands, panel);
  let pending;
  function update() {
    if (panel.isDisposed) return;
    foldSolutions(notebook);
    notes.update();
  }
  function updateSoon() {
    clearTimeout(pending);
    pending = setTimeout(update);
  }
  notebook.modelContentChanged.connect(updateSoon);
  notebook.stateChanged.connect(updateSoon); // the active cell, or the mode
  notebook.node.addEventListener("toggle", updateSoon, true);
  panel.context.ready.then(updateSoon);
}

export const plugin = {
  id: "maxent-book:plugin",
  autoStart: true,
  activate(app) {
    // Without MyST there is no box to open a solution with.
    if (!app.listPlugins().some((id) => id.startsWith("jupyterlab-myst"))) return;
    const href = new URL("style.css", import.meta.url).href;
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
    setStyleMessage("--maxent-code-hidden", "lab.code-hidden");
    setStyleMessage("--maxent-folded-code", "lab.folded-code");
    app.docRegistry.addWidgetExtension("Notebook", {
      createNew(panel) {
        keepUpToDate(app, panel);
        followLinks(app, panel);
      },
    });
    app.docRegistry.addWidgetExtension("Markdown Preview", { createNew: (panel) => followLinks(app, panel) });
  },
};
