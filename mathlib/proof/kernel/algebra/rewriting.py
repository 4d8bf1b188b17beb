"""Equations among the hypotheses, used as rewriting rules."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import sympy as sp
from sympy import Expr, Symbol

from ...syntax.tree import by_name
from .sign_sets import POSITIVE, ZERO_SIGN
from .terms import Atom, Kind, Renaming, powers, symbols, terms

if TYPE_CHECKING:
    from .algebra import Algebra


class Equations:
    """Equals may replace equals. An atom is solved for if its slope is never 0 and it has every index."""

    def __init__(self, algebra: "Algebra") -> None:
        self.algebra = algebra
        self.values: dict[Symbol, Expr] = {}  # each atom equals its value, for all values of its indices
        self._aside: set[Symbol] = set()
        self._symmetric: dict[str, list[int]] = {}  # the two places at which an array's indices may swap

    def rewritten(self, symbol: Symbol) -> Expr:
        """The atom, or what a hypothesis says that it equals."""
        algebra, atom = self.algebra, self.algebra.atoms[symbol]
        if atom.kind is Kind.VAR and atom.name in self._symmetric:
            indices, (a, b) = list(atom.indices), self._symmetric[atom.name]
            indices[a], indices[b] = sorted([indices[a], indices[b]], key=lambda i: (i.name, i.value))
            symbol = algebra.symbol(atom._replace(indices=tuple(indices)))
        for pattern, value in self.values.items():
            other = algebra.atoms[pattern]
            if (other.kind, other.name, len(other.indices)) != (atom.kind, atom.name, len(atom.indices)):
                continue
            if pattern not in self._aside and (renaming := self._match(pattern, symbol)) is not None:
                with self._without(pattern):
                    return algebra.rename(value, renaming)
        return symbol

    def _match(self, pattern: Symbol, symbol: Symbol) -> Renaming | None:
        """The values of a pattern's indices that make it this atom, if there are any."""
        general, free = self.algebra.atoms[pattern], self.algebra.subscripts(symbol)
        with self._without(pattern):
            renamings = self.algebra.rename.instances(general.free, free)
            return next((r for r in renamings if self._spelt_with(general, r) == symbol), None)

    @contextmanager
    def _without(self, pattern: Symbol) -> Iterator[None]:
        """Set a rule aside while it is being matched or applied, so that it cannot lead back to itself."""
        self._aside.add(pattern)
        try:
            yield
        finally:
            self._aside.discard(pattern)

    def _spelt_with(self, atom: Atom, renaming: Renaming) -> Expr:
        """The atom with its indices renamed, and not rewritten."""
        algebra = self.algebra
        if atom.kind is Kind.SUM:
            return algebra.sums.named(*algebra.sums.opened(atom, renaming))
        args = tuple(algebra.rename(arg, renaming) for arg in atom.args)
        indices = tuple(algebra.rename.subscript(index, renaming) for index in atom.indices)
        return algebra.symbol(atom._replace(args=args, indices=indices) if renaming else atom)

    def assume_zero(self, expr: Expr) -> None:
        """Turn the equation into a rule if that can be done, and otherwise keep it as a fact."""
        algebra = self.algebra
        for atom in (algebra.atoms[symbol] for symbol in symbols(expr)):
            if atom.kind is Kind.DELTA and _is_general(atom):  # it holds on the diagonal too
                self.assume_zero(algebra.rename(expr, {atom.indices[1]: atom.indices[0]}))
                break
        if self._solve(expr) or self._as_indicator(expr) or self._as_symmetry(expr):
            return
        algebra.signs.assume(expr, ZERO_SIGN)
        if len(terms(expr)) == 2:  # two equal products have equal logarithms, and equal powers
            low, high = sorted(terms(expr), key=lambda term: term.as_coeff_Mul()[0])
            if algebra.signs.of(-low) == algebra.signs.of(high) == POSITIVE:
                self._solve(algebra.functions.log(high) - algebra.functions.log(-low))
            elif (degree := math.lcm(*(e.q for t in (low, high) for e in powers(t).values()))) > 1:
                self._solve(algebra.raised(high, degree) - algebra.raised(-low, degree))

    def _solve(self, expr: Expr) -> bool:
        """Solve for one atom: a sum for preference, or else the variable that was declared last.

        In an equation that is not whole, a whole variable comes last, so that it keeps its sort.
        """
        algebra = self.algebra
        latest = {name: place for place, name in enumerate(algebra.domains)}

        def preference(symbol: Symbol) -> tuple[bool, bool, int, int]:
            atom = algebra.atoms[symbol]
            keeps_its_sort = not algebra.is_whole(symbol) or algebra.is_whole(expr)
            return atom.kind is Kind.SUM, keeps_its_sort, latest.get(atom.name, -1), len(symbol.name)

        for symbol in sorted(symbols(expr), key=preference)[::-1]:
            atom = algebra.atoms[symbol]
            having = [term for term in terms(expr) if symbol in term.free_symbols]
            if atom.kind not in (Kind.SUM, Kind.VAR, Kind.LOG) or any(powers(t)[symbol] != 1 for t in having):
                continue
            slope, rest = sp.Add(*(term / symbol for term in having)), expr - sp.Add(*having)
            others = [*algebra.inside(slope), *algebra.inside(rest)]
            circular = atom in others or any(
                atom.kind is o.kind is Kind.VAR and o.name == atom.name and (o.free or atom.free)
                for o in others
            )
            if not circular and algebra.free(expr) <= atom.free and 0 not in algebra.signs.of(slope):
                known = algebra.signs.of(symbol)
                self.values[symbol] = algebra.multiply(-rest, algebra.raised(slope, -1))
                stale = self._withdraw(atom)
                algebra.rename.forget()
                algebra.signs.assume(symbol, known)
                for equation in stale:
                    self.assume_zero(algebra.rename(equation, {}))
                algebra.signs.refresh()
                return True
        return False

    def _withdraw(self, solved: Atom) -> list[Expr]:
        """Take back, as equations, the rules for sums that mention a variable which now has a value."""
        algebra, equations = self.algebra, []
        for pattern, value in list(self.values.items()) if solved.kind is Kind.VAR else ():
            names = {atom.name for atom in algebra.inside(pattern - value) if atom.kind is Kind.VAR}
            if (
                algebra.atoms[pattern].kind is Kind.SUM
                and solved.name in names
                and len(solved.free) == len(solved.indices)
            ):
                equations.append(pattern - self.values.pop(pattern))
        return equations

    def _as_indicator(self, expr: Expr) -> bool:
        """If y[i]**2 == y[i] for every entry, then y is an indicator."""
        algebra = self.algebra
        for symbol in symbols(expr):
            atom = algebra.atoms[symbol]
            every_entry = atom.kind is Kind.VAR and _is_general(atom)
            if every_entry and expr in (symbol**2 - symbol, symbol - symbol**2):
                algebra.domains[atom.name] = "indicator"
                algebra.rename.forget()
                algebra.signs.refresh()
                return True
        return False

    def _as_symmetry(self, expr: Expr) -> bool:
        """If A[i, j] == A[j, i] for every entry, then those two indices may always be put in order."""
        algebra, pair = self.algebra, symbols(expr)
        if len(pair) != 2 or expr.as_content_primitive()[1] not in (pair[0] - pair[1], pair[1] - pair[0]):
            return False
        one, other = (algebra.atoms[symbol] for symbol in pair)
        same = one.kind is other.kind is Kind.VAR and (one.name, one.free) == (other.name, other.free)
        if not same or not _is_general(one) or not _is_general(other) or one.name in self._symmetric:
            return False
        places = [place for place, index in enumerate(one.indices) if index != other.indices[place]]
        if len(places) == 2:
            self._symmetric[one.name] = places
            algebra.rename.forget()
            algebra.signs.refresh()
        return len(places) == 2

    def bound_terms(self) -> None:
        """A sum that has been replaced by its value still bounds its terms: q[i] <= 1 in a distribution."""
        algebra = self.algebra
        for symbol, value in list(self.values.items()):
            if algebra.atoms[symbol].kind is Kind.SUM:
                for part, sign in algebra.signs.parts(algebra.atoms[symbol]):
                    algebra.signs.assume(value - part, sign)


def _is_general(atom: Atom) -> bool:
    """Whether an entry has a different index in each place, and so stands for every entry."""
    return by_name(atom.free) == by_name(atom.indices)
