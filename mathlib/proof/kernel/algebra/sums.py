"""The normal form of a sum over ranges of unknown length."""

from functools import cache
from itertools import combinations, permutations, product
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


def _unused(indices: list[Node], taken: frozenset[Node]) -> list[Node]:
    """For each index, the first name of its range that is not taken."""
    found: list[Node] = []
    for index in indices:
        found.append(fresh(Node(Op.INDEX, name=f"#{index.size}", size=index.size), {*taken, *found}))
    return found


class Sums:
    """Each sum atom holds one product whose factors are all tied together by its bound indices."""

    def __init__(self, algebra: "Algebra") -> None:
        self.algebra = algebra
        self._reduced = cache(self._reduce)

    def opened(self, atom: Atom, renaming: Renaming, avoid: Bound = frozenset()) -> tuple[Expr, Bound]:
        """The body of a sum with its free indices renamed, and bound indices that capture none of them."""
        inner = _unused(
            list(atom.indices),
            avoid.union(
                *(renaming.get(index, index).free for index in atom.free),
                *(i.free for pair in renaming.items() if pair[0].op is Op.PLACE for i in pair),
            ),
        )
        body = self.algebra.rename(atom.args[0], {**renaming, **dict(zip(atom.indices, inner, strict=True))})
        return body, frozenset(inner)

    def named(self, body: Expr, bound: Bound) -> Expr:
        """The sum as one atom, under whichever naming of its indices is first in the alphabet."""
        ranges = sorted({str(index.size) for index in bound})
        groups = [[index for index in by_name(bound) if index.size == size] for size in ranges]
        names = _unused([index for group in groups for index in group], self.algebra.free(body) - bound)
        orders = (
            tuple(index for group in order for index in group)
            for order in product(*map(permutations, groups))
        )
        renamings = [dict(zip(order, names, strict=True)) for order in orders]
        # Under new names a step may turn round, so the rest of the body picks them and the sum restarts.
        switches = (
            monomial(
                {
                    s: e
                    for s, e in powers(body).items()
                    if self.algebra.atoms[s].kind in (Kind.STEP, Kind.ZERO)
                }
            )
            if not body.is_Add
            else 1
        )
        if switches != 1:
            texts = [
                text(self.algebra.rename(body / switches, renaming).as_coeff_Mul()[1])
                for renaming in renamings
            ]
            renamings = [
                renaming for renaming, own in zip(renamings, texts, strict=True) if own == min(texts)
            ]
        spellings = [self.algebra.rename(body, renaming).as_coeff_Mul() for renaming in renamings]
        if switches != 1 and all(rest.is_Add for _, rest in spellings):
            return self.total(spellings[0][0] * spellings[0][1], frozenset(names))
        spellings.sort(key=lambda spelling: (switches != 1 and spelling[1].is_Add, text(spelling[1])))
        number, best = spellings[0]
        if (-number, best) in spellings:  # swapping two indices changes the sign, so the sum is zero
            return sp.S.Zero
        return number * self.algebra.symbol(Atom(Kind.SUM, args=(best,), indices=tuple(names)))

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
        algebra, inside = self.algebra, self._involving(term, bound)
        for symbol in inside:
            atom = algebra.atoms[symbol]
            for gone, kept in permutations(atom.indices) if atom.kind is Kind.DELTA else ():
                if gone in bound - kept.free:  # only one value of the bound index survives
                    return self.total(algebra.rename(term / symbol, {gone: kept}), bound - {gone})
        for symbol, exponent in inside.items():
            atom = algebra.atoms[symbol]
            if atom.kind is Kind.SUM and exponent >= 1 and exponent.is_Integer:  # merge a nested sum
                body, inner = self.opened(atom, {}, algebra.free(term) | bound)
                return self.total(algebra.multiply(term / symbol, body), bound | inner)
        parts = [self._connected(monomial(self._involving(term, c)), c) for c in self._ties(term, bound)]
        return algebra.multiply(term / monomial(inside), *parts)

    def _ties(self, term: Expr, bound: Bound) -> list[Bound]:
        """The bound indices, in groups that share no factor."""
        groups = [frozenset({index}) for index in by_name(bound)]
        for symbol in powers(term):
            if tied := [group for group in groups if group & self.algebra.atoms[symbol].free]:
                groups = [group for group in groups if group not in tied] + [frozenset().union(*tied)]
        return groups

    def _connected(self, term: Expr, bound: Bound) -> Expr:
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
                if len(self._ties(inner, first)) > 1:
                    continue
                rest, plain = term / inner, self.named(inner, first)
                result = algebra.multiply(rest, self._rewritten(plain))
                cancels = plain.free_symbols & {s for s, e in powers(rest).items() if e < 0}
                if cancels or self._partial_fractions(result, bound - first) != rest * plain:
                    return self.total(result, bound - first)
        return self._rewritten(self.named(term, bound))

    def _rewritten(self, named: Expr) -> Expr:
        """A multiple of a sum, with the value that a hypothesis gives it."""
        number, symbol = named.as_coeff_Mul()
        return number * self.algebra.equations.rewritten(symbol) if symbol.is_Symbol else named

    def _partial_fractions(self, body: Expr, bound: Bound) -> Expr:
        """Give each rational function one spelling as a sum of terms, so that t/(1 + t) is 1 - 1/(1 + t)."""
        atoms, result = self.algebra.atoms, []
        for term in terms(body):
            own = powers(term)
            groups = tuple(
                s
                for s, e in self._involving(term, bound).items()
                if atoms[s].kind is Kind.GROUP and e <= -1 and self._is_polynomial(atoms[s].args[0])
            )
            involved = {*groups, *(s for group in groups for s in atoms[group].args[0].free_symbols)}
            whole = monomial({s: sp.Integer(int(e)) for s, e in own.items() if s in involved})
            reduced = self._reduced(whole, groups) if groups else whole
            result.append(term if reduced == whole else self.algebra.multiply(term / whole, reduced))
        return sp.Add(*result)

    def _is_polynomial(self, expr: Expr) -> bool:
        """Whether every exponent is whole and positive, with no group."""
        pairs = [pair for term in terms(expr) for pair in powers(term).items()]
        return all(e.is_Integer and e > 0 and self.algebra.atoms[s].kind is not Kind.GROUP for s, e in pairs)

    def _reduce(self, term: Expr, groups: tuple[Symbol, ...]) -> Expr:
        """The remainder modulo the equations "denominator times its reciprocal is 1"."""
        atoms, own = self.algebra.atoms, powers(term)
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
