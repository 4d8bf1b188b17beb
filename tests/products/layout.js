// Evaluated in a page of the built site. Unfolds it, and returns what is wrong with its layout, in words.
async () => {
  for (const box of document.querySelectorAll("article details")) box.open = true;
  await new Promise(requestAnimationFrame);
  await document.fonts.ready;
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);

  const faults = [];
  const article = document.querySelector("article");
  const width = document.documentElement.clientWidth;
  const each = (selector, test, fault) => {
    for (const element of article.querySelectorAll(selector)) {
      if (test(element, element.getBoundingClientRect())) faults.push(`${fault}: ${element.textContent.slice(0, 60)}`);
    }
  };
  const outside = (box) => box.left < -1 || box.right > width + 1;
  const scrolls = (e) => e !== article && (getComputedStyle(e).overflowX === "auto" || scrolls(e.parentElement));

  if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
  each(".math", (e) => !e.querySelector("mjx-container"), "maths is not typeset");
  each("span.math, p, table, .picture svg", (e, box) => outside(box) && !scrolls(e), "cut off");
  each(".derivation-side", (e, box) => outside(box) || box.width < Math.min(e.scrollWidth - 1, 120), "cut off");
  const spills = (e) => e.clientWidth > 0 && e.scrollWidth > e.clientWidth + 1;
  each("span.math, .derivation-side", (e) => spills(e) && getComputedStyle(e).overflowX === "hidden", "clipped");
  each(".derivation-side", (e) => e.scrollWidth > 1.15 * e.clientWidth + 1, "far too wide");
  each("div, p, pre, .derivation-side, .derivation-given", (e) => {
    const { overflowX, boxShadow } = getComputedStyle(e);
    return overflowX === "auto" && spills(e) && boxShadow === "none";
  }, "scrolls with no cue");
  each(".data-table", (e, box) => box.left < e.parentElement.getBoundingClientRect().left - 1, "clipped");
  each(".picture", (picture) => {
    const [shown, ...more] = [...picture.children].filter((svg) => svg.checkVisibility());
    // WebKit leaves an element's zoom out of its rectangle. Browsers that include it have currentCSSZoom.
    const zoom = "currentCSSZoom" in shown ? 1 : Number(getComputedStyle(shown).zoom);
    return more.length || (10 * zoom * shown.getBoundingClientRect().width) / shown.viewBox.baseVal.width < 11;
  }, "labels of 10 pt are under 11 px");
  each(".derivation-reason, .derivation-mark", (e, box) => e.textContent && (outside(box) || !box.height), "hidden");
  each(".derivation-chain", (chain) => {
    const signs = [...chain.querySelectorAll(".derivation-relation")].map((e) => e.getBoundingClientRect().left);
    return Math.max(...signs) - Math.min(...signs) > 1;
  }, "relation signs are out of line");

  const words = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  while (words.nextNode()) {
    const { data, parentElement } = words.currentNode;
    if (!parentElement.closest("pre, code, style") && /\$\S[^$]*\$|\\[a-zA-Z(]|:::/.test(data)) {
      faults.push(`raw markup: ${data.slice(0, 60)}`);
    }
  }
  return faults;
}
