// Opens every fold that hides an element.
function unfoldTo(element) {
  let fold = element.closest("details");
  while (fold) {
    fold.open = true;
    fold = fold.parentElement.closest("details");
  }
}

// A link to a solution, or to anything in one, opens it.
{
  const follow = () => {
    const target = document.querySelector(":target");
    // The anchor of a solution is an empty span just before it.
    const content = target?.matches("span:empty:has(+ details)") ? target.nextElementSibling : target;
    if (!content?.closest("details:not([open])")) return;
    unfoldTo(content);
    target.scrollIntoView({ behavior: "instant" });
  };
  addEventListener("load", follow);
  addEventListener("hashchange", follow);
}
