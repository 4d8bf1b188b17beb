// Small helpers for the document. Text only ever goes in as text.
export const HERE = /** @type {HTMLScriptElement} */ (document.currentScript).src;

/** @type {Map<string, Promise<unknown>>} */
const scripts = new Map();

/**
 * Runs one of the scripts beside this one, once. After a failure it can be tried again.
 * @param {string} name
 */
export function load(name) {
  const loading =
    scripts.get(name) ??
    new Promise((resolve, reject) => {
      const script = Object.assign(element("script"), { src: new URL(name, HERE).href, onload: resolve });
      script.onerror = () => {
        scripts.delete(name);
        reject(new Error("The checker could not be loaded. If you are offline, try again once you are back."));
      };
      document.head.append(script);
    });
  scripts.set(name, loading);
  return loading;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className = "", ...children) {
  const made = Object.assign(document.createElement(tag), className ? { className } : {});
  made.append(...children);
  return made;
}

/**
 * A part that the build's markup is known to have.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} root
 * @param {Tag} tag
 * @param {string} more the rest of its selector
 */
export function part(root, tag, more = "") {
  return /** @type {HTMLElementTagNameMap[Tag]} */ (root.querySelector(tag + more));
}

/**
 * @param {Element} root
 * @param {string} name
 * @param {() => unknown} action
 */
export function onPress(root, name, action) {
  part(root, "button", `[data-do="${name}"]`).addEventListener("click", action);
}

/** @param {keyof typeof MARKUP} name */
export function fromMarkup(name) {
  const holder = Object.assign(element("div"), { innerHTML: MARKUP[name] });
  return /** @type {HTMLElement} */ (holder.firstElementChild);
}

/**
 * Runs a task when typing pauses. However slow it is, no more than one run waits for it.
 * @param {() => Promise<unknown>} task
 */
export function whenIdle(task) {
  let [timer, last] = [0, Promise.resolve()];
  const cancel = () => {
    clearTimeout(timer);
    timer = 0;
  };
  const schedule = () => {
    cancel();
    const mine = window.setTimeout(() => {
      last = last.then(async () => void (timer === mine && (await task())));
    }, 300);
    timer = mine;
  };
  return { schedule, cancel };
}
