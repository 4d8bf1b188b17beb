"""What every tactic is given."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from .. import kernel
from ..kernel import Certificate, Lemma, Slack
from ..syntax.scope import Goal, Scope
from ..syntax.tree import Claim
from .adviser import Adviser

Prover = Callable[[Scope, Goal, Sequence[Lemma]], Certificate]


def assuming(goal: Goal, claim: Claim) -> Goal:
    """The goal with one more hypothesis, placed where the kernel looks for it."""
    return replace(goal, hypotheses=(claim, *goal.hypotheses))


class Task(NamedTuple):
    """A goal, the lemmas that its author named, and a way to prove the goals that it is reduced to."""

    scope: Scope
    goal: Goal
    lemmas: tuple[Lemma, ...]
    prover: Prover

    def checked(self, *found: Lemma, slack: Slack | None = None) -> Certificate:
        """The goal, by the kernel's rules and what a tactic has found."""
        return kernel.prove(self.scope, self.goal, [*self.lemmas, *found], Adviser(), slack=slack)

    def aside(self, claim: Claim) -> Certificate:
        """Another claim under the same hypotheses."""
        return self.prover(self.scope, replace(self.goal, claim=claim), self.lemmas)

    def after(self, claim: Claim, finish: Callable[["Task"], Certificate]) -> Certificate:
        """The goal, by first proving a claim and then assuming it."""
        first = self.aside(claim)
        then = finish(self._replace(goal=assuming(self.goal, claim)))
        return kernel.by_way_of(self.scope, self.goal, first, then)
