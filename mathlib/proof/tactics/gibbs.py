"""Merge the logarithms of a gap into Σ w log(1 / t), and bound each term by w (1 − t).

This proves Gibbs' inequality, Jensen's for log, and the log-sum inequality. The normal form has
split each logarithm and taken the constants out of each sum, so the work is to put them back.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import sympy as sp
from sympy import Expr

from ..kernel.algebra.sign_sets import NONNEGATIVE, NONPOSITIVE
from ..kernel.algebra.terms import ordered, symbols, terms
from ..syntax.tree import by_name
from .linear import linear_combination
from .logarithms import Weighted, collect_logarithms, is_constant
from .workspace import Indices, Workspace, injections

_MAX_LOGARITHMS = 24


def mergers(workspace: Workspace, gap: Expr) -> Iterator[list[Weighted]]:
    """Yield ways to merge the logarithms of the gap into a few weighted values."""
    varying = [log for log in collect_logarithms(workspace, gap)[0] if not is_constant(workspace, log.value)]
    if not 0 < len(varying) <= _MAX_LOGARITHMS:
        return
    shared = workspace.common_factor([term for log in varying for term in terms(log.weight)], positive=True)
    scale = workspace.factors_where(shared, lambda atom: atom.free <= workspace.algebra.free(gap))
    scaled = workspace.algebra.multiply(gap, 1 / scale)
    for merged in _merged(workspace, scaled):
        yield [term._replace(weight=workspace.algebra.multiply(term.weight, scale)) for term in merged]


def _merged(workspace: Workspace, gap: Expr) -> Iterator[list[Weighted]]:
    """For each choice of weights, merge first the logarithms alone, and then the other terms too.

    Another term x can be merged because it is log(exp(x)).
    """
    logs, others = collect_logarithms(workspace, gap)
    for bound in sorted(dict.fromkeys(log.bound for log in logs), key=len, reverse=True):
        own = [log for log in logs if log.bound == bound and not is_constant(workspace, log.value)]
        falling = [log for log in own if workspace.sign(log.weight) <= NONPOSITIVE]
        starts = [
            ([Weighted(weight, sp.S.Zero, bound) for weight in _basic_weights(workspace, own)], logs),
            (
                [Weighted(-log.weight, -log.value, bound) for log in falling],
                [log for log in logs if log not in falling],
            ),
        ]
        for start, rest in starts:
            if not start:
                continue
            merged = _absorb(workspace, start, rest)
            linear = _as_weighted(workspace, others, start, tuple(workspace.algebra.free(gap)))
            yield merged
            yield _absorb(workspace, merged, [term for term in linear if term.value != 1])
            yield _absorb(workspace, merged, linear)


def _basic_weights(workspace: Workspace, logs: Sequence[Weighted]) -> list[Expr]:
    """The absolute values of the weights, without any that is a nonnegative combination of the others."""
    parts = []
    for log in logs:
        if workspace.sign(log.weight) <= NONNEGATIVE or workspace.sign(log.weight) <= NONPOSITIVE:
            parts.append(log.weight)
        else:
            parts += ordered(log.weight)
    sizes = (size for part in parts for size in (part, -part) if workspace.sign(size) <= NONNEGATIVE)
    kept = sorted(dict.fromkeys(sizes), key=lambda size: -size.as_content_primitive()[0])
    for weight in list(kept):
        found = linear_combination(workspace.algebra, weight, [other for other in kept if other != weight])
        if found and min(found) >= 0:
            kept.remove(weight)
    return kept


def _absorb(workspace: Workspace, merged: list[Weighted], more: Sequence[Weighted]) -> list[Weighted]:
    """Merge in each further term whose weight is a combination of the merged terms' weights.

    If the term has fewer indices, those weights are first summed over the indices that it lacks.
    """
    algebra = workspace.algebra
    bound = merged[0].bound
    for term in more:
        for way in injections(term.bound, bound):
            marginals = [workspace.total(own.weight, set(bound) - set(way.values())) for own in merged]
            if found := linear_combination(algebra, algebra.rename(term.weight, way), marginals):
                value = algebra.rename(term.value, way)
                pairs = zip(merged, found, strict=True)
                merged = [own._replace(value=own.value + share * value) for own, share in pairs]
                break
    return merged


def _as_weighted(
    workspace: Workspace, others: Sequence[Expr], like: list[Weighted], taken: Indices
) -> list[Weighted]:
    """Terms with no logarithm, each split into the atoms that these weights have and the rest, its value."""
    algebra = workspace.algebra
    bound = like[0].bound
    present = {workspace.atoms[symbol] for term in like for symbol in symbols(term.weight)}
    weights: dict[tuple[Expr, Indices], Expr] = defaultdict(lambda: sp.S.Zero)
    for term in others:
        body, own = workspace.as_one_sum(term, taken + bound, lambda atom: bound and atom not in present)
        ways = [{old: new for new, old in way.items()} for way in injections(bound, own)]
        ways = ways or list(injections(own, bound)) or [{}]
        way = max(
            ways,
            key=lambda way: len(present & {workspace.atoms[s] for s in symbols(algebra.rename(body, way))}),
        )
        for product in terms(algebra.rename(body, way)):
            weight = product.as_coeff_Mul()[0] * workspace.factors_where(product, present.__contains__)
            value = workspace.total(product / weight, set(own) - way.keys())
            weights[value, tuple(by_name(set(way.values())))] += weight
    return [Weighted(weight, *key) for key, weight in weights.items() if weight != 0]
