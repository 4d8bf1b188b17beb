"""The calls that made a result, as plain data, so that it can be made again in another process.

A call is ``[method, arguments, options]``. A recipe is ``{"setup": [call, ...], "call": call}``, in which an
earlier theorem appears as ``{"use": recipe, "values": {...}}``.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from .history import Call, History
from .lemmas import Use
from .theorems import Theorem

Recipe = dict[str, Any]

_recipes: WeakKeyDictionary[Theorem, Recipe] = WeakKeyDictionary()


def recipe(history: History, results: Mapping[str, Theorem], call: Call) -> Recipe:
    """A call that has succeeded, with the declarations that it was made under."""

    def plain(argument: Any) -> Any:
        if isinstance(argument, Theorem):
            return {"use": _recipes.get(argument)}  # one that a tactic supplied has none
        if isinstance(argument, Use):
            theorem = results[argument.theorem] if isinstance(argument.theorem, str) else argument.theorem
            return plain(theorem) | {"values": argument.values}
        if isinstance(argument, Sequence) and not isinstance(argument, str):
            return list(map(plain, argument))
        return argument

    return {"setup": [plain(declaration.call) for declaration in history.made], "call": plain(call)}


def remember(theorem: Theorem, made_by: Recipe) -> None:
    """Note a theorem's recipe, for those of the theorems that use it."""
    _recipes[theorem] = made_by
