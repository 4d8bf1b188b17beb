"""Follow a recipe. Only the methods of a `Context` that are named here can be called, and only with data."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from .answering import asked
from .clock import Budget
from .context import Context
from .errors import StatementError
from .history import Call
from .questions import Question
from .recipes import Recipe
from .render.display import collected
from .syntax.scope import Scope

_DECLARING = {"index", "real", "positive", "nonnegative", "indicator", "integer", "distribution", "random"}
_DECLARING |= {"independent", "function", "assume", "define"}
_CLAIMING = {"derive", "prove", "theorem", "cite", "question"}


def context_of(setup: Iterable[Any]) -> Context:
    """A new context with these declarations."""
    c = Context()
    for call in setup:
        declare(c, call)
    return c


def declare(c: Context, call: Any) -> None:
    """Add one declaration to a context."""
    _call(c, call, _DECLARING)


def setup_of(c: Context) -> list[Call]:
    """The declarations that would make a context again."""
    return [declaration.call for declaration in c._history.made]


def scope_of(c: Context, where: str | None = None) -> Scope:
    """The scope in which a context reads a claim."""
    return c._under(where, Budget())


def question_of(recipe: Recipe) -> Question:
    """The question that a recipe asks, whatever else has been asked under its label."""
    return _question(json.dumps(recipe))


def replay(recipe: Recipe) -> Any:
    """The theorem or question that a recipe makes. Each is made once, and nothing is displayed."""
    return _replayed(json.dumps(recipe))


def revived(argument: Any) -> Any:
    """An argument, with each earlier theorem in it proved again."""
    if isinstance(argument, dict):
        theorem = replay(argument["use"])
        return Context().use(theorem, **argument["values"]) if "values" in argument else theorem
    return tuple(map(revived, argument)) if isinstance(argument, list | tuple) else argument


@lru_cache(maxsize=256)
def _replayed(text: str) -> Any:
    recipe = json.loads(text)
    return _call(context_of(recipe["setup"]), recipe["call"], _CLAIMING)


@lru_cache(maxsize=64)
def _question(text: str) -> Question:
    recipe = json.loads(text)
    return asked[_call(context_of(recipe["setup"]), recipe["call"], {"question"}).label]


def _call(c: Context, call: Any, allowed: set[str]) -> Any:
    method, arguments, options = call
    if method not in allowed:
        raise StatementError(f"{method!r} has no place here")
    with collected():
        return getattr(c, method)(*revived(arguments), **options)
