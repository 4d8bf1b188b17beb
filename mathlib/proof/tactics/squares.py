"""Write a gap as one sum, in the hope that its terms are squares, or are never negative for another reason.

A product of sums is a multiple sum, and it keeps its value if its term is averaged over every order of its
indices. For Cauchy–Schwarz and for a variance, that average is the square in Lagrange's identity.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, permutations
from math import factorial
from typing import NamedTuple

import sympy as sp
from sympy import Expr

from ..kernel.algebra.sign_sets import NONNEGATIVE, POSITIVE
from ..kernel.algebra.terms import Atom, Kind, ordered, powers, symbols
from ..syntax.tree import Node, Size
from .bench import Bench, Indices, new_indices

_MAX_INDICES = 3
_MAX_TERMS = 40


class Gathered(NamedTuple):
    """A gap, as the sum of `body` over `bound`, plus `rest`."""

    body: Expr
    bound: Indices
    rest: Expr
    by_rows: bool = False  # whether the body is worth treating as a gap in its own right


def gatherings(bench: Bench, gap: Expr) -> Iterator[Gathered]:
    """Ways to bring the gap under a sum over one index, or over several of one size."""
    free = bench.algebra.free(gap)
    if len(terms := ordered(gap)) > _MAX_TERMS:
        return
    most: Counter[Size] = Counter()
    for term in terms:
        most |= Counter(index.size for index in bench.opened(term, free)[1])
    plans = [(size, count) for size in most for count in range(1, min(most[size], _MAX_INDICES) + 1)]
    for size, count in sorted(plans, key=lambda plan: (most[plan[0]] - plan[1], plan[1])):
        by_rows = count == 1 and 1 in (most[size], len(most))
        bound = new_indices([size] * count, free)
        pulled = {term: _pulled(bench, term, bound, free) for term in terms}
        outside = [term for term, (_, used) in pulled.items() if not used]
        for left_out in [outside, []] if outside else [[]]:
            inside = [pair for term, pair in pulled.items() if term not in left_out]
            short = any(used < count for _, used in inside)
            for law in laws(bench, gap, bound[:1]) if short else [sp.S.One]:
                yield Gathered(_averaged(bench, inside, bound, law), bound, sp.Add(*left_out), by_rows)


def _pulled(bench: Bench, term: Expr, bound: Indices, free: frozenset[Node]) -> tuple[Expr, int]:
    """A term as a sum over the first few of these indices, and how many. Its other sums are kept short."""
    size = bound[0].size
    body, own = bench.opened(term, [*free, *bound], lambda atom: any(i.size == size for i in atom.indices))
    fitting = [index for index in own if index.size == size]
    count = min(len(fitting), len(bound))
    bodies = [
        bench.total(
            bench.algebra.rename(body, dict(zip(chosen, bound, strict=False))), set(own) - set(chosen)
        )
        for chosen in combinations(fitting, count)
    ]
    return min(bodies, key=lambda body: max([0, *(len(a.indices) for a in _sums(bench, body))])), count


def _sums(bench: Bench, expr: Expr) -> list[Atom]:
    return [bench.atoms[symbol] for symbol in symbols(expr) if bench.atoms[symbol].kind is Kind.SUM]


def laws(bench: Bench, gap: Expr, bound: Indices) -> Iterator[Expr]:
    """Weights that sum to 1 over these indices: a denominator's, a hypothesis's, equal ones, or a mixture."""
    algebra, free = bench.algebra, bench.algebra.free(gap)
    below = [s for term in ordered(gap) for s, e in powers(term).items() if e < 0]
    names = {atom.name for atom in algebra.inside(gap)}
    bodies = []
    for atom in (bench.atoms[symbol] for symbol in dict.fromkeys([*below, *algebra.equations.values])):
        related = all(inner.name in names for arg in atom.args for inner in algebra.inside(arg))
        if atom.kind is Kind.SUM and [i.size for i in atom.indices] == [i.size for i in bound] and related:
            ways = [{}] if atom.free <= free else algebra.rename.instances(atom.free, free)
            inner = dict(zip(atom.indices, bound, strict=True))
            bodies += [algebra.rename(atom.args[0], way | inner) for way in ways][:2]
    for body in dict.fromkeys([*bodies, sp.S.One, sp.Add(*bodies)]):
        if bench.sign(body) <= NONNEGATIVE and bench.sign(mass := bench.total(body, bound)) == POSITIVE:
            yield bench.divide(body, mass)


def _averaged(bench: Bench, terms: list[tuple[Expr, int]], bound: Indices, law: Expr) -> Expr:
    """The terms together, each weighted by the law at the indices that it lacks, and made symmetric."""
    algebra = bench.algebra
    weights = [algebra.rename(law, {bound[0]: index}) for index in bound]
    body = sp.Add(*(algebra.multiply(term, *weights[used:]) for term, used in terms))
    orders = (algebra.rename(body, dict(zip(bound, order, strict=True))) for order in permutations(bound))
    return algebra.multiply(sp.Add(*orders), sp.Rational(1, factorial(len(bound))))


def with_whole_squares(bench: Bench, body: Expr) -> Expr:
    """The body with |u|² for u² if it holds |u|, so that it can be factorised. The normal form prefers u²."""
    sizes = [s for s in symbols(body) if bench.atoms[s].kind is Kind.ABS and bench.atoms[s].args[0].is_Symbol]
    return body.xreplace({bench.atoms[size].args[0] ** 2: size**2 for size in sizes})
