"""Sums over one index that have a closed form: of its powers, of a geometric term, and of a shifted one."""

from typing import TYPE_CHECKING

import sympy as sp
from sympy import Expr

from ...syntax.substitute import fresh
from ...syntax.tree import ONE, Node, by_name
from .terms import Kind, powers

if TYPE_CHECKING:
    from .algebra import Algebra

_MAX_POWER = 12  # the largest k for which Σ i**k is given its closed form


def closed_form(algebra: "Algebra", term: Expr, index: Node) -> Expr | None:
    """The sum of a term over an index, if it has a closed form. Every factor must contain the index.

    A factor step(end - i) or step(i - end) makes it a partial sum, up to that end or from it.
    """
    position = algebra.discrete.position(index)
    size = algebra.size(index.size)
    for symbol in powers(term):
        if algebra.atoms[symbol].kind is not Kind.STEP:
            continue
        inside = algebra.atoms[symbol].args[0]
        rest = term / symbol
        for end, is_lower_end in ((inside + position, False), (position - inside, True)):
            if index in algebra.free(end) or not algebra.is_whole(end):
                continue
            if not algebra.discrete.in_range(end, index.size):
                continue
            full_sum = _up_to(algebra, rest, index, size)
            up_to_end = _up_to(algebra, rest, index, end)
            if full_sum is not None and up_to_end is not None:
                at_end = algebra.rename(rest, {index: algebra.discrete.place(end, index.size)})
                return full_sum - up_to_end + at_end if is_lower_end else up_to_end
    total = _up_to(algebra, term, index, size)
    return _shifted(algebra, term, index) if total is None else total


def _up_to(algebra: "Algebra", term: Expr, index: Node, last: Expr) -> Expr | None:
    """Sum from 1 to `last`, by Faulhaber's formula or Σ r**i = r (r**last - 1) / (r - 1) for r ≠ 1."""
    position = algebra.discrete.position(index)
    degree = powers(term).get(position, 0)
    if term == position**degree and degree in range(_MAX_POWER + 1):
        total = (sp.bernoulli(degree + 1, last + 1) - sp.bernoulli(degree + 1, 1)) / (degree + 1)
        return algebra.rename(sp.expand(total), {}) if degree else last
    for symbol in powers(term):
        atom = algebra.atoms[symbol]
        if atom.kind not in (Kind.EXP, Kind.POWER):
            return None
        *base, exponent = atom.args
        if index in algebra.free(*base, sp.expand(exponent / position)):  # it is not of the form r**i
            return None
    last_place = algebra.discrete.place(last, index.size)
    ratio = algebra.rename(term, {index: ONE})
    final = algebra.rename(term, {index: last_place})
    if 0 in algebra.signs.of(ratio - 1):
        return None
    return algebra.multiply(ratio, final - 1, algebra.raised(ratio - 1, -1))


def _shifted(algebra: "Algebra", term: Expr, index: Node) -> Expr | None:
    """Sum a term whose subscript is i + 1 or i - 1, by shifting the index.

    A subscript is clamped to its range, so Σ f(i + 1) = Σ f(i) - f(1) + f(n), and Σ f(i - 1) is the reverse.
    """
    for place in by_name(algebra.subscripts(term) - algebra.free(term)):
        shift = algebra.places[place] - algebra.discrete.position(index)
        other = fresh(index, algebra.free(term))
        if place.size == index.size and shift in (1, -1):
            plain = algebra.rename(term, {place: other})
            if index not in algebra.free(plain):
                ends = (ONE, algebra.discrete.place(algebra.size(index.size), index.size))
                first, last = (algebra.rename(plain, {other: end}) for end in ends)
                return algebra.sums.total(plain, frozenset({other})) + shift * (last - first)
    return None
