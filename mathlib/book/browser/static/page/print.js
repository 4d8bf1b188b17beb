// Paper is white and cannot be unfolded, so a page prints light, with its solutions open. Then it is put back.
{
  const root = document.documentElement.dataset;
  let before;
  addEventListener("beforeprint", () => {
    before ??= { theme: root.theme, closed: document.querySelectorAll("details.folded:not([open])") };
    root.theme = "light";
    for (const box of before.closed) box.open = true;
  });
  addEventListener("afterprint", () => {
    if (!before) return;
    root.theme = before.theme;
    for (const box of before.closed) box.open = false;
    before = undefined;
  });
}
