"""The expectation of a product of functions of independent entries is the product of their expectations."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING

import sympy as sp
from sympy import Expr

from ...syntax.operations import Op
from ...syntax.substitute import axes, entry
from ...syntax.tree import OUTCOME, PROBABILITY, Node
from .terms import Atom, Bound, Kind, powers

if TYPE_CHECKING:
    from .algebra import Algebra


class Independence:
    """Keeps families of independent random variables, and factorises expectations with them.

    A family is a set of names. All the entries of all the variables in it are independent of each other.
    """

    def __init__(self, algebra: "Algebra") -> None:
        self.algebra = algebra
        self._families: list[set[str]] = []

    def assume(self, arrays: Sequence[Node]) -> None:
        """Record these as one independent family. Any that is not simply a variable is left out."""
        self._families.append(set(_names(arrays)))

    def holds(self, arrays: Sequence[Node]) -> bool:
        """True only if each is simply a variable, no two are the same, and all are in one family."""
        names = set(_names(arrays))
        return len(names) == len(arrays) and any(names <= family for family in self._families)

    def factorised(self, term: Expr, bound: Bound) -> Expr | None:
        """The sum of P(ω) f(X) g(Y) ... over outcomes, as E f(X) E g(Y) ..., and then over the other indices.

        Each factor must depend on one entry. Two entries of one array are first split into the case in which
        they are the same, and the case in which they are not.
        """
        algebra = self.algebra
        outcomes = [index for index in bound if index.size == OUTCOME.size]
        if not self._families or len(outcomes) != 1:
            return None
        (outcome,) = outcomes
        weight = algebra.symbol(Atom(Kind.VAR, PROBABILITY.name, indices=(outcome,)))
        if powers(term).get(weight) != 1:
            return None
        parts = self._factors_by_entry(term / weight, outcome)
        if len(parts) < 2 or not any({part.name for part in parts} <= family for family in self._families):
            return None

        all_different = sp.S.One
        where_equal = sp.S.Zero
        for first, second in combinations(parts, 2):
            if first.name == second.name:
                equal = algebra.multiply(*map(algebra.discrete.delta, first.indices, second.indices))
                merged = sp.S.Zero if equal == 0 else algebra.rename(term, _identifying(first, second))
                if merged == term:
                    return None
                where_equal += algebra.multiply(
                    all_different, equal, algebra.sums.total(merged, frozenset(outcomes))
                )
                all_different = algebra.multiply(all_different, 1 - equal)
        means = (algebra.sums.total(weight * part, frozenset(outcomes)) for part in parts.values())
        constant = term / weight / sp.Mul(*parts.values())
        return algebra.sums.total(
            where_equal + algebra.multiply(all_different, constant, *means), bound - {outcome}
        )

    def _factors_by_entry(self, term: Expr, outcome: Node) -> dict[Atom, Expr]:
        """Group the random factors by the entry that each depends on. Empty if one depends on several."""
        parts: dict[Atom, Expr] = defaultdict(lambda: sp.S.One)
        for symbol, exponent in powers(term).items():
            if outcome not in self.algebra.atoms[symbol].free:
                continue
            random = [a for a in self.algebra.inside(symbol) if outcome in a.free - a.captured and not a.args]
            are_fixed_entries = all(atom.kind is Kind.VAR and not atom.captured for atom in random)
            if len(set(random)) != 1 or not are_fixed_entries:
                return {}
            parts[random[0]] *= symbol**exponent
        return parts


def _identifying(first: Atom, second: Atom) -> dict[Node, Node]:
    """The renaming that makes two entries of an array the same. An index gives way to other subscripts."""
    renaming = {}
    for pair in zip(first.indices, second.indices, strict=True):
        old, new = sorted(pair, key=lambda subscript: subscript.op is not Op.INDEX)
        if old.op is not Op.NUM:
            renaming[old] = new
    return renaming


def _names(arrays: Sequence[Node]) -> list[str]:
    """The names of those arrays that are simply a variable, with a different index on each axis."""
    names = []
    for array in arrays:
        indices = axes(array)
        element = entry(array, indices)
        if element.op is Op.VAR and list(element.args) == indices and len(set(indices)) == len(indices):
            names.append(element.name)
    return names
