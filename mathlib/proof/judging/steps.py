"""Read a chain of steps, and have each one judged."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mathlib.locale import Message, with_semicolons

from .. import kernel
from ..errors import ProofError, StatementError
from ..kernel import Certificate, Lemma
from ..syntax.parser import parse_array, parse_step
from ..syntax.plain import plain
from ..syntax.scope import Scope
from ..syntax.tree import Claim, relation_of
from .clock import Budget
from .judge import Outcome, can_hold, judge
from .lemmas import read_lemma
from .theorems import Theorem


class Link(NamedTuple):
    """One step of a chain, as it was read."""

    claim: Claim
    reason: str
    lemmas: list[Lemma]


def read_links(scope: Scope, results: Mapping[str, Theorem], start: str, steps: Sequence[Any]) -> list[Link]:
    """Read each step. Together they must say something about the two ends of the chain."""
    if not steps:
        raise StatementError(Message("call.no-steps"))
    links, side = [], parse_array(scope, start)
    for step in steps:
        if (
            isinstance(step, str)
            or not isinstance(step, Sequence)
            or len(step) < 2
            or not isinstance(step[1], str)
        ):
            raise StatementError(Message("call.step-form"))
        claim, side = parse_step(scope, side, step[0])
        links.append(Link(claim, step[1], [read_lemma(scope, results, use) for use in step[2:]]))
    relation_of(link.claim.relation for link in links)
    return links


def proved(outcome: Outcome, name: Message) -> Certificate:
    """The outcome's theorem. If it has none, `ProofError` says why."""
    if outcome.theorem is None:
        key = "proof.false" if outcome.counterexample else "proof.undecided"
        raise ProofError(Message(key, name=name, claim=plain(outcome.goal.claim), why=outcome.why_not))
    return outcome.theorem


def prove_chain(scope: Scope, label: str, links: Sequence[Link], budget: Budget) -> Certificate:
    """Prove each link in turn, and join them, provided that their hypotheses can all hold at once."""
    theorems = []
    for number, (claim, reason, lemmas) in enumerate(links, start=1):
        name = Message("proof.step", number=number, label=repr(label), reason=reason)
        theorems.append(proved(judge(scope, claim, lemmas, budget), name))
    result = kernel.chain(label, theorems, [link.reason for link in links])
    (goal,) = result.statement.parts
    one_step_had_them_all = any(set(step.goal.hypotheses) == set(goal.hypotheses) for step in result.steps)
    if not one_step_had_them_all and not can_hold(goal, budget):
        hypotheses = with_semicolons(map(plain, goal.hypotheses))
        raise ProofError(Message("proof.no-common-point", label=repr(label), hypotheses=hypotheses))
    return result
