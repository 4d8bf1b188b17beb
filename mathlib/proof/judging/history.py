"""The declarations that made a scope, kept so that one can be corrected and the rest made again."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..errors import StatementError
from ..recipes import Call
from ..syntax.scope import Scope
from ..syntax.tokens import tokens
from ..syntax.vocabulary import BUILT_INS, CONSTANTS
from .notebook import CellRun


class Declaration(NamedTuple):
    """One change to a scope: the name that it declares, if any, its text, and the call that asks for it."""

    kind: Literal["index", "variable", "definition", "hypothesis"]
    name: str
    text: str
    apply: Callable[[Scope], Scope]
    call: Call
    run: CellRun | None = None  # for a hypothesis, the run of a notebook's cell that assumed it
    confines: frozenset[str] = frozenset()  # for a hypothesis on indices alone, the names of those indices

    def mentions(self, names: Iterable[str]) -> bool:
        return not {token for token, _ in tokens(self.text) if token}.isdisjoint(names)


@dataclass(frozen=True)
class History:
    """A scope, and the declarations that made it."""

    scope: Scope = field(default_factory=Scope)
    made: tuple[Declaration, ...] = ()

    @property
    def calls(self) -> tuple[Call, ...]:
        """The calls that would make this scope again."""
        return tuple(declaration.call for declaration in self.made)

    def then(self, new: Declaration, left_out: list[Declaration]) -> "History":
        """Add a declaration, in place of any of the same kind and name. What was built on that follows it.

        Whatever then no longer makes sense goes to `left_out`.
        """
        if new.name not in self.scope:
            return self._with(new)
        declared = [(old.kind, old.name) for old in self.made]
        if (new.kind, new.name) not in declared:
            return self._with(new)
        with suppress(StatementError):
            return self._with(new)  # this succeeds only if it repeats the old declaration
        place = declared.index((new.kind, new.name))
        return _inserted(self.made[:place], new, self.made[place + 1 :], left_out)

    def without(self, withdrawn: list[Declaration], left_out: list[Declaration]) -> "History":
        """Make the declarations again, but for those that are withdrawn. `left_out` is as for `then`."""
        return _replayed([old for old in self.made if old not in withdrawn], None, left_out)

    def inserting(
        self, new: Declaration, place: int, withdrawn: list[Declaration], left_out: list[Declaration]
    ) -> "History":
        """Put a hypothesis at a place among the others, and withdraw some. `left_out` is as for `then`."""
        if place == len(self.made):
            return self._with(new)
        before = [old for old in self.made[:place] if old not in withdrawn]
        after = [old for old in self.made[place:] if old not in withdrawn]
        return _inserted(before, new, after, left_out)

    def _with(self, new: Declaration) -> "History":
        scope = new.apply(self.scope)
        if scope is self.scope and new.run is None:
            return self
        confined = scope.restrictions[len(self.scope.restrictions) :]
        confines = frozenset(index.name for condition in confined for index in condition.free)
        return History(scope, self.made + (new._replace(confines=confines),))  # noqa: RUF005


def _inserted(
    before: Sequence[Declaration], new: Declaration, after: Sequence[Declaration], left_out: list[Declaration]
) -> History:
    """Make the declarations again, with the new one between the others if it can be read there."""
    if not new.mentions(later.name for later in after):
        with suppress(StatementError):
            return _replayed([*before, new, *after], new, left_out)
    # It needs a later name or hypothesis, so it goes last, with all that needs it.
    waiting, ready = [new], []
    for later in after:
        if later.mentions(other.name for other in waiting) or any(
            _must_follow(later, other, is_new=other is new) for other in waiting
        ):
            waiting.append(later)
        else:
            ready.append(later)
    return _replayed([*before, *ready, *waiting], new, left_out)


def _must_follow(later: Declaration, earlier: Declaration, *, is_new: bool) -> bool:
    """Whether their order decides what the earlier one means, or whether one confines the other."""
    if later.name in (*CONSTANTS, *BUILT_INS):  # the earlier one may have meant the built-in e
        return not is_new and earlier.mentions([later.name])
    if later.kind != "hypothesis" or earlier.kind != "hypothesis":
        return False
    return later.mentions(earlier.confines) or earlier.mentions(later.confines)


def _replayed(
    declarations: list[Declaration], new: Declaration | None, left_out: list[Declaration]
) -> History:
    """Only a fault in the new declaration is an error. A hypothesis goes when one that confined it does."""
    history = History()
    for declaration in declarations:
        if declaration.kind == "hypothesis" and any(declaration.mentions(lost.confines) for lost in left_out):
            left_out.append(declaration)
            continue
        try:
            history = history._with(declaration)
        except StatementError:
            if declaration is new:
                raise
            left_out.append(declaration)
    return history
