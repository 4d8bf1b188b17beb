"""Infinite series, from the tables and by telescoping."""

from mathlib.locale import Message

from ...errors import Undecided
from ...syntax.operations import Op
from ...syntax.substitute import substitute
from ...syntax.tree import INFINITY, ONE, ZERO, Node, add, mul, num, subtract
from ..normal import Normaliser
from .advice import Tail
from .limits import INFINITE, approach
from .tables import SERIES, filled, look_up, require_conditions, written


def series(known: Normaliser, node: Node, tail: Tail) -> Node:
    """The value of a series whose k-th term, after the first few, is T(k + 1) - T(k) + Σ c t(k + shift).

    That must hold for every whole k from 0. Each t is a term of the tables, whose conditions must hold, and T
    must have a finite limit. Convergent series add, and a series may be cut after any number of terms.
    """
    body, counter, lower, _ = node.args
    k = known.new_variable("natural")

    def at(tree: Node, place: Node) -> Node:
        return substitute(tree, {counter.name: place})

    if tail.skip < 0:
        raise Undecided(Message("calculus.series-start"))
    start = lower.value + tail.skip
    totals = [at(body, num(place)) for place in range(lower.value, start)]
    terms = [subtract(at(tail.telescope, add(k, ONE)), at(tail.telescope, k))]
    for coefficient, name, values, shift in tail.tabled:
        entry = look_up(SERIES, name)
        varies = any(counter.name in tree.variables for tree in (coefficient, *values.values()))
        if shift.op is not Op.NUM or shift.value < 0 or varies:
            raise Undecided(Message("calculus.constant-varies"))
        require_conditions(known, entry, values)
        places = [add(k, shift), *map(num, range(shift.value))]
        term, *passed = (filled(written(entry.term), {**values, "k": place}) for place in places)
        terms.append(mul(coefficient, term))
        totals.append(mul(coefficient, subtract(filled(written(entry.total), values), add(*passed))))
    if not known.is_zero(subtract(add(*terms), at(body, add(k, num(start))))):
        raise Undecided(Message("calculus.unknown-series"))
    end = approach(known, tail.telescope, counter, INFINITY, ONE)
    if end in INFINITE:
        raise Undecided(Message("calculus.diverges"))
    return add(*totals, subtract(end, at(tail.telescope, ZERO)))
