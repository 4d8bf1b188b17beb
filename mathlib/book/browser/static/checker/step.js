// Try this step: opens a derivation in place, as a sheet.
import { element, fromMarkup, load, onPress, part } from "./dom.js";
import { Sheet } from "./sheet.js";
import { Shelf } from "./shelf.js";
import { recall } from "./store.js";

/** @param {string} label */
function openedStep(label) {
  const { recipe, working, setting } = window.maxentRecipes.derivations[label];
  const [panel, name] = [fromMarkup("step"), `step:${label}`];
  const changed = part(panel, "div", ".sheet-banner");
  const shelf = new Shelf(panel, name, [working], replaceWith);
  const sheet = new Sheet(panel, shelf, save, recipe);

  /** @param {string} text */
  function save(text) {
    changed.hidden = text === working;
    return shelf.saveCurrent(text === working ? undefined : text);
  }

  /** @param {string} text */
  function replaceWith(text) {
    if (!sheet.mayReplace(sheet.text)) return;
    sheet.show(text);
    sheet.desk.warn(save(text));
    if (text === working) sheet.desk.say("", "", "These are the book’s lines again.");
  }

  const { saved, problem } = recall(name);
  sheet.show(saved?.text ?? working);
  sheet.desk.warn(problem);
  changed.hidden = sheet.text === working;
  part(panel, "div", ".sheet-setting").append(...setting.map((line) => element("div", "", line)));
  onPress(panel, "reset", () => replaceWith(working));
  return panel;
}

/** @param {HTMLElement} button */
export function tryButton(button) {
  /** @type {HTMLElement | undefined} */
  let panel;
  button.addEventListener("click", async () => {
    try {
      await load("recipes.js");
    } catch {
      button.textContent = "could not load: try again";
      return;
    }
    if (panel) panel.hidden = !panel.hidden;
    else {
      panel = openedStep(button.dataset.try ?? "");
      button.closest(".derivation")?.append(panel);
    }
    button.textContent = "try this step";
    button.setAttribute("aria-expanded", String(!panel.hidden));
    if (!panel.hidden) part(panel, "textarea").focus();
  });
}
