// On a phone the contents are a drawer over the page. It closes when one of its links is followed.
document.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a[href]")) target.closest("dialog")?.close();
});
