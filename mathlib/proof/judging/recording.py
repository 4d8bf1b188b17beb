"""Write down the recipe of each result, so that later recipes can refer to it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from ..kernel import Certificate
from ..recipes import Call, EarlierResult, Recipe, WrittenStep
from .history import History
from .lemmas import Use
from .theorems import Theorem

RECIPES: WeakKeyDictionary[Certificate, Recipe] = WeakKeyDictionary()


def recipe_for(
    history: History,
    results: Mapping[str, Theorem],
    call: Call,
    steps: Iterable[Sequence[Any]] = (),
    uses: Iterable[Use | Theorem] = (),
) -> Recipe:
    """The recipe of a call that has succeeded. `results` holds the theorems that it may name by label."""

    def earlier(use: Use | Theorem) -> EarlierResult:
        if isinstance(use, Theorem):
            return EarlierResult(RECIPES.get(use._certificate))
        theorem = results[use.theorem] if isinstance(use.theorem, str) else use.theorem
        return EarlierResult(RECIPES.get(theorem._certificate), use.values)

    written = [WrittenStep(line, reason, tuple(map(earlier, lemmas))) for line, reason, *lemmas in steps]
    return Recipe(history.calls, call, tuple(written), tuple(map(earlier, uses)))
