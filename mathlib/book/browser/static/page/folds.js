// Opens every fold that hides an element.
function unfoldTo(element) {
  for (let box = element.closest("details"); box; box = box.parentElement.closest("details")) box.open = true;
}

// A link to a solution, or to anything in one, opens it.
{
  const follow = () => {
    const target = document.querySelector(":target");
    const content = target?.matches("span:empty:has(+ details)") ? target.nextElementSibling : target;
    if (!content?.closest("details:not([open])")) return;
    unfoldTo(content);
    target.scrollIntoView({ behavior: "instant" });
  };
  addEventListener("load", follow);
  addEventListener("hashchange", follow);
}
