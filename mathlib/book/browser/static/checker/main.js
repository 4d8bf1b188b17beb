// Starts the page's controls. The build joins the scripts in this folder into one scope, with this one last.
for (const control of document.querySelectorAll("[data-answer], [data-try], [data-workbench]")) {
  if (!(control instanceof HTMLElement)) continue;
  const label = control.dataset.answer;
  if (label) {
    answerBox(control, `answer:${label}`, async () => (await loadRecipes()).questions[label]);
  } else if (control.dataset.try) {
    tryButton(control);
  } else {
    workbench(control);
  }
}
