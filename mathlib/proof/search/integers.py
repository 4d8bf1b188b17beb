"""Choose values for labels and other whole numbers. Subscripts depend on them, so they are chosen first."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ..errors import Undecided
from ..syntax.definitions import Named
from ..syntax.scope import Goal
from .points import Sampler
from .writeout import Entry, Writer

_TRIES = 60
_SMALL_VALUES = range(-3, 6)
_MAX_NEARBY = 1000  # the neighbours of a number in the statement are tried only if it is below this


def writers(goal: Goal, sizes: dict[str, int], numbers: Sequence[int]) -> Iterator[Writer]:
    """Yield a writer for each of some random choices of the integer variables.

    Each choice meets the hypotheses that are about integers alone. `numbers` are those in the statement.
    """
    variables = Named((name, v) for name, v in goal.variables.items() if v.domain == "integer")
    if not variables:
        yield Writer(goal, sizes)
        return
    hypotheses = tuple(h for h in goal.hypotheses if goal.scope.depends(h.gap) <= variables.keys())
    integer_goal = replace(goal, variables=variables, hypotheses=hypotheses)
    layout = Writer(integer_goal, sizes)
    pool = list(_SMALL_VALUES)
    for number in numbers:
        if number < _MAX_NEARBY:
            for value in (number - 1, number, number + 1):
                pool += [value, -value]
    rng = random.Random(0)
    seen: list[dict[Entry, int]] = []
    for _ in range(_TRIES):
        integers = {
            (name, place): rng.choice(layout.span(v.size) if v.size else pool)
            for name, v in variables.items()
            for place in layout.entries[name]
        }
        if integers not in seen:
            seen.append(integers)
            with suppress(Undecided):
                if Sampler(Writer(integer_goal, sizes, integers), rng, []).admits({}):
                    yield Writer(goal, sizes, integers)
