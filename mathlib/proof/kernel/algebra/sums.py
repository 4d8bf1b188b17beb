"""The normal form of a sum over ranges of unknown length."""

from functools import cache
from itertools import chain, combinations, permutations, product
from typing import TYPE_CHECKING

import sympy as sp
from sympy import Expr, Symbol
from sympy.polys.groebnertools import groebner
from sympy.polys.rings import ring

from ...syntax.operations import Op
from ...syntax.substitute import fresh
from ...syntax.tree import Node, by_name
from .progressions import closed_form
from .terms import Atom, Bound, Factors, Kind, Renaming, monomial, powers, symbols, terms, text

if TYPE_CHECKING:
    from .algebra import Algebra


def _standard_indices(indices: list[Node], taken: frozenset[Node]) -> list[Node]:
    """For each index, the first name of its range that is not taken."""
    found: list[Node] = []
    for index in indices:
        found.append(fresh(Node(Op.INDEX, name=f"#{index.size}", size=index.size), {*taken, *found}))
    return found


class Sums:
    """Brings sums to normal form. A sum that cannot be simplified or split becomes an atom.

    The body of such an atom is one product, whose factors are all linked through the bound indices.
    """

    def __init__(self, algebra: "Algebra") -> None:
        self.algebra = algebra
        self._reduced = cache(self._reduce)

    def renamed_body(self, atom: Atom, renaming: Renaming, avoid: Bound = frozenset()) -> tuple[Expr, Bound]:
        """The body of a sum with its free indices renamed, and bound indices that capture none of them."""
        taken = set(avoid)
        for index in atom.free:
            taken |= renaming.get(index, index).free
        for old, new in renaming.items():
            if old.op is Op.PLACE:
                taken |= old.free | new.free
        inner = _standard_indices(list(atom.indices), frozenset(taken))
        body = self.algebra.rename(atom.args[0], {**renaming, **dict(zip(atom.indices, inner, strict=True))})
        return body, frozenset(inner)

    def as_atom(self, body: Expr, bound: Bound) -> Expr:
        """The sum as a multiple of one atom, with standard names for its bound indices.

        Of the ways to assign those names, the one whose text is first in the alphabet is taken. So sums that
        differ only in the names of their indices become the same atom.
        """
        algebra = self.algebra
        names, renamings = self._namings(body, bound)
        # Under new names a step may turn round, so the rest of the body picks them and the sum restarts.
        steps = self._step_factors(body)
        has_steps = steps != 1
        if has_steps:
            texts = [text(algebra.rename(body / steps, renaming).as_coeff_Mul()[1]) for renaming in renamings]
            first = min(texts)
            renamings = [renaming for renaming, own in zip(renamings, texts, strict=True) if own == first]
        spellings = [algebra.rename(body, renaming).as_coeff_Mul() for renaming in renamings]
        if has_steps and all(rest.is_Add for _, rest in spellings):
            number, rest = spellings[0]
            return self.total(number * rest, frozenset(names))
        spellings.sort(key=lambda spelling: (has_steps and spelling[1].is_Add, text(spelling[1])))
        number, best = spellings[0]
        if (-number, best) in spellings:  # swapping two indices changes the sign, so the sum is zero
            return sp.S.Zero
        return number * algebra.symbol(Atom(Kind.SUM, args=(best,), indices=tuple(names)))

    def _namings(self, body: Expr, bound: Bound) -> tuple[list[Node], list[Renaming]]:
        """Standard names for the bound indices, and every way to assign them that keeps each range."""
        ranges = sorted({str(index.size) for index in bound})
        groups = [[index for index in by_name(bound) if index.size == size] for size in ranges]
        names = _standard_indices(list(chain(*groups)), self.algebra.free(body) - bound)
        orders = product(*map(permutations, groups))
        return names, [dict(zip(chain(*order), names, strict=True)) for order in orders]

    def _step_factors(self, body: Expr) -> Expr:
        """The product of a term's steps and tests for zero. It is 1 if the body has several terms."""
        if body.is_Add:
            return sp.S.One
        atoms = self.algebra.atoms
        return monomial({s: e for s, e in powers(body).items() if atoms[s].kind in (Kind.STEP, Kind.ZERO)})

    def total(self, body: Expr, bound: Bound) -> Expr:
        """The sum of a body over these indices. Sums are finite, so they are linear and may be swapped."""
        if not bound:
            return body
        return sp.Add(*(self._of_term(term, bound) for term in terms(self._partial_fractions(body, bound))))

    def _involving(self, term: Expr, indices: Bound) -> Factors:
        """The factors of a term that hold one of these indices."""
        return {s: e for s, e in powers(term).items() if self.algebra.atoms[s].free & indices}

    def _of_term(self, term: Expr, bound: Bound) -> Expr:
        """The sum of one term: constants come out, a delta picks one term, and independent sums multiply."""
        algebra = self.algebra
        inside = self._involving(term, bound)
        for symbol in inside:
            atom = algebra.atoms[symbol]
            if atom.kind is not Kind.DELTA:
                continue
            for gone, kept in permutations(atom.indices):
                if gone in bound - kept.free:  # only one value of the bound index survives
                    return self.total(algebra.rename(term / symbol, {gone: kept}), bound - {gone})
        for symbol, exponent in inside.items():
            atom = algebra.atoms[symbol]
            if atom.kind is Kind.SUM and exponent >= 1 and exponent.is_Integer:  # merge a nested sum
                body, inner = self.renamed_body(atom, {}, algebra.free(term) | bound)
                return self.total(algebra.multiply(term / symbol, body), bound | inner)
        parts = [
            self._of_connected(monomial(self._involving(term, c)), c)
            for c in self._connected_groups(term, bound)
        ]
        return algebra.multiply(term / monomial(inside), *parts)

    def _connected_groups(self, term: Expr, bound: Bound) -> list[Bound]:
        """The bound indices, in groups that share no factor."""
        groups = [frozenset({index}) for index in by_name(bound)]
        for symbol in powers(term):
            if tied := [group for group in groups if group & self.algebra.atoms[symbol].free]:
                groups = [group for group in groups if group not in tied] + [frozenset().union(*tied)]
        return groups

    def _of_connected(self, term: Expr, bound: Bound) -> Expr:
        """A sum that does not factorise: a closed form, an inner sum that has a value, or an atom."""
        algebra = self.algebra
        if len(bound) == 1 and (total := closed_form(algebra, term, *bound)) is not None:
            return total
        if (total := algebra.independence.factorised(term, bound)) is not None:
            return total
        # Some of the indices may be worth summing first: to meet a hypothesis, or to cancel a denominator.
        targets = [algebra.atoms[pattern] for pattern in algebra.equations.values]
        below = [atom for s, e in powers(term).items() if e < 0 for atom in algebra.inside(s)]
        counts = {len(atom.indices) for atom in targets + below if atom.kind is Kind.SUM}
        for count in sorted(counts & set(range(len(bound)))):
            for first in map(frozenset, combinations(by_name(bound), count)):
                inner = monomial(self._involving(term, first))
                if len(self._connected_groups(inner, first)) > 1:
                    continue
                rest = term / inner
                plain = self.as_atom(inner, first)
                result = algebra.multiply(rest, self._rewritten(plain))
                cancels = plain.free_symbols & {s for s, e in powers(rest).items() if e < 0}
                if cancels or self._partial_fractions(result, bound - first) != rest * plain:
                    return self.total(result, bound - first)
        return self._rewritten(self.as_atom(term, bound))

    def _rewritten(self, named: Expr) -> Expr:
        """A multiple of a sum, with the value that a hypothesis gives it."""
        number, symbol = named.as_coeff_Mul()
        return number * self.algebra.equations.rewritten(symbol) if symbol.is_Symbol else named

    def _partial_fractions(self, body: Expr, bound: Bound) -> Expr:
        """Give each rational function one spelling as a sum of terms, so that t/(1 + t) is 1 - 1/(1 + t)."""
        atoms = self.algebra.atoms
        result = []
        for term in terms(body):
            own = powers(term)
            groups = tuple(
                s
                for s, e in self._involving(term, bound).items()
                if atoms[s].kind is Kind.GROUP and e <= -1 and self._is_polynomial(atoms[s].args[0])
            )
            involved = {*groups, *(s for group in groups for s in atoms[group].args[0].free_symbols)}
            integral_part = monomial({s: sp.Integer(int(e)) for s, e in own.items() if s in involved})
            reduced = self._reduced(integral_part, groups) if groups else integral_part
            result.append(
                term if reduced == integral_part else self.algebra.multiply(term / integral_part, reduced)
            )
        return sp.Add(*result)

    def _is_polynomial(self, expr: Expr) -> bool:
        """Whether every exponent is whole and positive, with no group."""
        pairs = [pair for term in terms(expr) for pair in powers(term).items()]
        return all(e.is_Integer and e > 0 and self.algebra.atoms[s].kind is not Kind.GROUP for s, e in pairs)

    def _reduce(self, term: Expr, groups: tuple[Symbol, ...]) -> Expr:
        """Reduce a term modulo the equations "denominator × its reciprocal = 1", with a Gröbner basis."""
        atoms = self.algebra.atoms
        own = powers(term)
        plain = list(symbols(sp.Mul(*(atoms[group].args[0] for group in groups))))
        plain.sort(key=lambda symbol: -len(atoms[symbol].free))
        inverted = [symbol for symbol in plain if own.get(symbol, 0) < 0] + list(groups)
        reciprocals = {symbol: sp.Dummy() for symbol in inverted}
        field = ring([*reciprocals.values(), *plain], sp.QQ)[0]
        equations = [
            field(reciprocal * (atoms[symbol].args[0] if symbol in groups else symbol) - 1)
            for symbol, reciprocal in reciprocals.items()
        ]
        start = field(monomial({reciprocals[s] if e < 0 else s: abs(e) for s, e in own.items()}))
        remainder = start.rem(groebner(equations, field)).as_expr()
        return remainder.xreplace({reciprocal: 1 / symbol for symbol, reciprocal in reciprocals.items()})
