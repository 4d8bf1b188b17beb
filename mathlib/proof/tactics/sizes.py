"""Prove a claim at a stated size by proving it for every size, where its sums keep their shape."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from ..errors import NotApplicable, Undecided
from ..kernel import Certificate, Lemma, Slack
from ..syntax.definitions import Definitions, Named
from ..syntax.operations import BINDERS, Op
from ..syntax.scope import Goal
from ..syntax.substitute import whole
from ..syntax.tree import ONE, Claim, Node, Size
from .proof_state import ProofState
from .workspace import ascending


def at_any_size(state: ProofState) -> Certificate:
    """The goal, as an instance of the same goal with a name for each size that is a number."""
    goal = state.goal
    names: dict[Size, Size] = {size: f"•{size}" for size in goal.sizes if isinstance(size, int)}
    parts = goal.scope.reach(goal.claim.gap, *(hypothesis.gap for hypothesis in goal.hypotheses))
    if not names or goal.functions or any(map(_needs_its_size, parts)):
        raise NotApplicable("the claim cannot be stated for other sizes")
    theorem = _for_every_size(state, _general(goal, names), names)
    values = Named((name, whole(variable.entry)) for name, variable in goal.variables.items())
    lemma = Lemma(theorem, values, Named((str(name), size) for size, name in names.items()))
    if goal.claim.relation in ("<=", ">=") and not goal.claim.gap.free:  # quicker than assuming the lemma
        return state.by_kernel(slack=Slack(ascending(goal.claim).gap, (lemma,)))
    return state.by_kernel(lemma)


def _for_every_size(state: ProofState, general: Goal, names: Mapping[Size, Size]) -> Certificate:
    """Prove the general goal. A number that equals a size, as in log(3), is first tried as that size."""

    def with_sizes(node: Node) -> Node:
        if node.op is Op.NUM and node.value in names:
            return Node(Op.SIZE, name=str(names[node.value]))
        if node.op in BINDERS:
            return node.having(with_sizes(node.args[0]), *node.args[1:])
        if node.op is Op.POW:
            return node.having(with_sizes(node.args[0]), node.args[1])
        return node if node.op in (Op.VAR, Op.DELTA) else node.having(*map(with_sizes, node.args))

    for claim in dict.fromkeys([general.claim.mapped(with_sizes), general.claim]):
        with suppress(Undecided):
            return state.prover(general.scope, replace(general, claim=claim), ())
    raise NotApplicable("the claim was not proved for every size")


def _needs_its_size(node: Node) -> bool:
    """Whether it is a written list, or names an entry that a shorter array would lack."""
    numbered = node.op in (Op.VAR, Op.DELTA) and any(
        arg.op is not Op.INDEX and arg != ONE for arg in node.args
    )
    return numbered or node.op is Op.PICK


def _general(goal: Goal, names: Mapping[Size, Size]) -> Goal:
    """The goal with a name in place of each size that is a number."""

    def resized(node: Node) -> Node:
        return replace(node, args=tuple(map(resized, node.args)), size=names.get(node.size, node.size))

    def restated(claim: Claim) -> Claim:
        return claim.mapped(resized)

    definitions = {
        name: replace(
            d, head=resized(d.head), body=resized(d.body), sizes=frozenset(names.get(s, s) for s in d.sizes)
        )
        for name, d in goal.definitions.items()
    }
    return Goal(
        restated(goal.claim),
        Named((name, replace(v, entry=resized(v.entry))) for name, v in goal.variables.items()),
        tuple(map(restated, goal.hypotheses)),
        Definitions(definitions),
        tuple(names.get(size, size) for size in goal.sizes),
    )
