// Small helpers for the document. Text only ever goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Content} children
 */
function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * The first descendant that matches a selector. The markup from sphinx/markup.py is known to have one.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} root
 * @param {Tag} tag
 * @param {string} more the rest of its selector
 */
function part(root, tag, more = "") {
  return /** @type {HTMLElementTagNameMap[Tag]} */ (root.querySelector(tag + more));
}

/**
 * @param {Element} root
 * @param {string} name
 * @param {() => unknown} action
 */
function onPress(root, name, action) {
  part(root, "button", `[data-do="${name}"]`).addEventListener("click", action);
}

/** @param {keyof typeof MARKUP} name */
function fromMarkup(name) {
  const holder = Object.assign(element("div"), { innerHTML: MARKUP[name] });
  return /** @type {HTMLElement} */ (holder.firstElementChild);
}

/**
 * Like `message`, but gives nodes: **this** is bold, and a field may hold formulas or other elements.
 * @param {string} key
 * @param {Record<string, string | number | Content>} fields
 * @returns {Content}
 */
function richMessage(key, fields = {}) {
  /** @param {string} text */
  const fillIn = (text) =>
    text.split(/\{(\w+)\}/).flatMap((piece, position) => {
      const isField = position % 2 === 1;
      if (!isField) return [piece];
      const value = fields[piece];
      return Array.isArray(value) ? value : [String(value)];
    });
  return window.maxentMessages[key].split("**").flatMap((text, position) => {
    const isBold = position % 2 === 1;
    return isBold ? [element("strong", "", ...fillIn(text))] : fillIn(text);
  });
}

/**
 * Runs a task when typing has paused for 300 ms. Runs never overlap, and only the latest one waits its turn.
 * @param {() => Promise<unknown>} task
 */
function debounce(task) {
  let timer = 0;
  let lastRun = Promise.resolve();
  const cancel = () => {
    clearTimeout(timer);
    timer = 0;
  };
  const schedule = () => {
    cancel();
    const thisTimer = window.setTimeout(() => {
      lastRun = lastRun.then(async () => {
        if (timer === thisTimer) await task();
      });
    }, 300);
    timer = thisTimer;
  };
  return { schedule, cancel };
}
