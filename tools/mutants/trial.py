"""What becomes of one mutant."""

import random
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import sympy as sp
from scipy.optimize import least_squares

from mathlib.proof.errors import Undecided
from mathlib.proof.judging.clock import Budget
from mathlib.proof.judging.judge import weigh
from mathlib.proof.search.integers import writers
from mathlib.proof.search.points import Sampler
from mathlib.proof.syntax.operations import ANALYTIC, Op
from mathlib.proof.syntax.tree import by_name
from mathlib.proof.tactics.strategy import prove
from tools.mutants.oracle import Oracle, mp

REFUTED, UNDECIDED, TRUE, UNSOUND = OUTCOMES = ["refuted", "undecided", "proved and true", "wrongly proved"]

# The search's own points have no denominator of 97.
FRESH = [sp.Rational(k, 97) for k in range(-150, 200) if k % 97]
POOLS = {"any": FRESH, "small": [k for k in FRESH if 0 < k < 1], "with zeros": [sp.S.Zero] * 100 + FRESH}
POOLS["zero"] = [sp.S.Zero]  # some hypotheses, such as that a divergence vanishes, hold at few other points
POOLS["halves apart"] = [sp.Rational(k, 2) + sp.Rational(5, 97) for k in range(-2, 3)]  # for sums of gaps


def kernel_accepts(goal, lemmas=(), *, tactics=True):
    """The kernel's own answer, with no search to cover for it."""
    try:
        Budget().run(lambda: prove(goal.scope, goal, lemmas, persist=tactics))
    except Undecided:
        return False
    return True


def outcome(mutant):
    """The kernel answers first and in full, so the search cannot hide a false proof."""
    goal, lemmas = mutant.goal, mutant.lemmas
    accepted = kernel_accepts(goal, lemmas)
    try:
        weighed = weigh(goal.scope, goal, lemmas, Budget())
    except RuntimeError:  # the search found a counterexample to what the kernel accepted
        return UNSOUND
    if weighed.counterexample:
        return UNSOUND if accepted else REFUTED
    if weighed.theorem is None:
        return UNDECIDED
    if witnesses := weighed.theorem.statement.witnesses:
        return TRUE if confirmed_for_some(goal, witnesses) else UNSOUND
    return TRUE if confirmed(goal) else UNSOUND


def confirmed(goal):
    """Whether the oracle finds points that meet the hypotheses, and the claim true at all of them."""
    trees = [goal.claim.gap, *(definition.body for definition in goal.definitions.values())]
    tolerance = 1e-9 if any(part.op in ANALYTIC for tree in trees for part in tree.walk()) else 1e-20
    results = [
        oracle.holds(goal.claim, tolerance)
        for oracle in _points(goal)
        if all(oracle.holds(hypothesis) for hypothesis in goal.conditions)
    ]
    return bool(results) and all(results)


def confirmed_for_some(goal, witnesses):
    """Whether, wherever the hypotheses hold, Newton's method finds witnesses that meet an equation."""
    results = []
    for oracle in islice(_points(goal), 0, None, 3):
        unknown = [entry for entry in oracle.values if entry[0] in witnesses]

        def gaps(values, oracle=oracle, unknown=unknown):
            moved = replace(
                oracle, values=oracle.values | dict(zip(unknown, map(mp.mpf, values), strict=True))
            )
            return [float(inner(goal.claim.gap)) for _, inner in moved.cases(by_name(goal.claim.gap.free))]

        if all(oracle.holds(hypothesis) for hypothesis in goal.conditions):
            results.append(least_squares(gaps, [0.0] * len(unknown), gtol=1e-14).cost < 1e-14)
    return goal.claim.relation == "==" and bool(results) and all(results)


def _points(goal):
    chance = random.Random(97)
    for lengths in [(2, 2, 2), (3, 2, 1), (2, 3, 2), (1, 4, 1)]:
        sizes = {name: lengths[place % 3] for place, name in enumerate(goal.symbolic_sizes)}
        if any(h.left.op is Op.INDEPENDENT for h in goal.hypotheses):
            sizes = {name: min(size, 2) for name, size in sizes.items()}
        # Some choices of whole numbers allow no point: z[i] > z[j] has none with i == j.
        choices = (list(_drawn(writer, sizes, chance)) for writer in islice(writers(goal, sizes, []), 4))
        yield from next(filter(None, choices), [])


def _drawn(writer, sizes, chance):
    sampler = Sampler(writer, chance, [])  # only moves a point onto the hypotheses
    sampler.styles |= POOLS
    for style in POOLS:
        with suppress(Undecided):
            if (point := sampler.draw(style, 20)) is not None:
                values = {
                    (name, place): _number(point[symbol])
                    for name, entries in writer.entries.items()
                    for place, symbol in entries.items()
                }
                values |= {entry: mp.mpf(k) for entry, k in writer.integers.items()}
                oracle = Oracle(writer.goal.definitions, sizes, values)
                yield oracle.independently(writer.independent) if writer.independent else oracle


def _number(value):
    return mp.mpf(value.evalf(mp.dps) if isinstance(value, sp.Basic) else value.mid)
