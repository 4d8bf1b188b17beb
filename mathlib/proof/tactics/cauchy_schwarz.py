"""Cauchy–Schwarz for a sum that a gap adds: Σ u Σ v is (Σ √(u v))² plus a double sum of squares."""

from collections.abc import Iterator

import sympy as sp
from sympy import Expr

from ..kernel.algebra.sign_sets import NONNEGATIVE, POSITIVE
from ..kernel.algebra.terms import Kind, monomial, ordered, powers
from .squares import Gathered, distributions
from .workspace import Indices, Workspace, new_indices

_MAX_TERMS = 4


def pairings(workspace: Workspace, gap: Expr) -> Iterator[Gathered]:
    """Yield ways to apply it to a term with a factor Σ u. Σ v is another factor, or weights that sum to 1."""
    free = workspace.algebra.free(gap)
    terms = ordered(gap)
    if len(terms) > _MAX_TERMS:
        return
    for term in terms:
        sums = [s for s, e in powers(term).items() if e == 1 and workspace.atoms[s].kind is Kind.SUM]
        if not workspace.sign(term) <= NONNEGATIVE or not sums:
            continue
        first, *rest = sums
        u, bound = workspace.as_one_sum(first, free)
        others = [body for body, own in (workspace.as_one_sum(s, free) for s in rest) if own == bound]
        for v in [*others, *distributions(workspace, gap, bound)]:
            if workspace.sign(u) <= NONNEGATIVE and workspace.sign(v) <= NONNEGATIVE and not v.is_Add:
                mass = workspace.total(v, bound)
                if v in others or workspace.sign(mass) == POSITIVE:
                    body, both = _lagrange(workspace, u, v, bound)
                    body = workspace.algebra.multiply(body, term / first / mass)
                    yield Gathered(body, both, gap - workspace.total(body, both))


def _lagrange(workspace: Workspace, u: Expr, v: Expr, bound: Indices) -> tuple[Expr, Indices]:
    """The term of the double sum in Lagrange's identity, and its indices."""
    algebra = workspace.algebra
    primed = new_indices((index.size for index in bound), [*algebra.free(u, v), *bound])
    root = monomial({symbol: e / 2 for symbol, e in powers(algebra.multiply(u, v)).items()})
    if any(not e.is_Integer and not workspace.sign(s) <= NONNEGATIVE for s, e in powers(root).items()):
        return sp.S.Zero, bound

    def across(first: Expr, second: Expr) -> Expr:
        return algebra.multiply(first, algebra.rename(second, dict(zip(bound, primed, strict=True))))

    return algebra.multiply(across(u, v) + across(v, u), sp.S.Half) - across(root, root), bound + primed
