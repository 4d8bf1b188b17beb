// The workbench shows the reader's own sheet, or "visits" another: a link, an example or an earlier version.

/** @param {HTMLElement} root */
function workbench(root) {
  const visitBanner = part(root, "div", ".workbench-visit");
  const address = part(root, "input", "[readonly]");
  const examples = [...root.querySelectorAll("button[data-sheet]")];
  const textOf = (/** @type {Element} */ example) => example.getAttribute("data-sheet") ?? "";
  const versions = new EarlierVersions(root, "sheet", examples.map(textOf), (text) => visit(text));
  const sheet = new Sheet(root, versions, save);
  let ownText = readSaved("sheet").saved?.text ?? sheet.editor.area.defaultValue;
  let draft = ""; // the changed text of this visit, as it was last kept as an earlier version

  /** @param {string} text */
  function save(text) {
    address.hidden = true;
    if (visitBanner.hidden) {
      ownText = text;
      return versions.saveCurrent(text);
    }
    // The changes of one visit are kept as one earlier version, which each edit replaces. The address has them too.
    if (text.length <= MAX_CHARACTERS) history.replaceState(null, "", fragmentOf(text));
    const isNew = !versions.has(text);
    const problem = versions.add(text);
    if (problem) return problem;
    if (draft && draft !== text && !sheet.wasTypedOver) versions.remove(draft);
    draft = isNew ? text : "";
    return "";
  }

  /** @param {string} [visited] with none, the reader's own sheet is shown */
  function show(visited) {
    if (sheet.text !== (visited ?? ownText)) sheet.show(visited ?? ownText);
    draft = "";
    visitBanner.hidden = visited === undefined;
    address.hidden = true;
    root.classList.remove("sheet-posed");
    sheet.statusLine.warn(visitBanner.hidden ? readSaved("sheet").problem : "");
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
    if (problem) sheet.statusLine.warn(problem);
    if (text === undefined) return;
    sheet.statusLine.run("", async (ask) => {
      const lines = await sheet.read(ask);
      const onlyAsksQuestions = lines.some((line) => line.question) && !lines.some((line) => line.error || line.claims);
      root.classList.toggle("sheet-posed", onlyAsksQuestions);
      if (onlyAsksQuestions) sheet.statusLine.show();
      else sheet.statusLine.show("", richMessage("page.sheet-ready"));
    });
  }

  addEventListener("hashchange", () => {
    const leadsToSection = location.hash && !location.hash.startsWith("#sheet=");
    if (!leadsToSection) followAddress();
    else if (!visitBanner.hidden) history.replaceState(null, "", fragmentOf(sheet.text.slice(0, MAX_CHARACTERS)));
  });
  addEventListener("storage", () => {
    const stored = readSaved("sheet").saved?.text;
    if (stored === undefined || stored === versions.lastSeen) return;
    ownText = stored; // it was changed in another tab
    versions.lastSeen = stored;
    if (visitBanner.hidden) show();
  });
  followAddress();
  convertWhatIsPasted(sheet);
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
    if (text !== ownText && !sheet.mayReplace(ownText)) return;
    const problem = versions.saveCurrent(text);
    if (problem) {
      sheet.statusLine.warn(problem);
      return;
    }
    versions.remove(text);
    ownText = text;
    visit();
    sheet.editor.area.focus();
  });
  onPress(root, "source", () => {
    root.classList.remove("sheet-posed");
    sheet.editor.area.focus();
  });
  onPress(root, "link", () => copyLink(sheet, address));
  onPress(root, "latex", () => exportAs(sheet, "sheet.tex", { op: "latex", statuses: sheet.statuses }));
  onPress(root, "python", () => exportAs(sheet, "sheet.py", { op: "python" }));
}
