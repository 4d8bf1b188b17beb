"""The state that every tactic is given, and the ways in which it can finish a proof."""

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


class ProofState(NamedTuple):
    """A goal, the lemmas that its author named, and a way to prove the goals that it is reduced to."""

    scope: Scope
    goal: Goal
    lemmas: tuple[Lemma, ...]
    prover: Prover

    def by_kernel(self, *found: Lemma, slack: Slack | None = None) -> Certificate:
        """Have the kernel prove the goal, with the lemmas or the slack that a tactic has found."""
        return kernel.prove(self.scope, self.goal, [*self.lemmas, *found], Adviser(), slack=slack)

    def by_way_of(self, claim: Claim, finish: Callable[["ProofState"], Certificate]) -> Certificate:
        """Prove a claim under the same hypotheses, and then `finish` the goal with that claim assumed."""
        first = self.prover(self.scope, replace(self.goal, claim=claim), self.lemmas)
        then = finish(self._replace(goal=assuming(self.goal, claim)))
        return kernel.by_way_of(self.scope, self.goal, first, then)
