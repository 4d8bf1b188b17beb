"""Read a chain of steps, and have each one judged."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from . import kernel
from .clock import Budget
from .errors import ProofError, StatementError
from .judge import Outcome, can_hold, judge
from .kernel import Certificate, Lemma
from .lemmas import read_lemma
from .syntax.parser import parse_array, parse_step
from .syntax.plain import plain
from .syntax.scope import Scope
from .syntax.tree import Claim, relation_of
from .theorems import Theorem


class Link(NamedTuple):
    """One step of a chain, as it was read."""

    claim: Claim
    reason: str
    lemmas: list[Lemma]


def read_links(scope: Scope, results: Mapping[str, Theorem], start: str, steps: Sequence[Any]) -> list[Link]:
    """The links, provided that together they say something about the two ends."""
    if not steps:
        raise StatementError(
            'a derivation needs a step: derive("label", "start", ("== next line", "reason"))'
        )
    links, side = [], parse_array(scope, start)
    for step in steps:
        if (
            isinstance(step, str)
            or not isinstance(step, Sequence)
            or len(step) < 2
            or not isinstance(step[1], str)
        ):
            raise StatementError('write each step as a pair of strings: ("== next line", "reason")')
        claim, side = parse_step(scope, side, step[0])
        links.append(Link(claim, step[1], [read_lemma(scope, results, use) for use in step[2:]]))
    relation_of(link.claim.relation for link in links)
    return links


def proved(outcome: Outcome, name: str) -> Certificate:
    """The outcome's theorem. If it has none, `ProofError` says why."""
    if outcome.theorem is None:
        state = "false" if outcome.counterexample else "undecided"
        raise ProofError(f"{name} is {state}:\n    {plain(outcome.goal.claim)}\n{outcome.why_not}")
    return outcome.theorem


def prove_chain(scope: Scope, label: str, links: Sequence[Link], budget: Budget) -> Certificate:
    """Prove each link in turn, and join them, provided that their hypotheses can all hold at once."""
    theorems = [
        proved(judge(scope, claim, lemmas, budget), f"step {number} of {label!r} ({reason})")
        for number, (claim, reason, lemmas) in enumerate(links, start=1)
    ]
    result = kernel.chain(label, theorems, [link.reason for link in links])
    (whole,) = result.statement.parts
    if all(set(step.goal.hypotheses) != set(whole.hypotheses) for step in result.steps) and not can_hold(
        whole, budget
    ):
        given = "; ".join(map(plain, whole.hypotheses))
        raise ProofError(
            f"{label!r} is undecided: no point was found at which all its hypotheses hold: {given}"
        )
    return result
