"""Reduce a claim to inequalities that the other tactics can prove."""

from contextlib import suppress

import sympy as sp

from ..errors import NotApplicable, Undecided
from ..kernel import Certificate
from ..kernel.algebra.sign_sets import NONNEGATIVE
from ..kernel.algebra.terms import Kind, ordered, powers
from ..kernel.inequalities import at_each_term
from ..syntax.operations import Op
from ..syntax.tree import TWO, ZERO, Claim, power
from .basic_theorems import instance, roots_keep_order
from .proof_state import ProofState
from .workspace import Workspace, ascending


def from_both_sides(state: ProofState) -> Certificate:
    """Prove an equation about a maximum or a minimum as two inequalities."""
    claim = state.goal.claim
    has_extreme = any(part.op in (Op.MAX, Op.MIN) for part in state.goal.scope.reach(claim.gap))
    if claim.relation != "==" or not has_extreme:
        raise NotApplicable("two inequalities would be no easier")
    below, above = (Claim(claim.left, relation, claim.right) for relation in ("<=", ">="))
    return state.by_way_of(below, lambda rest: rest.by_way_of(above, ProofState.by_kernel))


def by_largest_term(state: ProofState) -> Certificate:
    """Prove an inequality about a maximum from the same inequality about each of its terms."""
    claim = ascending(state.goal.claim)
    for gap in at_each_term(Workspace(state.goal).reasoner.unfold(claim.gap)):
        with suppress(Undecided):
            return state.by_way_of(Claim(ZERO, claim.relation, gap), ProofState.by_kernel)
    raise NotApplicable("no maximum can be replaced by its terms")


def by_squaring(state: ProofState) -> Certificate:
    """Prove an inequality with a square root by squaring both sides, if that leaves fewer roots."""
    claim = ascending(state.goal.claim)
    workspace = Workspace(state.goal)
    gap = workspace.algebra.fraction(workspace.normal(claim.gap))[0]
    added = sp.Add(*(term for term in ordered(gap) if term.as_coeff_Mul()[0] > 0))
    if not _count_roots(workspace, gap):
        raise NotApplicable("there is no root")
    for low, high in [(workspace.tree(added - gap), workspace.tree(added)), (claim.left, claim.right)]:
        squared = Claim(power(low, TWO), claim.relation, power(high, TWO))
        with suppress(Undecided):
            simpler = _count_roots(workspace, workspace.normal(squared.gap)) < _count_roots(workspace, gap)
            if simpler and workspace.sign(workspace.normal(high)) <= NONNEGATIVE:
                break
    else:
        raise NotApplicable("squaring would not help")
    lemma = instance(roots_keep_order(claim.relation), a=low, b=high)
    return state.by_way_of(squared, lambda rest: rest.by_kernel(lemma))


def _count_roots(workspace: Workspace, expr: sp.Expr) -> int:
    """How many factors of the terms are square roots."""
    return sum(
        e.q == 2 and workspace.atoms[s].kind is not Kind.EXP
        for t in ordered(expr)
        for s, e in powers(t).items()
    )
