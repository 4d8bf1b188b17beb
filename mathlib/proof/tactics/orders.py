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
from .bench import Bench, ascending
from .stock import instance, roots_keep_order
from .task import Task


def from_both_sides(task: Task) -> Certificate:
    """An equation about a maximum, as two inequalities."""
    claim = task.goal.claim
    if claim.relation != "==" or not any(
        part.op in (Op.MAX, Op.MIN) for part in task.goal.scope.reach(claim.gap)
    ):
        raise NotApplicable("two inequalities would be no easier")
    below, above = (Claim(claim.left, relation, claim.right) for relation in ("<=", ">="))
    return task.after(below, lambda rest: rest.after(above, Task.checked))


def by_largest_term(task: Task) -> Certificate:
    """An inequality about a maximum, from the same about each of its terms."""
    claim = ascending(task.goal.claim)
    for gap in at_each_term(Bench(task.goal).reasoner.unfold(claim.gap)):
        with suppress(Undecided):
            return task.after(Claim(ZERO, claim.relation, gap), Task.checked)
    raise NotApplicable("no maximum can be replaced by its terms")


def by_squaring(task: Task) -> Certificate:
    """An inequality with a square root, from that between the squares of its sides, if those are simpler."""
    claim, bench = ascending(task.goal.claim), Bench(task.goal)
    gap = bench.algebra.fraction(bench.normal(claim.gap))[0]
    added = sp.Add(*(term for term in ordered(gap) if term.as_coeff_Mul()[0] > 0))
    if not _roots(bench, gap):
        raise NotApplicable("there is no root")
    for low, high in [(bench.tree(added - gap), bench.tree(added)), (claim.left, claim.right)]:
        squared = Claim(power(low, TWO), claim.relation, power(high, TWO))
        with suppress(Undecided):
            simpler = _roots(bench, bench.normal(squared.gap)) < _roots(bench, gap)
            if simpler and bench.sign(bench.normal(high)) <= NONNEGATIVE:
                break
    else:
        raise NotApplicable("squaring would not help")
    lemma = instance(roots_keep_order(claim.relation), a=low, b=high)
    return task.after(squared, lambda rest: rest.checked(lemma))


def _roots(bench: Bench, expr: sp.Expr) -> int:
    """How many factors of the terms are square roots."""
    return sum(
        e.q == 2 and bench.atoms[s].kind is not Kind.EXP for t in ordered(expr) for s, e in powers(t).items()
    )
