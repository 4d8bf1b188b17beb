"""Sums over one index that have a closed form: of its powers, of a geometric term, and of a shifted one."""

from typing import TYPE_CHECKING

import sympy as sp
from sympy import Expr

from ...syntax.substitute import fresh
from ...syntax.tree import ONE, Node, by_name
from .terms import Kind, powers

if TYPE_CHECKING:
    from .algebra import Algebra

_MAX_POWER = 12


def closed_form(algebra: "Algebra", term: Expr, index: Node) -> Expr | None:
    """The sum of a product whose every factor holds the index. A step may cut it off within its range."""
    own, size = algebra.switching.position(index), algebra.size(index.size)
    for step in (symbol for symbol in powers(term) if algebra.atoms[symbol].kind is Kind.STEP):
        inside, rest = algebra.atoms[step].args[0], term / step
        for end, above in ((inside + own, False), (own - inside, True)):
            if (
                index not in algebra.free(end)
                and algebra.is_whole(end)
                and algebra.switching.in_range(end, index.size)
            ):
                every, first = (_up_to(algebra, rest, index, last) for last in (size, end))
                if every is not None and first is not None:
                    at_end = algebra.rename(rest, {index: algebra.switching.place(end, index.size)})
                    return every - first + at_end if above else first
    total = _up_to(algebra, term, index, size)
    return _shifted(algebra, term, index) if total is None else total


def _up_to(algebra: "Algebra", term: Expr, index: Node, last: Expr) -> Expr | None:
    """From 1 to `last`: Faulhaber's formula, or Σ r**i = r (r**last - 1) / (r - 1) if r is never 1."""
    own = algebra.switching.position(index)
    degree = powers(term).get(own, 0)
    if term == own**degree and degree in range(_MAX_POWER + 1):
        total = (sp.bernoulli(degree + 1, last + 1) - sp.bernoulli(degree + 1, 1)) / (degree + 1)
        return algebra.rename(sp.expand(total), {}) if degree else last
    for atom in map(algebra.atoms.__getitem__, powers(term)):
        if atom.kind not in (Kind.EXP, Kind.POWER) or index in algebra.free(
            *atom.args[:-1], sp.expand(atom.args[-1] / own)
        ):
            return None
    ratio, final = (
        algebra.rename(term, {index: at}) for at in (ONE, algebra.switching.place(last, index.size))
    )
    if 0 in algebra.signs.of(ratio - 1):
        return None
    return algebra.multiply(ratio, final - 1, algebra.raised(ratio - 1, -1))


def _shifted(algebra: "Algebra", term: Expr, index: Node) -> Expr | None:
    """A subscript stops at the ends, so Σ f(i + 1) = Σ f(i) - f(1) + f(n), and Σ f(i - 1) is the reverse."""
    for place in by_name(algebra.subscripts(term) - algebra.free(term)):
        shift, other = (
            algebra.places[place] - algebra.switching.position(index),
            fresh(index, algebra.free(term)),
        )
        if place.size == index.size and shift in (1, -1):
            plain = algebra.rename(term, {place: other})
            if index not in algebra.free(plain):
                ends = (ONE, algebra.switching.place(algebra.size(index.size), index.size))
                first, last = (algebra.rename(plain, {other: end}) for end in ends)
                return algebra.sums.total(plain, frozenset({other})) + shift * (last - first)
    return None
