"""Where to apply log t ≤ t − 1 if the gap has exponentials or products, and no logarithm to merge.

log Σ s is at least Σ π log(s / π) for any distribution π. That gives Jensen's inequality for exp, and with a
softmax for π, the convexity of log-sum-exp.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, permutations, product

import sympy as sp
from sympy import Expr

from ..kernel.algebra.sign_sets import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from ..kernel.algebra.terms import Kind, ordered, powers
from .bench import Bench, Indices
from .logarithms import Weighted, collected

_MAX_PAIRINGS = 8
_MAX_TERMS = 16


def _summands(bench: Bench, log: Weighted, taken: Indices) -> list[tuple[Expr, Indices]]:
    """The terms within a logarithm, each with the indices that it is summed over."""
    (inside,) = bench.atoms[log.value].args
    opened = (bench.opened(term, taken + log.bound) for term in ordered(inside))
    return [(product, bound) for body, bound in opened for product in ordered(body)]


def of_sums(bench: Bench, gap: Expr) -> Iterator[list[Weighted]]:
    """Bounds from below on each logarithm of a sum that the gap adds."""
    taken = tuple(bench.algebra.free(gap))
    logs = [log for log in collected(bench, gap)[0] if log.value.is_Symbol]
    sums = [log for log in logs if len(own := _summands(bench, log, taken)) > 1 or own[0][1]]
    rising = [log for log in sums if bench.sign(log.weight) <= NONNEGATIVE]
    falling = [log for log in sums if bench.sign(log.weight) <= NONPOSITIVE]
    for other in falling if rising else ():
        choices = [list(islice(_against(bench, log, other, taken), _MAX_PAIRINGS)) for log in rising]
        for chosen in islice(product(*filter(None, choices)), _MAX_PAIRINGS):
            yield [term for terms in chosen for term in terms]
    yield [term for log in rising for term in _by_own_weights(bench, log, taken)]
    yield [term for log in falling for term in _against_uniform(bench, log, taken)]


def _against(bench: Bench, log: Weighted, other: Weighted, taken: Indices) -> Iterator[list[Weighted]]:
    """With the shares of another sum's terms for π, in each way of pairing the terms."""
    algebra = bench.algebra
    own, theirs = _summands(bench, log, taken), _summands(bench, other, taken + log.bound)
    positive = all(bench.sign(body) == POSITIVE for body, _ in own + theirs)
    if not positive or sorted(map(str, (b for _, b in own))) != sorted(map(str, (b for _, b in theirs))):
        return
    scale = bench.divide(log.weight, bench.atoms[other.value].args[0])
    for order in permutations(theirs):
        yield [
            Weighted(
                algebra.multiply(scale, share),
                algebra.functions.log(share) - other.value - algebra.functions.log(body) + log.value,
                log.bound + bound,
            )
            for (body, bound), (share, _) in zip(own, order, strict=True)
        ]


def _against_uniform(bench: Bench, log: Weighted, taken: Indices) -> list[Weighted]:
    """With the shares of a subtracted sum for π, and 1 for each s: a softmax's entropy is at most log n."""
    algebra, own = bench.algebra, _summands(bench, log, taken)
    if not all(bench.sign(body) == POSITIVE for body, _ in own):
        return []
    count = sp.Add(*(bench.total(sp.S.One, bound) for _, bound in own))
    scale = bench.divide(-log.weight, bench.atoms[log.value].args[0])
    return [
        Weighted(
            algebra.multiply(scale, body),
            algebra.functions.log(body) - log.value + algebra.functions.log(count),
            log.bound + bound,
        )
        for body, bound in own
    ]


def _by_own_weights(bench: Bench, log: Weighted, taken: Indices) -> list[Weighted]:
    """With the shares of the w for π, where the sum is Σ w exp(x)."""
    algebra = bench.algebra
    weights: dict[tuple[Expr, Indices], Expr] = defaultdict(lambda: sp.S.Zero)
    for body, bound in _summands(bench, log, taken):
        growing = bench.part(body, lambda atom: atom.kind is Kind.EXP)
        weights[growing, bound] += body / growing
    mass = sp.Add(*(bench.total(weight, bound) for (_, bound), weight in weights.items()))
    if bench.sign(mass) != POSITIVE or all(growing == 1 for growing, _ in weights):
        return []
    return [
        Weighted(
            bench.divide(algebra.multiply(log.weight, weight), mass),
            log.value - algebra.functions.log(mass) - algebra.functions.log(growing),
            log.bound + bound,
        )
        for (growing, bound), weight in weights.items()
    ]


def _subtracted(bench: Bench, gap: Expr) -> list[Expr]:
    """The size of each term that is negative, in a gap that is not too long."""
    terms = ordered(gap)
    return [-term for term in terms if len(terms) <= _MAX_TERMS and bench.sign(term) == NEGATIVE]


def of_products(bench: Bench, gap: Expr) -> Iterator[list[Weighted]]:
    """The arithmetic and geometric means: in Σ c m − k g, with numbers c and k, take t = m / g."""
    for low in _subtracted(bench, gap):
        pairs = [term.as_coeff_Mul() for term in ordered(gap + low)]
        if len(pairs) > 1 and all(c > 0 and bench.sign(m) == POSITIVE for c, m in pairs):
            mean = low.as_coeff_Mul()[1]
            yield [Weighted(c * mean, bench.algebra.functions.log(mean / m)) for c, m in pairs]


def of_tangents(bench: Bench, gap: Expr) -> Iterator[list[Weighted]]:
    """exp(x) ≥ exp(m) (1 + x − m) for each exponential that is added, with m at 0 or at one that is not."""
    algebra = bench.algebra
    opened = [bench.opened(term, algebra.free(gap)) for term in ordered(gap)[:_MAX_TERMS]]
    products = [(body, bound) for body, bound in opened if not body.is_Add]
    parts = [(body, bench.part(body, lambda atom: atom.kind is Kind.EXP), bound) for body, bound in products]
    anchors = (e for body, e, bound in parts if not bound and not bench.sign(body) <= NONNEGATIVE)
    for anchor in dict.fromkeys([sp.S.One, *anchors]):
        yield [
            Weighted(algebra.multiply(body, anchor / e), algebra.functions.log(anchor / e), bound)
            for body, e, bound in parts
            if e not in (1, anchor) and bench.sign(body) <= NONNEGATIVE
        ]


def of_ratio(bench: Bench, gap: Expr) -> Iterator[list[Weighted]]:
    """a − b ≥ b (log a − log b), for an exponential or a root b. This leaves logarithms to be merged."""
    for low in _subtracted(bench, gap):
        curved = any(bench.atoms[s].kind is Kind.EXP or not e.is_Integer for s, e in powers(low).items())
        if curved and bench.sign(gap + low) == POSITIVE:
            yield [Weighted(low, bench.algebra.functions.log(low) - bench.algebra.functions.log(gap + low))]
