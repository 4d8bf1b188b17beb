// What passes between these modules, the build and mathlib.notes.
type Prose = string[]; // words and TeX in turn, starting with words
type Status = "proved" | "refuted" | "undecided" | "error" | "";
type Verdict = { status: Status; detail: Prose };
type Saved = { text: string; proved?: boolean; time?: number };
type SheetLine = {
  number: number;
  formula: string[];
  words: Prose;
  comment: Prose;
  error: string;
  claims: boolean;
  afresh: boolean;
  question?: { recipe: object; symbols: string; name: string; setting: string };
};
type Recipes = {
  questions: Record<string, object>;
  derivations: Record<string, { recipe: object; working: string; setting: string[] }>;
};

declare function watchScrolling<Box extends Element>(box: Box): Box; // from page/scrollers.js
declare const MARKUP: { answer: string; step: string }; // the build writes these from extension/markup.py

interface Window {
  maxentRecipes: Recipes;
  MathJax: {
    startup: { promise: Promise<void>; document: { clear(): void; updateDocument(): void } };
    tex2chtml(tex: string, options: { display: boolean }): HTMLElement;
  };
}
