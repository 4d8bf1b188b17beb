"""Find out what an expression really depends on, by changing its variables and watching its value."""

from collections.abc import Collection
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

from ..errors import Undecided
from ..intervals import Evaluator, sign
from .points import Point, Sampler
from .trials import Search
from .writeout import Writer

Sample = tuple[Writer, Point]

_MAX_SAMPLES = 12
_MAX_CASES = 4  # values of the free indices, for each pair of samples


def varies(search: Search, fixed: Collection[str] = ()) -> bool:
    """Whether the left side of a claim was seen to change while these variables and sizes stayed fixed.

    The search must have been run. Only points that meet the hypotheses are compared.
    """
    for first, second in permutations(search.admitted[:_MAX_SAMPLES], 2):
        if any(first[0].sizes[size] != second[0].sizes[size] for size in first[0].sizes if size in fixed):
            continue
        with suppress(Undecided):
            mixed = _mixed(first, second, fixed)
            writer, point = mixed
            if Sampler(writer, search.rng, []).admits(point) and _differ(first, mixed):
                return True
    return False


def _mixed(first: Sample, second: Sample, fixed: Collection[str]) -> Sample:
    """The second sample, with the fixed variables set as they are in the first."""
    (writer, point), (other, other_point) = first, second
    integers = {entry: value for entry, value in writer.integers.items() if entry[0] in fixed}
    symbols = [symbol for name in writer.entries if name in fixed for symbol in writer.entries[name].values()]
    if integers:
        other = Writer(other.goal, other.sizes, {**other.integers, **integers})
    return other, {**other_point, **{symbol: point[symbol] for symbol in symbols}}


def _differ(first: Sample, second: Sample) -> bool:
    """Whether the left side certainly has different values at two samples, at the same indices."""
    left = first[0].goal.claim.left
    shared = [case for case in first[0].cases(left) if case in second[0].cases(left)]
    for case in shared[:_MAX_CASES]:
        values = [Evaluator(point)(writer.write(left, case).expr) for writer, point in (first, second)]
        arithmetic = Evaluator({})
        if 0 not in sign(arithmetic.add(values[0], arithmetic.multiply(Fraction(-1), values[1]))):
            return True
    return False
