"""Rename the free indices of a normal form, and bring every atom back to its normal form."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

import sympy as sp
from sympy import Expr, Symbol

from ...syntax.operations import Op
from ...syntax.tree import ONE, Node, by_name
from .terms import Kind, Renaming, powers, terms

if TYPE_CHECKING:
    from .algebra import Algebra


class Renamer:
    """Replaces free indices by other subscripts. With no replacement, it renormalises under new rules.

    What holds for all values of an index holds at another index of the same range, and at 1.
    """

    def __init__(self, algebra: "Algebra") -> None:
        self.algebra = algebra
        self._done: dict[tuple[Expr, frozenset[tuple[Node, Node]]], Expr] = {}
        self._pending: set[Symbol] = set()

    def forget(self) -> None:
        """Clear the cache. Call this when a new rule changes the normal form."""
        self._done.clear()

    @staticmethod
    def instances(pattern: frozenset[Node], among: frozenset[Node]) -> Iterator[dict[Node, Node]]:
        """The ways to send each index of a pattern to one of these indices, or to 1."""
        indices = by_name(pattern)
        choices = [[*(c for c in by_name(among) if c.size == index.size), ONE] for index in indices]
        return (dict(zip(indices, chosen, strict=True)) for chosen in product(*choices))

    def __call__(self, expr: Expr, renaming: Renaming) -> Expr:
        """Make all the replacements at once, and return the result in normal form."""
        if expr.is_Symbol:
            free = self.algebra.atoms[expr].free
            renaming = {old: new for old, new in renaming.items() if old.free <= free}
        changes = {old: new for old, new in renaming.items() if old != new}
        key = (expr, frozenset(changes.items()))
        result = self._done.get(key)
        if result is None:
            if expr in self._pending and not changes:
                return expr  # rebuilding an atom has led back to it
            result = self._atom(expr, changes) if expr.is_Symbol else self._polynomial(expr, changes)
            self._done[key] = result
        return result

    def subscript(self, index: Node, renaming: Renaming) -> Node:
        """Rename one subscript, or the indices within it."""
        if index in renaming or index.op is not Op.PLACE:
            return renaming.get(index, index)
        return self.algebra.discrete.place(self(self.algebra.places[index], renaming), index.size)

    def _polynomial(self, expr: Expr, renaming: Renaming) -> Expr:
        """Rename each atom of each term."""

        def renamed(term: Expr) -> Expr:
            factors = (self.algebra.functions.power(self(s, renaming), e) for s, e in powers(term).items())
            return self.algebra.multiply(term.as_coeff_Mul()[0], *factors)

        return sp.Add(*map(renamed, terms(expr)))

    def _atom(self, symbol: Symbol, renaming: Renaming) -> Expr:
        """Rename one atom, guarding against a rule that leads back to it."""
        if renaming:
            return self._rebuilt(symbol, renaming)
        self._pending.add(symbol)
        try:
            return self._rebuilt(symbol, renaming)
        finally:
            self._pending.remove(symbol)

    def _rebuilt(self, symbol: Symbol, renaming: Renaming) -> Expr:
        """The normal form of an atom whose parts have been renamed."""
        algebra = self.algebra
        atom = self.algebra.atoms[symbol]
        if atom.kind is Kind.SUM:
            return algebra.sums.total(*algebra.sums.renamed_body(atom, renaming))
        args = tuple(self(arg, renaming) for arg in atom.args)
        indices = tuple(self.subscript(index, renaming) for index in atom.indices)
        return algebra.rebuilt(atom._replace(args=args, indices=indices))
