// Try this step: opens a derivation in place, as a sheet.

/**
 * @param {string} label
 * @param {Recipes["derivations"][string]} derivation
 */
function openedStep(label, { recipe, working, setting }) {
  const panel = fromMarkup("step");
  const name = `step:${label}`;
  const changedBanner = part(panel, "div", ".sheet-banner");
  const versions = new EarlierVersions(panel, name, [working], replaceWith);
  const sheet = new Sheet(panel, versions, save, recipe);

  /** @param {string} text */
  function save(text) {
    changedBanner.hidden = text === working;
    return versions.saveCurrent(text === working ? undefined : text);
  }

  /** @param {string} text */
  function replaceWith(text) {
    if (!sheet.mayReplace(sheet.text)) return;
    sheet.show(text);
    sheet.statusLine.warn(save(text));
    if (text === working) sheet.statusLine.show("", richMessage("page.step-was-reset"));
  }

  const { saved, problem } = readSaved(name);
  sheet.show(saved?.text ?? working);
  sheet.statusLine.warn(problem);
  changedBanner.hidden = sheet.text === working;
  part(panel, "div", ".sheet-setting").append(...setting.map((line) => element("div", "", line)));
  onPress(panel, "reset", () => replaceWith(working));
  return panel;
}

/** @param {HTMLElement} button */
function tryButton(button) {
  /** @type {HTMLElement | undefined} */
  let panel;
  button.addEventListener("click", async () => {
    let recipes;
    try {
      recipes = await loadRecipes();
    } catch {
      button.textContent = message("page.step-load-failed");
      return;
    }
    if (panel) {
      panel.hidden = !panel.hidden;
    } else {
      const label = button.dataset.try ?? "";
      panel = openedStep(label, recipes.derivations[label]);
      button.closest(".derivation")?.append(panel);
    }
    button.textContent = message("page.step-open");
    button.setAttribute("aria-expanded", String(!panel.hidden));
    if (!panel.hidden) part(panel, "textarea").focus();
  });
}
