"""Rules for an inequality whose gap has no evident sign, and for one that leaves no room."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ..errors import Undecided
from ..syntax.operations import CASTS, Op
from ..syntax.scope import Variable
from ..syntax.substitute import fresh, substitute
from ..syntax.tree import ONE, ZERO, Node, add, div, neg, subtract
from .algebra.sign_sets import (
    ANY,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO_SIGN,
    Sign,
    minus,
    plus,
    summed,
    times,
)
from .algebra.terms import ordered, powers
from .derivative import derivative
from .normal import Normaliser
from .switches import steady_parts, swapped

_MAX_SQUARED = 8  # terms of a gap that is worth squaring


def compare(known: Normaliser, left: Node, right: Node, enough: Sign = ZERO_SIGN) -> Sign:
    """The sign of right - left, looking inside two sides that have the same shape."""
    if not (known.is_real(left) and known.is_real(right)):
        return ANY
    if known.is_zero(subtract(right, left)):
        return ZERO_SIGN
    sign = _compare_parts(known, _bare(known, left), _bare(known, right))
    if sign <= enough or len(sign) == 1:
        return sign
    gap = subtract(right, left)
    return sign & known.sign(gap) & known.sign(_uncancelled(known, gap)) or sign


def _uncancelled(known: Normaliser, gap: Node) -> Node:
    """The gap without the pairs of terms that cancel, and with the rest shaped as the author wrote them."""
    kept: list[Node] = []
    for term in _terms(known, gap):
        opposite = next((other for other in kept if known.normal(other) + known.normal(term) == 0), None)
        if opposite is None:
            kept.append(term)
        else:
            kept.remove(opposite)
    return add(*kept)


def _terms(known: Normaliser, node: Node) -> list[Node]:
    """The terms of a sum or a difference, with every bracket opened."""
    node = _bare(known, node)
    if node.op is Op.ADD:
        return [term for arg in node.args for term in _terms(known, arg)]
    return list(map(neg, _terms(known, node.args[0]))) if node.op is Op.NEG else [node]


def _bare(known: Normaliser, node: Node) -> Node:
    """A node that is known to be defined, without the conditions for that."""
    node = known.read(node)
    return _bare(known, node.args[0]) if node.op is Op.WHERE or node.op in CASTS else node


def _compare_parts(known: Normaliser, left: Node, right: Node) -> Sign:
    """Sums compare term by term; exp and log rise; a product moves with its one changed factor."""
    if (left.op, len(left.args)) != (right.op, len(right.args)):
        return ANY
    pairs = list(zip(left.args, right.args, strict=True))
    match left.op:
        case Op.SUM if left.args[1].size == right.args[1].size:
            index = fresh(left.args[1], left.free | right.free)
            low, high = (substitute(side.args[0], {side.args[1]: index}) for side in (left, right))
            return summed(compare(known, low, high))
        case Op.ADD:
            return plus(compare(known, *pair) for pair in pairs)
        case Op.NEG:
            return minus(compare(known, *pairs[0]))
        case Op.EXP | Op.LOG:
            return compare(known, *pairs[0])
        case Op.MUL | Op.DIV:
            changed = [place for place, (a, b) in enumerate(pairs) if not known.is_zero(subtract(a, b))]
            if len(changed) == 1:
                old, new = pairs.pop(changed[0])
                sign = compare(known, old, new)
                if left.op is Op.DIV and changed == [1]:
                    sign = times([minus(sign), known.sign(old), known.sign(new)])
                return times([sign, *(known.sign(same) for same, _ in pairs)])
    return ANY


def by_slopes(known: Normaliser, gap: Node, wanted: Sign, variables: Iterable[Variable]) -> bool:
    """The mean value theorem: a function that starts level or above, and only climbs, stays there.

    The gap must be differentiable in one plain variable, at the start and on the whole of its domain.
    """
    if wanted not in (NONNEGATIVE, NONPOSITIVE):
        return False
    for variable in variables:
        name, real = variable.entry.name, variable.domain == "real"
        if variable.entry.args or variable.domain == "integer" or name not in gap.variables:
            continue
        h = known.new_variable("positive")
        # Each route is a start, then the points above it and below it, which cover the domain.
        routes = [(ZERO, h, subtract(ZERO, h) if real else None)]
        if real or variable.domain == "positive":
            routes.append((ONE, add(ONE, h), subtract(ONE, h) if real else div(ONE, add(ONE, h))))
        for start, above, below in routes:
            with suppress(Undecided):
                slope = derivative(gap, variable.entry)
                known.normal(substitute(slope, {name: start}))
                checks = [(gap, start, wanted), (slope, above, wanted), (slope, below, minus(wanted))]
                if all(known.sign(substitute(f, {name: at})) <= sign for f, at, sign in checks if at):
                    return True
    return False


def at_each_term(gap: Node) -> Iterator[Node]:
    """The gap with a maximum or a minimum replaced by its term at a new free index, for each that it has.

    The largest of finitely many terms is one of them. So a gap that is defined has any sign that one of
    these has for all values of its indices. A maximum that varies within a sum is left alone.
    """
    for extreme in dict.fromkeys(part for part in steady_parts(gap) if part.op in (Op.MAX, Op.MIN)):
        body, index = extreme.args
        yield swapped(gap, extreme, substitute(body, {index: fresh(index, set(gap.walk()))}))


def cancels_by_squares(known: Normaliser, gap: Node) -> bool:
    """A real root and the rest of the gap add up to 0 if their squares are equal and their signs opposed."""
    algebra, whole = known.algebra, known.normal(gap)
    roots = [term for term in ordered(whole) if any(e.q == 2 for e in powers(term).values())]
    for root in roots if len(ordered(whole)) <= _MAX_SQUARED else ():
        if algebra.is_zero(algebra.raised(root, 2) - algebra.raised(whole - root, 2)):
            return times(map(algebra.signs.of, (root, whole - root))) <= NONPOSITIVE
    return False


def forced_zeros(known: Normaliser, gap: Node, sign: Sign) -> Iterator[Node]:
    """What must be zero if the gap has this sign: terms that are never negative cannot sum to below 0."""
    for wrong in (NONNEGATIVE, NONPOSITIVE):
        if 0 in sign and sign <= minus(wrong) and _all_have(known, gap, wrong):
            for term in _terms(known, gap):
                yield from _vanishing(known, term)
            return


def _all_have(known: Normaliser, node: Node, sign: Sign) -> bool:
    """Whether every term of the node has this sign."""
    return all(known.sign(term) <= sign for term in _terms(known, node))


def _vanishing(known: Normaliser, node: Node) -> Iterator[Node]:
    """The smallest parts of a real node that are zero, for all values of their indices, because it is.

    Those are the terms of a sum, if none can cancel another; the one factor that can be zero; and what stands
    within a positive power or an absolute value.
    """
    node = _bare(known, node)
    parts: Iterable[Node] = ()
    match node.op:
        case Op.NEG | Op.ABS | Op.DIV:
            parts = node.args[:1]
        case Op.POW if known.sign(node.args[1]) == POSITIVE and known.is_defined(node.args[0]):
            parts = node.args[:1]
        case Op.MUL if len(doubtful := [arg for arg in node.args if 0 in known.sign(arg)]) == 1:
            parts = doubtful
        case Op.ADD | Op.SUM:
            terms = node.args if node.op is Op.ADD else node.args[:1]
            if any(all(known.sign(term) <= sign for term in terms) for sign in (NONNEGATIVE, NONPOSITIVE)):
                parts = terms
    for part in parts:
        yield from _vanishing(known, part)
    if not parts and node != ZERO:
        yield node
