"""The calls that made a result, as plain data, so that a reader's browser can make it again."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Call:
    """A call of one method of a `Context`. Its arguments and options are strings, numbers or None."""

    method: str
    arguments: tuple[Any, ...]
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class EarlierResult:
    """A theorem that a recipe draws on. It has `values` if it was passed through `use`."""

    recipe: "Recipe | None"  # None for a theorem that the checker supplied itself
    values: Mapping[str, str | int] | None = field(default=None, hash=False)

    @property
    def label(self) -> str:
        """Its label, or its statement if it came from `prove`."""
        return self.recipe.label if self.recipe else ""


@dataclass(frozen=True)
class WrittenStep:
    """One step of a derivation, as its author wrote it."""

    line: str
    reason: str
    lemmas: tuple[EarlierResult, ...] = ()


@dataclass(frozen=True)
class Recipe:
    """How a theorem or a question was made: the declarations in `setup`, and then `call`.

    The arguments of `call` are followed by the `steps` of a derivation, or by the earlier results in `lemmas`
    that were passed to `prove` or `theorem`.
    """

    setup: tuple[Call, ...]
    call: Call
    steps: tuple[WrittenStep, ...] = ()
    lemmas: tuple[EarlierResult, ...] = ()

    @property
    def label(self) -> str:
        """The label of the theorem or the question."""
        return self.call.arguments[0]

    @property
    def start(self) -> str:
        """The first line of a derivation."""
        return self.call.arguments[1]

    @property
    def where(self) -> str | None:
        """The condition to which the claim is confined, if there is one."""
        return self.call.options.get("where")

    def to_json(self) -> dict[str, Any]:
        """The recipe as dicts and sequences, ready for `json.dumps`."""
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Recipe":
        """The recipe that `to_json` wrote."""
        steps = [
            WrittenStep(step["line"], step["reason"], tuple(map(_earlier_result, step["lemmas"])))
            for step in data["steps"]
        ]
        lemmas = map(_earlier_result, data["lemmas"])
        return cls(tuple(map(_call, data["setup"])), _call(data["call"]), tuple(steps), tuple(lemmas))


def _call(data: Mapping[str, Any]) -> Call:
    return Call(data["method"], tuple(data["arguments"]), data["options"])


def _earlier_result(data: Mapping[str, Any]) -> EarlierResult:
    return EarlierResult(Recipe.from_json(data["recipe"]) if data["recipe"] else None, data["values"])
