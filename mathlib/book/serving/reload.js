// Covers the page as soon as its sources change, since its verdicts may no longer hold, and reloads it once it is built.
const cover = document.createElement("dialog");
cover.textContent = BUILDING;
cover.style.cssText = "width: 100vw; max-width: none; height: 100vh; max-height: none; border: 0; padding: 2rem";
document.body.append(cover);

async function watch() {
  const response = await fetch(STATE).catch(() => undefined);
  const current = response ? await response.text() : ""; // a server that has stopped vouches for nothing
  if (current !== BUILD && !cover.open) cover.showModal();
  if (current === "" || current === BUILD) setTimeout(watch, 200);
  else location.reload();
}
watch();
