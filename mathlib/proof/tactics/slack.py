"""Prove an inequality by writing its gap as a slack that is never negative, plus a rest of evident sign."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain

from sympy import Expr

from ..errors import NotApplicable, Undecided
from ..kernel import Certificate, Slack
from ..kernel.algebra.sign_sets import NONNEGATIVE
from ..kernel.algebra.terms import Kind, symbols, terms
from ..syntax.tree import ONE, ZERO, Claim
from . import gibbs, means, pairs, squares
from .bench import Bench, ascending, summed, together
from .logarithms import Weighted, collected, given_away
from .task import Task

_MAX_TRIALS = 40  # proposals for one goal, so that a hopeless search ends soon
_MAX_REST, _MAX_REST_WITH_LOGS = 6, 2  # terms of a rest whose sign is worth asking for
_DEPTH = 3

Recipe = Callable[[Bench, Expr], Iterator[list[Weighted]]]


def by_slack(task: Task) -> Certificate:
    """The goal, by log t ≤ t − 1 at each term, by a sum of squares, or by one after the other."""
    gap = ascending(task.goal.claim).gap
    bench = Bench(task.goal)
    whole = bench.normal(gap)
    scale = bench.part(bench.common(terms(whole)), lambda atom: atom.kind is Kind.SUM)
    scale = scale.as_numer_denom()[0]  # a denominator may be needed, to make weights sum to one
    found = _Search(bench).find(bench.algebra.multiply(whole, 1 / scale), _DEPTH)
    if found is None:
        raise NotApplicable("no slack was found")
    return task.checked(slack=summed(found, bench.tree(scale)))


class _Search:
    """Each method returns a slack that leaves a rest of evident sign, if it finds one."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.trials = bench, 0

    def find(self, gap: Expr, depth: int) -> Slack | None:
        if not depth:
            return None
        recipes = (gibbs.mergers, means.of_sums, means.of_products, means.of_tangents)
        rests: list[tuple[Slack, Expr]] = []
        for slack, rest in chain(*(self._bounds(recipe, gap) for recipe in recipes)):
            if self._is_evident(rest):
                return slack
            if not collected(self.bench, rest)[0]:
                rests.append((slack, rest))
        if found := self._under_one_sum(gap, depth):
            return found
        for slack, rest in rests:
            if found := self._under_one_sum(rest, depth - 1):
                return together([slack, found])
        for slack, rest in self._bounds(means.of_ratio, gap) if depth > 1 else ():
            if found := self.find(rest, 1):
                return together([slack, found])
        return None

    def _may_try(self) -> bool:
        self.trials += 1
        return self.trials <= _MAX_TRIALS

    def _is_evident(self, rest: Expr) -> bool:
        bench = self.bench
        if bench.algebra.is_zero(rest) or all(bench.sign(term) <= NONNEGATIVE for term in terms(rest)):
            return True
        logs = any(bench.atoms[symbol].kind in (Kind.LOG, Kind.LOG0) for symbol in symbols(rest))
        short = len(terms(rest)) <= (_MAX_REST_WITH_LOGS if logs else _MAX_REST)
        return short and bench.sign(rest) <= NONNEGATIVE

    def _bounds(self, recipe: Recipe, gap: Expr) -> Iterator[tuple[Slack, Expr]]:
        """Each new slack that a recipe gets from log t ≤ t − 1, with what it leaves of the gap."""
        seen: list[list[Weighted]] = [[]]
        with suppress(Undecided):
            for weighted in recipe(self.bench, gap):
                if weighted in seen:
                    continue
                if not self._may_try():
                    return
                seen.append(weighted)
                with suppress(Undecided):
                    slack = together(given_away(self.bench, term) for term in weighted)
                    yield slack, gap - self.bench.normal(slack.tree)

    def _under_one_sum(self, gap: Expr, depth: int) -> Slack | None:
        bench = self.bench
        for body, bound, rest, by_rows in chain(squares.gatherings(bench, gap), pairs.pairings(bench, gap)):
            if not self._may_try():
                return None
            with suppress(Undecided):
                if (
                    body != 0
                    and self._is_evident(rest)
                    and (inner := self._of_term(body, depth if by_rows else 0))
                ):
                    return summed(inner, ONE, bound)
        return None

    def _of_term(self, body: Expr, depth: int) -> Slack | None:
        """The term of a sum may be its own slack. If not, it is a smaller problem of the same kind."""
        bench = self.bench
        weight = bench.common(terms(body))
        core = bench.algebra.multiply(body, 1 / weight)
        core = squares.with_whole_squares(bench, core)
        number, factors = bench.algebra.factor(core)
        odd = bench.algebra.multiply(number, *(base for base, e in factors.items() if e.is_Integer and e % 2))
        if self._is_evident(odd):
            return summed(Slack(bench.factored(core)), bench.tree(weight))
        if bench.known.extremes and bench.reasoner.holds(Claim(ZERO, "<=", bench.tree(core))):
            return summed(Slack(bench.tree(core)), bench.tree(weight))
        inner = self.find(bench.algebra.multiply(core), max(depth - 1, 0))
        return inner and summed(inner, bench.tree(weight))
