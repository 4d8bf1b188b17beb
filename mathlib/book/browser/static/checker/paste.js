// Turns a derivation that is pasted into the workbench as LaTeX into a sheet.

/** @param {Sheet} sheet */
function convertWhatIsPasted(sheet) {
  const area = sheet.editor.area;
  let start = 0; // of the last edit
  area.addEventListener("beforeinput", () => {
    start = area.selectionStart;
  });
  area.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.inputType === "insertFromPaste")) return;
    const text = area.value;
    const end = area.selectionEnd;
    const pasted = text.slice(start, end);
    // A single formula that is pasted among other lines is read under their declarations.
    const isWhole = pasted.trim() === text.trim();
    if (!(isWhole ? /[\\{$]/ : /\$\$|\\\[|\\begin/).test(pasted)) return;
    const before = text.slice(0, start);
    sheet.preview.cancel();
    sheet.statusLine.run(message("page.converting"), async (ask) => {
      const { converted } = await ask({ op: "convert", text: pasted });
      if (area.value !== text) return; // the reader has typed on
      if (converted && sheet.mayReplace(text)) {
        area.value = [before.trim(), converted, text.slice(end).trim()].filter(Boolean).join("\n\n");
        area.dispatchEvent(new Event("input"));
        sheet.check();
      } else {
        sheet.preview.schedule();
      }
    });
  });
}
