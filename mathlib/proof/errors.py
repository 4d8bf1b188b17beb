"""What the checker raises."""

from typing import Any

from mathlib.locale import Audience, Message


class _CheckerError(Exception):
    """An error whose message says everything, so that a notebook need show no traceback."""

    def words(self, audience: Audience) -> str:
        """The message, worded for the place where it will be read."""
        problem = self.args[0]
        return problem.words(audience) if isinstance(problem, Message) else str(problem)

    def __str__(self) -> str:
        return self.words(Audience.PYTHON)

    def _render_traceback_(self) -> list[str]:
        return [f"\x1b[1m{type(self).__name__}\x1b[0m: {self.words(Audience.NOTEBOOK)}"]


class StatementError(_CheckerError, ValueError):
    """A statement or declaration is malformed. The message points at the place."""

    def __init__(self, problem: Message, text: str = "", position: int = 0) -> None:
        super().__init__(problem, text, position)
        self.problem, self.text, self.position = problem, text, position

    def words(self, audience: Audience) -> str:
        """The problem, and under it the text with a pointer to the place."""
        if not self.text:
            return super().words(audience)
        start = max(0, self.position - 60)
        excerpt = "".join(c if c.isprintable() else " " for c in self.text[start : self.position + 40])
        return f"{super().words(audience)}\n    {excerpt}\n    {' ' * (self.position - start)}^"


class ProofError(_CheckerError):
    """A step is false or could not be proved, or a claim could not be refuted."""


class Dropped(UserWarning):
    """A correction has left an earlier declaration without meaning. Its one argument is a `Message`."""


class Undecided(Exception):
    """One line of reasoning or evaluation has run out. Callers see a verdict, never this exception.

    The fields of the `message` may be trees, claims or other obstacles; `syntax.plain.explained` writes them
    out. `missing` is a `Claim` that would have let the work go on, if there is one, and the `remarks` are
    other obstacles that were met on the way.
    """

    def __init__(self, message: Message, *, missing: Any = None) -> None:
        super().__init__(message)
        self.message, self.missing = message, missing
        self.remarks: list[Undecided] = []


class NotApplicable(Undecided):
    """A method does not work here, and its caller should try another. The `reason` is only for developers."""

    def __init__(self, reason: str) -> None:
        super().__init__(Message("obstacle.not-applicable"))
        self.add_note(reason)


class TooLarge(Undecided):
    """The work has passed a limit on time or size."""


class IllFormed(Undecided):
    """A tree was about to be built with an operand that does not fit its place."""
