// Loads the checker's controls when they are first needed, and then repeats the events that they missed.
{
  const src = new URL("checker/controls.js", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;
  const listening = new AbortController();
  /** @type {Map<Element, string>} */
  const missedEvents = new Map(); // the type of the last event on each element
  let isRequested = false;

  const repeatMissedEvents = () => {
    listening.abort();
    for (const [target, type] of missedEvents) target.dispatchEvent(new Event(type, { cancelable: true }));
  };

  const reportFailure = () => {
    isRequested = false;
    for (const target of missedEvents.keys()) {
      const control = target.closest("[data-answer], [data-workbench], [data-try]");
      const status = control.querySelector("[role=status]") ?? control;
      status.replaceChildren(message("page.load-failed"));
    }
  };

  const loadControls = () => {
    if (isRequested) return;
    isRequested = true;
    const script = document.createElement("script");
    script.src = src;
    script.onload = repeatMissedEvents;
    script.onerror = reportFailure;
    document.head.append(script);
  };

  /** @param {Event} event */
  const onFirstUse = (event) => {
    const control = event.type === "click" ? "[data-try], [data-workbench] button" : "[data-answer], [data-workbench]";
    if (!(event.target instanceof Element && event.target.closest(control))) return;
    if (event.type === "submit") event.preventDefault();
    missedEvents.set(event.target, event.type);
    loadControls();
  };

  /** @param {Element} box */
  const hasSavedAnswer = (box) => {
    const ending = `:answer:${box.getAttribute("data-answer")}`; // see checker/store.js
    try {
      return Object.keys(localStorage).some((key) => key.endsWith(ending));
    } catch {
      return false; // storage is forbidden
    }
  };

  for (const type of ["input", "submit", "click"]) addEventListener(type, onFirstUse, { signal: listening.signal });
  addEventListener("focusin", ({ target }) => {
    const needsKeys = matchMedia("(pointer: coarse)").matches; // see checker/keys.js
    if (needsKeys && target instanceof Element && target.closest("[data-answer]")) loadControls();
  });
  const boxes = [...document.querySelectorAll("[data-answer]")];
  if (document.querySelector("[data-workbench]") || boxes.some(hasSavedAnswer)) loadControls();
}
