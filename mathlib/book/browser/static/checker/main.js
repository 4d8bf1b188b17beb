// Brings the page's controls to life. The build joins these modules into one script, which file:// allows.
import { answerBox } from "./answer.js";
import { load } from "./dom.js";
import { tryButton } from "./step.js";
import { workbench } from "./workbench.js";

for (const control of document.querySelectorAll("[data-answer], [data-try], [data-workbench]")) {
  if (!(control instanceof HTMLElement)) continue;
  const label = control.dataset.answer;
  if (label) {
    answerBox(control, `answer:${label}`, () => load("recipes.js").then(() => window.maxentRecipes.questions[label]));
  } else if (control.dataset.try) tryButton(control);
  else workbench(control);
}
