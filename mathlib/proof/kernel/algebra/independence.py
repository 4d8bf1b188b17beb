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
    """Each family names random variables whose entries are all independent of each other."""

    def __init__(self, algebra: "Algebra") -> None:
        self.algebra = algebra
        self._families: list[set[str]] = []

    def assume(self, arrays: Sequence[Node]) -> None:
        """Take these to be independent, if they are whole variables."""
        self._families.append(set(_names(arrays)))

    def holds(self, arrays: Sequence[Node]) -> bool:
        """True only if these are different whole variables of one family."""
        names = set(_names(arrays))
        return len(names) == len(arrays) and any(names <= family for family in self._families)

    def factorised(self, term: Expr, bound: Bound) -> Expr | None:
        """The sum of P(ω) f(X) g(Y) ... over outcomes, as E f(X) E g(Y) ..., and then over the other indices.

        Each factor must turn on one entry. Two entries of one array are first split into the case in which
        they are the same, and the case in which they are not.
        """
        algebra, outcomes = self.algebra, [index for index in bound if index.size == OUTCOME.size]
        if not self._families or len(outcomes) != 1:
            return None
        (outcome,) = outcomes
        weight = algebra.symbol(Atom(Kind.VAR, PROBABILITY.name, indices=(outcome,)))
        if powers(term).get(weight) != 1:
            return None
        parts: dict[Atom, Expr] = defaultdict(lambda: sp.S.One)
        for symbol, exponent in powers(term / weight).items():
            if outcome in algebra.atoms[symbol].free:
                random = [a for a in algebra.inside(symbol) if outcome in a.free - a.captured and not a.args]
                steady = all(a.kind is Kind.VAR and not a.captured for a in random)
                if len(set(random)) != 1 or not steady:
                    return None
                parts[random[0]] *= symbol**exponent
        if len(parts) < 2 or not any({part.name for part in parts} <= family for family in self._families):
            return None

        apart, same = sp.S.One, sp.S.Zero
        for first, second in combinations(parts, 2):
            if first.name == second.name:
                equal = algebra.multiply(*map(algebra.switching.delta, first.indices, second.indices))
                pairs = [
                    sorted(pair, key=lambda i: i.op is not Op.INDEX)
                    for pair in zip(first.indices, second.indices, strict=True)
                ]
                merged = (
                    algebra.rename(term, {old: new for old, new in pairs if old.op is not Op.NUM})
                    if equal != 0
                    else equal
                )
                if merged == term:
                    return None
                same += algebra.multiply(apart, equal, algebra.sums.total(merged, frozenset(outcomes)))
                apart = algebra.multiply(apart, 1 - equal)
        means = (algebra.sums.total(weight * part, frozenset(outcomes)) for part in parts.values())
        constant = term / weight / sp.Mul(*parts.values())
        return algebra.sums.total(same + algebra.multiply(apart, constant, *means), bound - {outcome})


def _names(arrays: Sequence[Node]) -> list[str]:
    """The names of those that are just a whole variable."""
    entries = ((entry(array, axes(array)), axes(array)) for array in arrays)
    return [
        node.name
        for node, own in entries
        if node.op is Op.VAR and list(node.args) == own == list(dict.fromkeys(own))
    ]
