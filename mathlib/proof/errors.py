"""What the checker raises."""

from typing import Any

RUN_CELLS_ABOVE = "choose Run > Run All Above Selected Cell, then run this cell again"
RESTART = "choose Kernel > Restart Kernel and Run up to Selected Cell"


class _Explained(Exception):
    """An error whose message says everything, so that a notebook need show no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"\x1b[1m{type(self).__name__}\x1b[0m: {self._message_in_notebook()}"]

    def _message_in_notebook(self) -> str:
        return str(self)


class StatementError(_Explained, ValueError):
    """A statement or declaration is malformed. The message points at the place.

    If the cure is different in a notebook, `in_notebook` is shown there in place of `problem`.
    """

    def __init__(self, problem: str, text: str = "", position: int = 0, *, in_notebook: str = "") -> None:
        place = ""
        if text:
            start = max(0, position - 60)
            excerpt = "".join(c if c.isprintable() else " " for c in text[start : position + 40])
            place = f"\n    {excerpt}\n    {' ' * (position - start)}^"
        super().__init__(problem + place)
        self._notebook_message = (in_notebook or problem) + place

    @classmethod
    def undeclared(cls, problem: str, remedy: str, text: str = "", position: int = 0) -> "StatementError":
        """The error for an unknown name. In a notebook, the cell that declares it may not have been run."""
        in_notebook = f"{problem}. If it comes from a cell above, {RUN_CELLS_ABOVE}. Otherwise, {remedy}"
        return cls(f"{problem}; {remedy}", text, position, in_notebook=in_notebook)

    @classmethod
    def taken(cls, name: str) -> "StatementError":
        """The error for a name that is in use. In a notebook, a line since deleted may have declared it."""
        problem = f"{name} is declared already, as another kind of thing; choose another name"
        return cls(problem, in_notebook=f"{problem}. Or delete the line that declared it, and {RESTART}")

    def _message_in_notebook(self) -> str:
        return self._notebook_message


class ProofError(_Explained):
    """A step is false or could not be proved, or a claim could not be refuted."""


class Undecided(Exception):
    """One line of reasoning or evaluation has run out. Callers see a verdict, never this exception.

    The `wording` has a ``{}`` for each of the `subjects`, which may be trees, claims or other obstacles.
    `syntax.plain.explained` makes a sentence of them. `missing` is a `Claim` that would have let the work go
    on, if there is one, and the `remarks` are other obstacles that were met on the way.
    """

    def __init__(self, wording: str, *subjects: object, missing: Any = None) -> None:
        super().__init__(wording, *subjects)
        self.wording, self.subjects, self.missing = wording, subjects, missing
        self.remarks: list[Undecided] = []


class TooLarge(Undecided):
    """The work has passed a limit on time or size."""


class IllFormed(Undecided):
    """A tree was about to be built with an operand that does not fit its place."""
