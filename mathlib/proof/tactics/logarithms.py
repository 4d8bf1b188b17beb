"""Find the logarithms in a gap, and what log t ≤ t − 1 gives away at a weighted term."""

from collections import defaultdict
from typing import NamedTuple

import sympy as sp
from sympy import Expr, Symbol

from ..errors import NotApplicable
from ..kernel import Slack
from ..kernel.algebra.terms import Atom, Kind, ordered, powers, symbols, text
from ..syntax.tree import by_name
from .bench import Bench, Indices, injections, summed
from .stock import log_bound, log_bound_with_zeros, slack_of

_MAX_MARGINALS = 2


class Weighted(NamedTuple):
    """The sum over `bound` of weight × value."""

    weight: Expr
    value: Expr
    bound: Indices = ()


def is_constant(bench: Bench, expr: Expr) -> bool:
    """Whether it holds no variable, and no size."""
    return not any(atom.kind in (Kind.VAR, Kind.SIZE, Kind.INDEX) for atom in bench.algebra.inside(expr))


def _logarithm(bench: Bench, term: Expr) -> Symbol | None:
    """A factor that is a logarithm, for preference one with many indices, and not that of a number."""
    found = [s for s, e in powers(term).items() if e == 1 and bench.atoms[s].kind in (Kind.LOG, Kind.LOG0)]
    return max(found, key=lambda s: (len(bench.atoms[s].free), not is_constant(bench, s)), default=None)


def collected(bench: Bench, gap: Expr) -> tuple[list[Weighted], list[Expr]]:
    """Each logarithm of the gap, within a sum or not, with its whole weight; and the terms that have none."""

    def holds_one(atom: Atom) -> bool:
        return _logarithm(bench, atom.args[0]) is not None

    rename, others = bench.algebra.rename, []
    weights: dict[tuple[Expr, Indices], Expr] = defaultdict(lambda: sp.S.Zero)
    for term in ordered(gap):
        body, bound = bench.opened(term, bench.algebra.free(gap), holds_one)
        if body.is_Add or (log := _logarithm(bench, body)) is None:
            others.append(term)
            continue
        spellings = [(rename(body / log, way), rename(log, way)) for way in injections(bound, bound)]
        weight, value = min(spellings, key=lambda pair: text(pair[0].as_coeff_Mul()[1]))
        weights[value, tuple(by_name(set(bound)))] += weight
    return [Weighted(weight, *key) for key, weight in weights.items() if weight != 0], others


def given_away(bench: Bench, term: Weighted) -> Slack:
    """The sum of weight × (t − 1 − log t), at the t whose logarithm is minus the value."""
    doubtful = [symbol for symbol in symbols(term.value) if bench.atoms[symbol].kind is Kind.LOG0]
    if doubtful:
        return _with_zeros(bench, term, doubtful)
    slack = slack_of(log_bound(), t=bench.factored(bench.algebra.functions.exp(-term.value)))
    return summed(slack, bench.factored(term.weight), term.bound)


def _with_zeros(bench: Bench, term: Weighted, doubtful: list[Symbol]) -> Slack:
    """The same, where the value adds or subtracts logarithms of what may be zero where the weight is."""
    algebra = bench.algebra
    added, taken = ([log for log in doubtful if term.value.coeff(log) == sign] for sign in (1, -1))
    if len(added) + len(taken) < len(doubtful) or len(taken) > _MAX_MARGINALS:
        raise NotApplicable("the bound would be needed at a number that may be zero")
    a = algebra.multiply(*(bench.atoms[log].args[0] for log in added))
    marginals = [bench.atoms[log].args[0] for log in taken]
    weight = bench.divide(term.weight, a)
    names = {atom.name for marginal in marginals for atom in algebra.inside(marginal)}
    factors = algebra.factor(weight)[1].items()
    mixing = algebra.assemble(
        {f: e for f, e in factors if all(own.name in names for own in algebra.inside(f))}
    )
    values = {
        "s": algebra.functions.absolute(mixing),
        "a": a,
        "c": algebra.functions.exp(sp.Add(*added) - sp.Add(*taken) - term.value),
    }
    values |= {f"u{place}": marginal for place, marginal in enumerate(marginals)}
    slack = slack_of(log_bound_with_zeros(len(taken)), **{k: bench.factored(v) for k, v in values.items()})
    return summed(slack, bench.factored(bench.divide(weight, values["s"])), term.bound)
