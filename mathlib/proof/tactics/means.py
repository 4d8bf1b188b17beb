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
from .logarithms import Weighted, collect_logarithms
from .workspace import Indices, Workspace

_MAX_PAIRINGS = 8
_MAX_TERMS = 16


def _summands(workspace: Workspace, log: Weighted, taken: Indices) -> list[tuple[Expr, Indices]]:
    """The terms within a logarithm, each with the indices that it is summed over."""
    (inside,) = workspace.atoms[log.value].args
    opened = (workspace.as_one_sum(term, taken + log.bound) for term in ordered(inside))
    return [(product, bound) for body, bound in opened for product in ordered(body)]


def of_sums(workspace: Workspace, gap: Expr) -> Iterator[list[Weighted]]:
    """Bounds from below on each logarithm of a sum that the gap adds."""
    taken = tuple(workspace.algebra.free(gap))
    logs = [log for log in collect_logarithms(workspace, gap)[0] if log.value.is_Symbol]
    sums = [log for log in logs if len(own := _summands(workspace, log, taken)) > 1 or own[0][1]]
    added = [log for log in sums if workspace.sign(log.weight) <= NONNEGATIVE]
    subtracted = [log for log in sums if workspace.sign(log.weight) <= NONPOSITIVE]
    if added:
        for other in subtracted:
            choices = [
                list(islice(_against_other_sum(workspace, log, other, taken), _MAX_PAIRINGS)) for log in added
            ]
            for chosen in islice(product(*filter(None, choices)), _MAX_PAIRINGS):
                yield [term for terms in chosen for term in terms]
    yield [term for log in added for term in _by_own_weights(workspace, log, taken)]
    yield [term for log in subtracted for term in _against_uniform(workspace, log, taken)]


def _against_other_sum(
    workspace: Workspace, log: Weighted, other: Weighted, taken: Indices
) -> Iterator[list[Weighted]]:
    """Take π in proportion to another sum's terms, in each way of pairing them with this sum's."""
    algebra = workspace.algebra
    own = _summands(workspace, log, taken)
    theirs = _summands(workspace, other, taken + log.bound)
    positive = all(workspace.sign(body) == POSITIVE for body, _ in own + theirs)
    if not positive or sorted(map(str, (b for _, b in own))) != sorted(map(str, (b for _, b in theirs))):
        return
    scale = workspace.divide(log.weight, workspace.atoms[other.value].args[0])
    for order in permutations(theirs):
        yield [
            Weighted(
                algebra.multiply(scale, share),
                algebra.functions.log(share) - other.value - algebra.functions.log(body) + log.value,
                log.bound + bound,
            )
            for (body, bound), (share, _) in zip(own, order, strict=True)
        ]


def _against_uniform(workspace: Workspace, log: Weighted, taken: Indices) -> list[Weighted]:
    """Take π in proportion to a subtracted sum's terms, and s = 1: an entropy is at most log n."""
    algebra = workspace.algebra
    own = _summands(workspace, log, taken)
    if not all(workspace.sign(body) == POSITIVE for body, _ in own):
        return []
    count = sp.Add(*(workspace.total(sp.S.One, bound) for _, bound in own))
    scale = workspace.divide(-log.weight, workspace.atoms[log.value].args[0])
    return [
        Weighted(
            algebra.multiply(scale, body),
            algebra.functions.log(body) - log.value + algebra.functions.log(count),
            log.bound + bound,
        )
        for body, bound in own
    ]


def _by_own_weights(workspace: Workspace, log: Weighted, taken: Indices) -> list[Weighted]:
    """Take π in proportion to the w, where the sum is Σ w exp(x)."""
    algebra = workspace.algebra
    weights: dict[tuple[Expr, Indices], Expr] = defaultdict(lambda: sp.S.Zero)
    for body, bound in _summands(workspace, log, taken):
        exponential = workspace.factors_where(body, lambda atom: atom.kind is Kind.EXP)
        weights[exponential, bound] += body / exponential
    mass = sp.Add(*(workspace.total(weight, bound) for (_, bound), weight in weights.items()))
    if workspace.sign(mass) != POSITIVE or all(exponential == 1 for exponential, _ in weights):
        return []
    return [
        Weighted(
            workspace.divide(algebra.multiply(log.weight, weight), mass),
            log.value - algebra.functions.log(mass) - algebra.functions.log(exponential),
            log.bound + bound,
        )
        for (exponential, bound), weight in weights.items()
    ]


def _negative_terms(workspace: Workspace, gap: Expr) -> list[Expr]:
    """The absolute value of each negative term, or nothing if the gap is too long."""
    terms = ordered(gap)
    return [-term for term in terms if len(terms) <= _MAX_TERMS and workspace.sign(term) == NEGATIVE]


def of_products(workspace: Workspace, gap: Expr) -> Iterator[list[Weighted]]:
    """The arithmetic and geometric means: in Σ c m − k g, with numbers c and k, take t = m / g."""
    for low in _negative_terms(workspace, gap):
        pairs = [term.as_coeff_Mul() for term in ordered(gap + low)]
        if len(pairs) > 1 and all(c > 0 and workspace.sign(m) == POSITIVE for c, m in pairs):
            mean = low.as_coeff_Mul()[1]
            yield [Weighted(c * mean, workspace.algebra.functions.log(mean / m)) for c, m in pairs]


def of_tangents(workspace: Workspace, gap: Expr) -> Iterator[list[Weighted]]:
    """Use exp(x) ≥ exp(m) (1 + x − m) on each added exponential, with m = 0 or a subtracted exponent."""
    algebra = workspace.algebra
    opened = [workspace.as_one_sum(term, algebra.free(gap)) for term in ordered(gap)[:_MAX_TERMS]]
    products = [(body, bound) for body, bound in opened if not body.is_Add]
    parts = [
        (body, workspace.factors_where(body, lambda atom: atom.kind is Kind.EXP), bound)
        for body, bound in products
    ]
    anchors = (e for body, e, bound in parts if not bound and not workspace.sign(body) <= NONNEGATIVE)
    for anchor in dict.fromkeys([sp.S.One, *anchors]):
        yield [
            Weighted(algebra.multiply(body, anchor / e), algebra.functions.log(anchor / e), bound)
            for body, e, bound in parts
            if e not in (1, anchor) and workspace.sign(body) <= NONNEGATIVE
        ]


def of_ratio(workspace: Workspace, gap: Expr) -> Iterator[list[Weighted]]:
    """a − b ≥ b (log a − log b), for an exponential or a root b. This leaves logarithms to be merged."""
    for low in _negative_terms(workspace, gap):
        curved = any(workspace.atoms[s].kind is Kind.EXP or not e.is_Integer for s, e in powers(low).items())
        if curved and workspace.sign(gap + low) == POSITIVE:
            yield [
                Weighted(
                    low, workspace.algebra.functions.log(low) - workspace.algebra.functions.log(gap + low)
                )
            ]
