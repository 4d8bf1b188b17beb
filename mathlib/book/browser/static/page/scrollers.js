// A box that scrolls sideways gets a shadow on each side that hides something, and can take the keyboard's focus.
const watchScrolling = (() => {
  const update = (box) => {
    const hidden = box.scrollWidth - box.clientWidth;
    box.classList.toggle("more-left", box.scrollLeft > 1);
    box.classList.toggle("more-right", hidden - box.scrollLeft > 1);
    if (hidden > 0) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  };
  const boxes = document.querySelectorAll(
    `article :is(pre, div.math, .formula, .data-table, .text_html, .pst-scrollable-table-container, .sig,
      .derivation-side, .derivation-words, .derivation-given, .derivation-all > div, .answer-words)`,
  );
  const resized = new ResizeObserver((entries) => {
    for (const { target } of entries) update(target);
  });
  const watch = (box) => {
    box.dataset.scrolls = "";
    resized.observe(box);
    box.addEventListener("scroll", () => update(box), { passive: true });
    return box;
  };
  boxes.forEach(watch);
  document.fonts.addEventListener("loadingdone", () => document.querySelectorAll("[data-scrolls]").forEach(update));
  return watch; // for what the checker adds later
})();
