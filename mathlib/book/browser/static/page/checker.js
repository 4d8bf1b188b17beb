// Loads the checker's controls when a reader first uses one or has an answer saved, and then repeats what they did.
{
  const src = new URL("checker/controls.js", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;
  const waiting = new AbortController();
  /** @type {Map<EventTarget | null, Event>} */
  const missed = new Map();
  /** @type {HTMLScriptElement | undefined} */
  let script;
  const load = () => {
    if (script) return;
    script = Object.assign(document.createElement("script"), { src });
    script.onload = () => {
      waiting.abort();
      for (const [target, { type }] of missed) target?.dispatchEvent(new Event(type, { cancelable: true }));
    };
    script.onerror = () => {
      script = undefined;
      for (const target of missed.keys()) {
        const control = /** @type {Element} */ (target).closest("[data-answer], [data-workbench], [data-try]");
        (control?.querySelector("[role=status]") ?? control)?.replaceChildren("Could not load: try again.");
      }
    };
    document.head.append(script);
  };
  /** @param {Event} event */
  const notice = (event) => {
    const control = event.type === "click" ? "[data-try], [data-workbench] button" : "[data-answer], [data-workbench]";
    if (!(event.target instanceof Element && event.target.closest(control))) return;
    if (event.type === "submit") event.preventDefault();
    missed.set(event.target, event);
    load();
  };
  for (const type of ["input", "submit", "click"]) addEventListener(type, notice, { signal: waiting.signal });

  const isSaved = (/** @type {Element} */ box) => {
    try {
      return Object.keys(localStorage).some((key) => key.endsWith(`:answer:${box.getAttribute("data-answer")}`));
    } catch {
      return false;
    }
  };
  if (document.querySelector("[data-workbench]") || [...document.querySelectorAll("[data-answer]")].some(isSaved))
    load();
}
