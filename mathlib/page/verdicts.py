"""The verdict on an answer, or on a line of a sheet, as a page shows it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mathlib.proof import StatementError, Verdict
from mathlib.proof.clock import Budget
from mathlib.proof.declarations import in_time
from mathlib.proof.judge import Outcome, judge
from mathlib.proof.kernel import Lemma
from mathlib.proof.lemmas import read_lemma
from mathlib.proof.recipes import Recipe
from mathlib.proof.render.values import counterexample
from mathlib.proof.replay import question_of, revived
from mathlib.proof.syntax.scope import Scope
from mathlib.proof.verdict import verdict_on

from .sheet import Entry, Link
from .wording import for_a_sheet


def on_answer(recipe: Recipe, text: str) -> dict[str, Any]:
    """A status, and the words that go with it."""
    question = question_of(recipe)
    return _shown(question.scope, question.check(text), ("your answer", "the right one"))


def on_line(entry: Entry, recipe: Recipe | None) -> dict[str, Any]:
    """The same for a line of working, which may draw on whatever the derivation in `recipe` does."""
    steps = recipe["call"][1][2:] if recipe else []
    verdict = verdict_on([_judged(link, steps, entry.line.number - 2) for link in entry.links])
    return _shown(entry.links[0].scope, verdict, ("the left side", "the right side"))


def _shown(scope: Scope, verdict: Verdict, names: tuple[str, str]) -> dict[str, Any]:
    if found := verdict.counterexample:
        return {"status": verdict.status, "detail": counterexample(scope, found, names)}
    detail = for_a_sheet(verdict.detail).rstrip(".") + "."
    if verdict.status == "refuted":  # a hint, which stands as a sentence of its own
        detail = detail[0].upper() + detail[1:]
    return {"status": verdict.status, "detail": [detail]}


def _judged(link: Link, steps: list[Any], place: int) -> Outcome:
    """The first outcome that is final. If a lemma says that something exists, only a proof is."""
    choices = list(_lemmas(link, steps, place))
    existential = any(lemma.theorem.statement.witnesses for lemmas in choices for lemma in lemmas)
    outcomes = []
    for lemmas in choices:
        outcomes.append(outcome := judge(link.scope, link.claim, lemmas, Budget()))
        if outcome.theorem is not None or (outcome.counterexample and not existential):
            return outcome
    if not outcomes:  # there was no time even to read the lemmas
        return judge(link.scope, link.claim, [], Budget())
    return outcomes[0]


def _lemmas(link: Link, steps: list[Any], place: int) -> Iterator[list[Lemma]]:
    """Each step's lemmas, since lines may have moved: first those of the step most like this one."""

    def distance(k: int) -> tuple[bool, int]:
        return steps[k][0].split() != link.step.split(), abs(k - place)

    ranked: list[Any] = [*(steps[k][2:] for k in sorted(range(len(steps)), key=distance)), []]
    for uses in (uses for k, uses in enumerate(ranked) if uses not in ranked[:k]):
        with suppress(StatementError):  # the reader has declared away something that they need
            yield _read(link.scope, revived(uses))


def _read(scope: Scope, uses: tuple[Any, ...]) -> list[Lemma]:
    return in_time(lambda: [read_lemma(scope, {}, use) for use in uses])
