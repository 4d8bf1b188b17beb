// The workbench shows the reader's own sheet, or visits one from a link, an example or the shelf.
import { onPress, part } from "./dom.js";
import { download, share } from "./export.js";
import { MAX_CHARACTERS } from "./limits.js";
import { fragmentOf, sheetIn } from "./link.js";
import { Sheet } from "./sheet.js";
import { Shelf } from "./shelf.js";
import { recall } from "./store.js";

/** @param {HTMLElement} root */
export function workbench(root) {
  const banner = part(root, "div", ".workbench-visit");
  const address = part(root, "input", "[readonly]");
  const examples = [...root.querySelectorAll("button[data-sheet]")];
  const textOf = (/** @type {Element} */ example) => example.getAttribute("data-sheet") ?? "";
  const shelf = new Shelf(root, "sheet", examples.map(textOf), (text) => visit(text));
  const sheet = new Sheet(root, shelf, save);
  let own = recall("sheet").saved?.text ?? sheet.editor.area.defaultValue;
  let draft = ""; // the changed text of this visit, as it was last put on the shelf

  /** @param {string} text */
  function save(text) {
    address.hidden = true;
    if (banner.hidden) {
      own = text;
      return shelf.saveCurrent(text);
    }
    // A visit has one place on the shelf, which follows its changes. The address follows them too.
    if (text.length <= MAX_CHARACTERS) history.replaceState(null, "", fragmentOf(text));
    const isNew = !shelf.has(text);
    const problem = shelf.add(text);
    if (problem) return problem;
    if (draft && draft !== text && !sheet.wasTypedOver) shelf.remove(draft);
    draft = isNew ? text : "";
    return "";
  }

  /** @param {string} [visited] with none, the reader's own sheet is shown */
  function show(visited) {
    if (sheet.text !== (visited ?? own)) sheet.show(visited ?? own);
    draft = "";
    banner.hidden = visited === undefined;
    address.hidden = true;
    root.classList.remove("sheet-posed");
    sheet.desk.warn(banner.hidden ? recall("sheet").problem : "");
  }

  /** @param {string} [text] with none, it goes back to the reader's own sheet */
  function visit(text) {
    const fragment = text === undefined || text.length > MAX_CHARACTERS ? "" : fragmentOf(text);
    history.pushState(null, "", location.pathname + location.search + fragment);
    show(text);
  }

  /** Shows what the address holds. A question is set out at once, with its source folded away. */
  function followAddress() {
    const { text, problem } = sheetIn(location.hash);
    show(text);
    if (problem) sheet.desk.warn(problem);
    if (text === undefined) return;
    sheet.desk.run("", async (ask) => {
      const lines = await sheet.read(ask);
      const isPosed = lines.some((line) => line.question) && !lines.some((line) => line.error || line.claims);
      root.classList.toggle("sheet-posed", isPosed);
      sheet.desk.say("", "", isPosed ? "" : "Press Check, or change a line.");
    });
  }

  addEventListener("hashchange", () => {
    const toSection = location.hash && !location.hash.startsWith("#sheet=");
    if (!toSection) followAddress();
    else if (!banner.hidden) history.replaceState(null, "", fragmentOf(sheet.text.slice(0, MAX_CHARACTERS)));
  });
  addEventListener("storage", () => {
    const stored = recall("sheet").saved?.text;
    if (stored === undefined || stored === shelf.lastSeen) return;
    own = stored; // it was changed in another tab
    shelf.lastSeen = stored;
    if (banner.hidden) show();
  });
  followAddress();
  sheet.editor.area.readOnly = false;
  root.dataset.workbench = "ready";

  for (const example of examples) {
    example.addEventListener("click", () => {
      visit(textOf(example));
      sheet.check();
    });
  }
  onPress(root, "back", () => {
    visit();
    sheet.editor.area.focus();
  });
  onPress(root, "adopt", () => {
    const text = sheet.text;
    if (text !== own && !sheet.mayReplace(own)) return;
    const problem = shelf.saveCurrent(text);
    if (problem) return sheet.desk.warn(problem);
    shelf.remove(text);
    own = text;
    visit();
    sheet.editor.area.focus();
  });
  onPress(root, "source", () => {
    root.classList.remove("sheet-posed");
    sheet.editor.area.focus();
  });
  onPress(root, "link", () => share(sheet, address));
  onPress(root, "latex", () => download(sheet, "sheet.tex", { op: "latex", statuses: sheet.statuses }));
  onPress(root, "python", () => download(sheet, "sheet.py", { op: "python" }));
}
