// Passes a sheet on: as a link, or as a file.
import { element } from "./dom.js";
import { MAX_CHARACTERS, TOO_LONG } from "./limits.js";
import { fragmentOf } from "./link.js";

/**
 * @param {import("./sheet.js").Sheet} sheet
 * @param {HTMLInputElement} address
 */
export async function share(sheet, address) {
  if (sheet.text.length > MAX_CHARACTERS) return sheet.desk.warn(`This sheet ${TOO_LONG}. It has no link.`);
  address.value = location.href.split(/[?#]/)[0] + fragmentOf(sheet.text);
  address.hidden = false;
  address.focus();
  address.select();
  const local = location.protocol === "file:" ? "It leads to the book on this computer." : "";
  try {
    await navigator.clipboard.writeText(address.value);
    sheet.desk.say("", "The link is copied.", local);
  } catch {
    sheet.desk.say("", "Copy the link above.", local);
  }
}

/**
 * @param {import("./sheet.js").Sheet} sheet
 * @param {string} name
 * @param {object} request
 */
export function download(sheet, name, request) {
  sheet.preview.cancel();
  sheet.desk.run("Exporting…", async (ask) => {
    const { file } = await ask({ ...request, text: sheet.text });
    const href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
    Object.assign(element("a"), { href, download: name }).click();
    sheet.desk.say("", "", `Exported as ${name}.`);
  });
}
