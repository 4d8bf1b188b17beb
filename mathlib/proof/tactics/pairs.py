"""Cauchy–Schwarz for a sum that a gap adds: Σ u Σ v is (Σ √(u v))² plus a double sum of squares."""

from collections.abc import Iterator

import sympy as sp
from sympy import Expr

from ..kernel.algebra.sign_sets import NONNEGATIVE, POSITIVE
from ..kernel.algebra.terms import Kind, monomial, ordered, powers
from .bench import Bench, Indices, new_indices
from .squares import Gathered, laws

_MAX_TERMS = 4


def pairings(bench: Bench, gap: Expr) -> Iterator[Gathered]:
    """For Σ v take another factor of the same term, or weights that sum to 1."""
    free, terms = bench.algebra.free(gap), ordered(gap)
    for term in (term for term in terms if len(terms) <= _MAX_TERMS and bench.sign(term) <= NONNEGATIVE):
        sums = [s for s, e in powers(term).items() if e == 1 and bench.atoms[s].kind is Kind.SUM]
        for first in sums[:1]:
            u, bound = bench.opened(first, free)
            others = [body for body, own in (bench.opened(s, free) for s in sums[1:]) if own == bound]
            for v in [*others, *laws(bench, gap, bound)]:
                if bench.sign(u) <= NONNEGATIVE and bench.sign(v) <= NONNEGATIVE and not v.is_Add:
                    mass = bench.total(v, bound)
                    if v in others or bench.sign(mass) == POSITIVE:
                        body, both = _lagrange(bench, u, v, bound)
                        body = bench.algebra.multiply(body, term / first / mass)
                        yield Gathered(body, both, gap - bench.total(body, both))


def _lagrange(bench: Bench, u: Expr, v: Expr, bound: Indices) -> tuple[Expr, Indices]:
    """The term of that double sum, and its indices."""
    algebra = bench.algebra
    primed = new_indices((index.size for index in bound), [*algebra.free(u, v), *bound])
    root = monomial({symbol: e / 2 for symbol, e in powers(algebra.multiply(u, v)).items()})
    if any(not e.is_Integer and not bench.sign(s) <= NONNEGATIVE for s, e in powers(root).items()):
        return sp.S.Zero, bound

    def across(first: Expr, second: Expr) -> Expr:
        return algebra.multiply(first, algebra.rename(second, dict(zip(bound, primed, strict=True))))

    return algebra.multiply(across(u, v) + across(v, u), sp.S.Half) - across(root, root), bound + primed
