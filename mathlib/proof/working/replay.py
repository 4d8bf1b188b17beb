"""Follow a recipe. Only the methods of a `Context` that are named here can be called, and only with data."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from mathlib.locale import Message

from ..context import Context
from ..errors import StatementError
from ..judging.answering import asked
from ..judging.lemmas import Use
from ..judging.questions import Question
from ..judging.theorems import Theorem
from ..recipes import Call, EarlierResult, Recipe
from ..render import Block, block_of, capture_displays

_DECLARING = {
    *("index", "real", "positive", "nonnegative", "indicator", "integer", "distribution", "random"),
    *("independent", "function", "assume", "define"),
}
_PROVING = {"derive", "prove", "theorem", "cite"}


def declarations_of(context: Context) -> tuple[Call, ...]:
    """The calls that would make a context again."""
    return context._history.calls


def declare(context: Context, calls: Iterable[Call]) -> Context:
    """Make these declarations in a context, and return it."""
    for call in calls:
        _call(context, call, _DECLARING)
    return context


def prove_recipe(recipe: Recipe) -> Block:
    """Prove a recipe's theorem again, and return its layout."""
    return block_of(_theorem_of(recipe)._certificate)


@lru_cache(maxsize=64)
def question_of(recipe: Recipe) -> Question:
    """The question that a recipe asks, whatever else has been asked under its label."""
    _call(declare(Context(), recipe.setup), recipe.call, {"question"})
    return asked[recipe.label]


def prove_again(earlier: EarlierResult) -> Theorem | Use:
    """Prove an earlier result again, and return it in the form in which it was passed."""
    if earlier.recipe is None:
        raise StatementError(Message("recipe.missing"))
    theorem = _theorem_of(earlier.recipe)
    return theorem if earlier.values is None else Use(theorem, dict(earlier.values))


@lru_cache(maxsize=256)
def _theorem_of(recipe: Recipe) -> Theorem:
    steps = [(step.line, step.reason, *map(prove_again, step.lemmas)) for step in recipe.steps]
    context = declare(Context(), recipe.setup)
    return _call(context, recipe.call, _PROVING, *steps, *map(prove_again, recipe.lemmas))


def _call(context: Context, call: Call, allowed: set[str], *more_arguments: object) -> Any:
    if call.method not in allowed:
        raise StatementError(Message("recipe.method", method=repr(call.method)))
    with capture_displays():
        return getattr(context, call.method)(*call.arguments, *more_arguments, **call.options)
