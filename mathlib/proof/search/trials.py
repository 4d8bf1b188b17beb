"""Try a claim at many points, looking for one where it certainly fails."""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import sympy as sp

from mathlib.locale import Message

from ..errors import StatementError, Undecided
from ..intervals import QUICK, Evaluator, Undefined, is_complex, precisions, sign
from ..syntax.operations import Op
from ..syntax.plain import plain
from ..syntax.scope import Goal
from ..syntax.tree import ALLOWED, OUTCOME
from .counterexample import Counterexample, is_short, named, rounded
from .exact import exactly_zero, is_exact, is_zero, plugged
from .forms import Abs, Written, step
from .integers import writers
from .points import STYLES, Point, Sampler
from .writeout import Indices, Writer

_CALCULUS = (sp.Limit, sp.Integral, sp.Sum)
_QUICK = ["plain", "fraction", "edge"]
_THOROUGH = [*STYLES, "nearby", "edge", "nearby"]
_NUDGES = (sp.Rational(1, 1000), sp.Rational(-1, 1000))


class Search:
    """`admitted` lists the points that were found to meet the hypotheses, each with its writer.

    The search has no value for a limit, an integral or a series. It can only find something else undefined.
    """

    def __init__(self, goal: Goal) -> None:
        self.goal, self.chance = goal, random.Random(0)
        self.admitted: list[tuple[Writer, Point]] = []
        trees = [goal.claim.gap, *(hypothesis.gap for hypothesis in goal.hypotheses)]
        self.numbers = sorted({part.value for tree in trees for part in tree.walk() if part.op is Op.NUM})
        # With independent entries the outcomes multiply, so each has just two.
        independent = any(hypothesis.left.op is Op.INDEPENDENT for hypothesis in goal.hypotheses)
        self._settled = {OUTCOME.size: 2} if independent else {}
        self._samplers: dict[tuple[tuple[int, ...], bool], list[Sampler]] = {}

    @property
    def convincing(self) -> bool:
        """Whether the hypotheses were seen to hold, and at more than one value of each symbolic size."""
        seen = [writer.sizes for writer, _ in self.admitted]
        varied = [name for name in self.goal.symbolic_sizes if name not in self._settled]
        return bool(seen) and all(len({sizes[name] for sizes in seen}) > 1 for name in varied)

    def samplers(self, sizes: tuple[int, ...], thorough: bool) -> list[Sampler]:
        """The samplers for these values of the symbolic sizes: one for each choice of the whole numbers."""
        several = thorough and any(v.domain == "integer" for v in self.goal.variables.values())
        if (sizes, several) not in self._samplers:
            made = self._samplers[sizes, several] = []
            chosen = writers(self.goal, dict(zip(self.goal.symbolic_sizes, sizes, strict=True)), self.numbers)
            numbers, most = list(map(sp.Integer, self.numbers)), 2 if not several else 4 if sizes else 16
            with suppress(Undecided):
                made.extend(Sampler(writer, self.chance, numbers) for writer in islice(chosen, most))
        return self._samplers[sizes, several]

    def _sizes(self, thorough: bool) -> list[tuple[int, ...]]:
        """The sizes to try, small and mixed ones first."""
        count = len(self.goal.symbolic_sizes)
        mixed = [tuple((3, 2, 1)[(place + turn) % 3] for place in range(count)) for turn in range(3)]
        plans = [(2,) * count, *mixed, (1,) * count]
        if thorough:
            # Many equations need many entries, and a number in the statement may mark where it fails.
            equations = sum(hypothesis.relation == "==" for hypothesis in self.goal.hypotheses)
            roomy = range(6, min(equations, 6) + 5) if count == 1 else ()
            larger = [3, 4, 5, *roomy, *(n + d for n in self.numbers if 3 < n <= 30 for d in (0, 1))][:12]
            plans += [
                tuple(n if k == place else 2 for k in range(count)) for n in larger for place in range(count)
            ]
        return list(
            dict.fromkeys(tuple(map(self._settled.get, self.goal.symbolic_sizes, plan)) for plan in plans)
        )

    def run(self, *, thorough: bool, until_convincing: bool = False) -> Counterexample | None:
        """The first counterexample among the points, quick ones or thorough."""
        for sampler in (each for sizes in self._sizes(thorough) for each in self.samplers(sizes, thorough)):
            with suppress(Undecided):
                sampler.insistent = thorough
                for point in self._points(sampler, thorough):
                    self.admitted.append((sampler.writer, point))
                    # More digits are tried only on a few points, as they cost more and rarely tell.
                    closely = not point or (thorough and self.chance.random() < 0.1)
                    if found := self._try(sampler.writer, point, thorough, closely):
                        return found
                    if until_convincing and self.convincing:
                        return None
        return None

    def _points(self, sampler: Sampler, thorough: bool) -> Iterator[Point]:
        """Points that meet the hypotheses: drawn ones, and if `thorough`, roots."""
        writer, claim = sampler.writer, self.goal.claim
        gap = Written(sp.S.Zero, ())
        with suppress(Undecided):  # a claim that cannot be written out still has hypotheses to meet
            gap = writer.write(claim.gap, writer.cases(claim.gap)[0])
        # The dearer each point, the fewer of them.
        dear = any(size > 3 for size in writer.sizes.values())
        repeats = 1 if dear else (1 if writer.sizes else 3) * (2 if thorough else 1)
        drawn: list[Point] = []
        for attempt, style in enumerate((_THOROUGH if thorough else _QUICK) * repeats):
            # Centred values are the likeliest to meet hypotheses on moments, so they get the most tries.
            tries = 4 if not thorough else 24 if style == "centred" else 6
            point = sampler.draw(style, tries)
            if point is not None and not (is_exact(point) and point in filter(is_exact, drawn)):
                drawn.append(point)
                yield point
            elif not (attempt or thorough) and (point := sampler.draw("zero")) is not None:
                yield point  # the hypotheses are hard to meet, and for a quick look this will do
                return
            if attempt >= len(STYLES) and not drawn:
                return  # at this size the hypotheses seem impossible to meet
        if not thorough or not drawn:
            return
        # Where a denominator vanishes, or the two sides meet.
        suspects = [condition.args[0] for condition in gap.conditions]
        suspects += sorted((part.args[0] for part in gap.expr.atoms(step)), key=str)
        suspects += [gap.expr] * (claim.relation != "==")
        for suspect in [s for s in dict.fromkeys(suspects) if not s.has(*_CALCULUS)][:8]:
            if any(size > 2 for size in writer.sizes.values()) and len(suspect.free_symbols) > 4:
                continue
            with suppress(Undecided):
                for root in sampler.roots(suspect, drawn[0]):
                    yield from _around(sampler, root, drawn[0])

    def at(self, writer: Writer, point: Point) -> Counterexample | None:
        """Try one chosen point."""
        with suppress(Undecided):
            if Sampler(writer, self.chance, []).admits(point):
                return self._try(writer, point, thorough=True, closely=True)
        raise StatementError(Message("call.values-not-allowed"))

    def allows(self, sizes: dict[str, int]) -> bool:
        """Whether the hypotheses were found to hold somewhere at these sizes, whatever the others are."""
        names = self.goal.symbolic_sizes
        plans = (tuple(map(sizes.get, names, plan)) for plan in self._sizes(True))
        for sampler in (each for plan in dict.fromkeys(plans) for each in self.samplers(plan, True)):
            sampler.insistent = True
            if any(sampler.draw(style) is not None for style in _THOROUGH):
                return True
        return False

    def _try(self, writer: Writer, point: Point, thorough: bool, closely: bool) -> Counterexample | None:
        """Try the claim at one point, for some values of its indices, and if `closely` with more digits."""
        cases, most = writer.cases(self.goal.claim.gap), 16 if thorough else 4
        if len(cases) > most:  # always the same ones, so that their written forms are reused
            cases = [cases[0], *random.Random(0).sample(cases[1:], most - 1)]
        digits: tuple[int, ...] = (QUICK,)
        with suppress(Undecided):
            digits = precisions(writer.write(self.goal.claim.gap, cases[0]).expr) if closely else digits
        for bits in digits:
            value = Evaluator(point, bits)
            for case in cases:
                with suppress(Undecided):
                    if found := self._try_case(writer, case, value, thorough):
                        return found
        return None

    def _try_case(
        self, writer: Writer, case: Indices, value: Evaluator, exact: bool
    ) -> Counterexample | None:
        """A counterexample, if the claim is certainly undefined or false here. `exact` adds algebra."""
        claim, point = self.goal.claim, dict(value.point)
        left, right = (writer.write(side, case) for side in (claim.left, claim.right))
        conditions = left.conditions + right.conditions
        for condition in sorted(conditions, key=lambda c: (c.kink, c.operation == "converges")):
            try:
                condition.test(value, partial(is_zero, value=value, by_algebra=exact))
            except Undefined:
                if condition.kink:
                    raise
                return Counterexample(named(writer, case, point), undefined=plain(condition.source))

        allowed, gap = ALLOWED[claim.relation], right.expr - left.expr
        sides = [value(left.expr), value(right.expr)]
        if claim.relation not in ("==", "!=") and any(map(is_complex, sides)):
            return None
        signs = sign(value(gap))
        if exact and len(signs) > 1 and 0 not in allowed and exactly_zero(gap, point):
            signs = {0}
        if signs & allowed:
            return None
        shown = rounded(sides)
        settled = is_exact(point) and all(v.is_Rational for v in point.values())
        exactly = shown if settled else [_exactly(side.expr, point) for side in (left, right)]
        short = (
            c if c.is_Rational and is_short(c.p, c.q) else s for c, s in zip(exactly, shown, strict=True)
        )
        left_value, right_value = short
        return Counterexample(
            named(writer, case, point), left_value, right_value, independent=bool(writer.independent)
        )


def _exactly(expr: sp.Expr, point: Point) -> sp.Expr:
    """The exact value at a point, or NaN. Intervals cannot tell that exp(log(3)) is 3."""
    with suppress(Undecided):
        if is_exact(point):
            return plugged(expr, point).replace(Abs, sp.Abs)
    return sp.nan


def _around(sampler: Sampler, root: Point, start: Point) -> Iterator[Point]:
    """A root, and points just beside it, as far as they can be made to meet the hypotheses."""
    beside = [{s: v + nudge * (v or 1) if v != start[s] else v for s, v in root.items()} for nudge in _NUDGES]
    for point in [root, *beside]:
        with suppress(Undecided):
            if sampler.admits(point) or sampler.settle(point):
                yield point
