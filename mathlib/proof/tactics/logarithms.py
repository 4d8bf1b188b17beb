"""Find the logarithms in a gap, and the slack that log t ≤ t − 1 gives for a weighted term."""

from collections import defaultdict
from typing import NamedTuple

import sympy as sp
from sympy import Expr, Symbol

from ..errors import NotApplicable
from ..kernel import Slack
from ..kernel.algebra.terms import Atom, Kind, ordered, powers, symbols, text
from ..syntax.tree import by_name
from .basic_theorems import log_bound, log_bound_with_zeros, slack_of
from .workspace import Indices, Workspace, injections, weighted_sum

_MAX_SUBTRACTED_LOGS = 2


class Weighted(NamedTuple):
    """The sum over `bound` of weight × value."""

    weight: Expr
    value: Expr
    bound: Indices = ()


def is_constant(workspace: Workspace, expr: Expr) -> bool:
    """Whether an expression has no variable, size or index."""
    return not any(atom.kind in (Kind.VAR, Kind.SIZE, Kind.INDEX) for atom in workspace.algebra.inside(expr))


def _logarithm(workspace: Workspace, term: Expr) -> Symbol | None:
    """A factor that is a logarithm, for preference one with many indices, and not that of a number."""
    found = [
        s for s, e in powers(term).items() if e == 1 and workspace.atoms[s].kind in (Kind.LOG, Kind.LOG0)
    ]
    return max(
        found, key=lambda s: (len(workspace.atoms[s].free), not is_constant(workspace, s)), default=None
    )


def collect_logarithms(workspace: Workspace, gap: Expr) -> tuple[list[Weighted], list[Expr]]:
    """Each logarithm of the gap, within a sum or not, with its whole weight; and the terms that have none."""

    def holds_one(atom: Atom) -> bool:
        return _logarithm(workspace, atom.args[0]) is not None

    rename = workspace.algebra.rename
    others = []
    weights: dict[tuple[Expr, Indices], Expr] = defaultdict(lambda: sp.S.Zero)
    for term in ordered(gap):
        body, bound = workspace.as_one_sum(term, workspace.algebra.free(gap), holds_one)
        if body.is_Add or (log := _logarithm(workspace, body)) is None:
            others.append(term)
            continue
        spellings = [(rename(body / log, way), rename(log, way)) for way in injections(bound, bound)]
        weight, value = min(spellings, key=lambda pair: text(pair[0].as_coeff_Mul()[1]))
        weights[value, tuple(by_name(set(bound)))] += weight
    return [Weighted(weight, *key) for key, weight in weights.items() if weight != 0], others


def log_slack(workspace: Workspace, term: Weighted) -> Slack:
    """The sum of weight × (t − 1 − log t), at the t whose logarithm is minus the value."""
    maybe_at_zero = [symbol for symbol in symbols(term.value) if workspace.atoms[symbol].kind is Kind.LOG0]
    if maybe_at_zero:
        return _with_zeros(workspace, term, maybe_at_zero)
    slack = slack_of(log_bound(), t=workspace.factored(workspace.algebra.functions.exp(-term.value)))
    return weighted_sum(slack, workspace.factored(term.weight), term.bound)


def _with_zeros(workspace: Workspace, term: Weighted, maybe_at_zero: list[Symbol]) -> Slack:
    """`log_slack`, for a value with logarithms whose arguments may be zero where the weight is."""
    algebra = workspace.algebra
    added, subtracted = ([log for log in maybe_at_zero if term.value.coeff(log) == sign] for sign in (1, -1))
    if len(added) + len(subtracted) < len(maybe_at_zero) or len(subtracted) > _MAX_SUBTRACTED_LOGS:
        raise NotApplicable("the bound would be needed at a number that may be zero")
    a = algebra.multiply(*(workspace.atoms[log].args[0] for log in added))
    marginals = [workspace.atoms[log].args[0] for log in subtracted]
    weight = workspace.divide(term.weight, a)
    names = {atom.name for marginal in marginals for atom in algebra.inside(marginal)}
    factors = algebra.factor(weight)[1].items()
    mixing = algebra.assemble(
        {f: e for f, e in factors if all(own.name in names for own in algebra.inside(f))}
    )
    values = {
        "s": algebra.functions.absolute(mixing),
        "a": a,
        "c": algebra.functions.exp(sp.Add(*added) - sp.Add(*subtracted) - term.value),
    }
    values |= {f"u{place}": marginal for place, marginal in enumerate(marginals)}
    slack = slack_of(
        log_bound_with_zeros(len(subtracted)), **{k: workspace.factored(v) for k, v in values.items()}
    )
    return weighted_sum(slack, workspace.factored(workspace.divide(weight, values["s"])), term.bound)
