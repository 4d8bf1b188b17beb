"""Judge an answer or a line of working, and typeset any counterexample."""

from collections.abc import Sequence
from functools import partial

from ..errors import StatementError
from ..judging.clock import Budget, in_time
from ..judging.judge import Outcome, judge
from ..judging.lemmas import read_lemma
from ..judging.verdict import Ruling, ruling_on
from ..kernel import Lemma
from ..recipes import EarlierResult, Recipe, WrittenStep
from ..render.values import counterexample
from ..syntax.scope import Scope
from .replay import prove_again, question_of
from .setting import Link


def judge_answer(recipe: Recipe, text: str) -> Ruling:
    """Judge an answer to the question that a recipe asks."""
    question = question_of(recipe)
    return _typeset(question.check(text), question.scope, is_answer=True)


def judge_links(links: Sequence[Link], steps: Sequence[WrittenStep] = (), position: int = 0) -> Ruling:
    """Judge the relations on one line.

    If the line is part of a derivation that a reader has changed, `steps` are the original steps, whose
    lemmas it may draw on, and `position` is the place among them at which it now stands.
    """
    outcomes = [_try_lemmas(link, _lemma_choices(link, steps, position)) for link in links]
    return _typeset(ruling_on(outcomes), links[0].scope, is_answer=False)


def _typeset(ruling: Ruling, scope: Scope, *, is_answer: bool) -> Ruling:
    if ruling.counterexample is None:
        return ruling
    return ruling._replace(detail=counterexample(scope, ruling.counterexample, is_answer=is_answer))


def _try_lemmas(link: Link, choices: Sequence[list[Lemma]]) -> Outcome:
    """Try each set of lemmas in turn, and return the first proof or counterexample.

    With an existence lemma, one failing value refutes nothing, so only a proof counts.
    """
    has_existence_lemma = any(lemma.theorem.statement.witnesses for lemmas in choices for lemma in lemmas)
    outcomes = []
    for lemmas in choices:
        outcome = judge(link.scope, link.claim, lemmas, Budget())
        if outcome.theorem is not None or (outcome.counterexample and not has_existence_lemma):
            return outcome
        outcomes.append(outcome)
    return outcomes[0]


def _lemma_choices(link: Link, steps: Sequence[WrittenStep], position: int) -> list[list[Lemma]]:
    """The lemmas of each original step, starting with the step most like this link, and then none at all."""

    def distance(number: int) -> tuple[bool, int]:
        return steps[number].line.split() != link.step.split(), abs(number - position)

    ranked = [steps[number].lemmas for number in sorted(range(len(steps)), key=distance)]
    choices: list[list[Lemma]] = []
    for results in dict.fromkeys([*ranked, ()]):
        try:
            choices.append(_read_lemmas(link.scope, results))
        except StatementError:  # the reader has changed a declaration that these lemmas need
            continue
    return choices


def _read_lemmas(scope: Scope, results: Sequence[EarlierResult]) -> list[Lemma]:
    return [in_time(partial(read_lemma, scope, {}, prove_again(result))) for result in results]
