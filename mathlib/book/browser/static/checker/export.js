// Passes a sheet on: as a link, or as a file.

/**
 * @param {Sheet} sheet
 * @param {HTMLInputElement} address
 */
async function copyLink(sheet, address) {
  if (sheet.text.length > MAX_CHARACTERS) {
    sheet.statusLine.warn(message("page.link-not-made", { limit: MAX_CHARACTERS.toLocaleString("en") }));
    return;
  }
  address.value = location.href.split(/[?#]/)[0] + fragmentOf(sheet.text);
  address.hidden = false;
  address.focus();
  address.select();
  const sentences = [];
  try {
    await navigator.clipboard.writeText(address.value);
    sentences.push(richMessage("page.link-copied"));
  } catch {
    sentences.push(richMessage("page.link-copy-by-hand"));
  }
  if (location.protocol === "file:") sentences.push(richMessage("page.link-local"));
  sheet.statusLine.show("", ...sentences);
}

/**
 * @param {Sheet} sheet
 * @param {string} name
 * @param {object} request
 */
function exportAs(sheet, name, request) {
  sheet.preview.cancel();
  sheet.statusLine.run(message("page.exporting"), async (ask) => {
    const { file } = await ask({ ...request, text: sheet.text });
    const href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
    Object.assign(element("a"), { href, download: name }).click();
    sheet.statusLine.show("", richMessage("page.export-done", { name }));
  });
}
