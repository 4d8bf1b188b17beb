"""The declarations that made a scope, kept so that one can be corrected and the rest made again."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from .errors import StatementError
from .notebook import CellRun
from .syntax.scope import Scope
from .syntax.tokens import tokens
from .syntax.vocabulary import CONSTANTS, USAGE

Call = tuple[str, tuple[Any, ...], dict[str, Any]]  # a method of a context, its arguments and its options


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

    def then(self, new: Declaration, left_out: list[Declaration]) -> "History":
        """Add a declaration, in place of any of the same kind and name. What was built on that follows it.

        Whatever then no longer makes sense goes to `left_out`.
        """
        if new.name not in self.scope:
            return self._with(new)
        place = next((k for k, old in enumerate(self.made) if old[:2] == new[:2]), None)
        if place is None:
            return self._with(new)
        with suppress(StatementError):
            return self._with(new)  # the same again
        return _inserted(self.made[:place], new, self.made[place + 1 :], left_out)

    def superseded_by(self, new: Declaration, context: object) -> list[Declaration]:
        """The hypotheses from earlier runs of a cell that give way to one which it assumes now.

        They are the same hypothesis, and any that the cell's code no longer spells out for this context.
        """
        if new.run is None:
            return []
        superseded = []
        for old in self.made:
            if old.run is None or old.run.cell_id != new.run.cell_id or old.run == new.run:
                continue
            if old.call == new.call and old.run.code == new.run.code:
                return [old]  # nothing was edited, so the cell's other hypotheses are still to come
            if old.call == new.call or not new.run.spells_out(context, *old.call):
                superseded.append(old)
        return superseded

    def deleted_from(self, run: CellRun, context: object) -> list[Declaration]:
        """The hypotheses that a cell once added to this context, if its code now adds none."""
        deleted = []
        for old in self.made:
            if old.run is None or old.run.cell_id != run.cell_id:
                continue
            if old.run.assumes_in(context) and not run.assumes_in(context):
                deleted.append(old)
        return deleted

    def without(self, withdrawn: list[Declaration], left_out: list[Declaration]) -> "History":
        """Make the declarations again, but for those that are withdrawn. `left_out` is as for `then`."""
        return _replayed([old for old in self.made if old not in withdrawn], None, left_out)

    def assuming(
        self, new: Declaration, superseded: list[Declaration], left_out: list[Declaration]
    ) -> "History":
        """Add a hypothesis, in place of those that it supersedes. `left_out` is as for `then`."""
        place = self._place_for(new, superseded)
        if place == len(self.made):
            return self._with(new)
        before = [old for old in self.made[:place] if old not in superseded]
        after = [old for old in self.made[place:] if old not in superseded]
        return _inserted(before, new, after, left_out)

    def _place_for(self, new: Declaration, superseded: list[Declaration]) -> int:
        """Where a hypothesis belongs. Order matters, since one about indices confines the later ones."""
        for old in superseded:
            if old.call == new.call:
                return self.made.index(old)
        if superseded:
            return self.made.index(superseded[0])
        if new.run is None:
            return len(self.made)
        # A line that was added to a cell goes before the hypotheses of the cells that followed it.
        is_past_own_cell = False
        for place, old in enumerate(self.made):
            if old.run is None:
                continue
            if old.run.cell_id == new.run.cell_id:
                is_past_own_cell = True
            elif is_past_own_cell:
                return place
        return len(self.made)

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
    if later.name in (*CONSTANTS, *USAGE):  # the earlier one may have meant the built-in e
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
