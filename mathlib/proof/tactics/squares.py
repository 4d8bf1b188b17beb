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
from .workspace import Indices, Workspace, new_indices

_MAX_INDICES = 3
_MAX_TERMS = 40


class Gathered(NamedTuple):
    """A gap, as the sum of `body` over `bound`, plus `rest`."""

    body: Expr
    bound: Indices
    rest: Expr
    by_rows: bool = False  # whether the body is worth treating as a gap in its own right


def gatherings(workspace: Workspace, gap: Expr) -> Iterator[Gathered]:
    """Ways to bring the gap under a sum over one index, or over several of one size."""
    free = workspace.algebra.free(gap)
    if len(terms := ordered(gap)) > _MAX_TERMS:
        return
    most: Counter[Size] = Counter()
    for term in terms:
        most |= Counter(index.size for index in workspace.as_one_sum(term, free)[1])
    plans = [(size, count) for size in most for count in range(1, min(most[size], _MAX_INDICES) + 1)]
    for size, count in sorted(plans, key=lambda plan: (most[plan[0]] - plan[1], plan[1])):
        by_rows = count == 1 and 1 in (most[size], len(most))
        bound = new_indices([size] * count, free)
        as_sums = {term: _as_sum_over(workspace, term, bound, free) for term in terms}
        outside = [term for term, (_, used) in as_sums.items() if not used]
        # The terms that have no such sum are first left out, and then brought in.
        choices = [outside, []] if outside else [[]]
        for left_out in choices:
            inside = [pair for term, pair in as_sums.items() if term not in left_out]
            lacks_an_index = any(used < count for _, used in inside)
            weights = distributions(workspace, gap, bound[:1]) if lacks_an_index else [sp.S.One]
            for distribution in weights:
                yield Gathered(
                    _averaged(workspace, inside, bound, distribution), bound, sp.Add(*left_out), by_rows
                )


def _as_sum_over(workspace: Workspace, term: Expr, bound: Indices, free: frozenset[Node]) -> tuple[Expr, int]:
    """Write a term as a sum over the first few of these indices. Return its body, and how many.

    Of the ways to do so, it takes the one that leaves the fewest indices in any inner sum.
    """
    size = bound[0].size
    body, own = workspace.as_one_sum(
        term, [*free, *bound], lambda atom: any(i.size == size for i in atom.indices)
    )
    fitting = [index for index in own if index.size == size]
    count = min(len(fitting), len(bound))
    bodies = [
        workspace.total(
            workspace.algebra.rename(body, dict(zip(chosen, bound, strict=False))), set(own) - set(chosen)
        )
        for chosen in combinations(fitting, count)
    ]
    return min(bodies, key=lambda body: max([0, *(len(a.indices) for a in _sums(workspace, body))])), count


def _sums(workspace: Workspace, expr: Expr) -> list[Atom]:
    """The outermost atoms that are sums."""
    return [workspace.atoms[symbol] for symbol in symbols(expr) if workspace.atoms[symbol].kind is Kind.SUM]


def distributions(workspace: Workspace, gap: Expr, bound: Indices) -> Iterator[Expr]:
    """Weights that sum to 1 over these indices: a denominator's, a hypothesis's, equal ones, or a mixture."""
    algebra = workspace.algebra
    free = workspace.algebra.free(gap)
    below = [s for term in ordered(gap) for s, e in powers(term).items() if e < 0]
    names = {atom.name for atom in algebra.inside(gap)}
    bodies = []
    for atom in (workspace.atoms[symbol] for symbol in dict.fromkeys([*below, *algebra.equations.values])):
        related = all(inner.name in names for arg in atom.args for inner in algebra.inside(arg))
        if atom.kind is Kind.SUM and [i.size for i in atom.indices] == [i.size for i in bound] and related:
            ways = [{}] if atom.free <= free else algebra.rename.instances(atom.free, free)
            inner = dict(zip(atom.indices, bound, strict=True))
            bodies += [algebra.rename(atom.args[0], way | inner) for way in ways][:2]
    for body in dict.fromkeys([*bodies, sp.S.One, sp.Add(*bodies)]):
        if (
            workspace.sign(body) <= NONNEGATIVE
            and workspace.sign(mass := workspace.total(body, bound)) == POSITIVE
        ):
            yield workspace.divide(body, mass)


def _averaged(
    workspace: Workspace, terms: list[tuple[Expr, int]], bound: Indices, distribution: Expr
) -> Expr:
    """Add the terms, and average the result over every order of the indices.

    A term that lacks some of the indices is first weighted by the distribution at each of those.
    """
    algebra = workspace.algebra
    weights = [algebra.rename(distribution, {bound[0]: index}) for index in bound]
    body = sp.Add(*(algebra.multiply(term, *weights[used:]) for term, used in terms))
    orders = (algebra.rename(body, dict(zip(bound, order, strict=True))) for order in permutations(bound))
    return algebra.multiply(sp.Add(*orders), sp.Rational(1, factorial(len(bound))))


def with_whole_squares(workspace: Workspace, body: Expr) -> Expr:
    """The body with |u|² for u² if it holds |u|, so that it can be factorised. The normal form prefers u²."""
    sizes = [
        s
        for s in symbols(body)
        if workspace.atoms[s].kind is Kind.ABS and workspace.atoms[s].args[0].is_Symbol
    ]
    return body.xreplace({workspace.atoms[size].args[0] ** 2: size**2 for size in sizes})
