"""What `Context.check` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, Literal, NamedTuple

from mathlib.locale import Audience, Message

from ..render import words
from ..search.counterexample import Counterexample
from .judge import Outcome
from .notebook import in_notebook, is_discarded

Status = Literal["proved", "refuted", "undecided"]
_SUMMARIES = {"proved": "verdict.proved", "refuted": "verdict.refuted", "undecided": "verdict.undecided"}


class Ruling(NamedTuple):
    """A verdict before it is put into words."""

    status: Status
    detail: Message
    counterexample: Counterexample | None = None

    @property
    def summary(self) -> Message:
        """The status, and then the detail."""
        return Message(_SUMMARIES[self.status], detail=self.detail)


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of one check. It is true in an ``if`` only when the claim is proved.

    Attributes
    ----------
    status
        "proved", "refuted" or "undecided".
    detail
        For which sizes and under which hypotheses it was proved, where it fails, or what stood in the way.
    counterexample
        Where a refuted claim fails; otherwise None.
    subject
        The claim or the answer that was checked. A notebook shows it above the verdict.
    """

    status: Status
    detail: str
    counterexample: Counterexample | None = None
    subject: str = field(default="", compare=False)

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __repr__(self) -> str:
        return str(Message(_SUMMARIES[self.status], detail=self.detail))

    def _with_subject(self) -> str:
        return f"{self.subject}\n    {self}" if self.subject else repr(self)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        """Write the verdict for IPython, as the value of a cell or as a part of that value."""
        first, *others = self._with_subject().splitlines()
        printer.text(first)
        for line in others:
            printer.break_()
            printer.text(line)


def report(ruling: Ruling, subject: str, caller: FrameType) -> Verdict:
    """Put a ruling into words for Python. If a notebook's code is about to throw it away, print it."""
    audience = Audience.NOTEBOOK if in_notebook() else Audience.PYTHON
    verdict = Verdict(ruling.status, ruling.detail.words(audience), ruling.counterexample, subject)
    if is_discarded(caller):
        print(verdict._with_subject())
    return verdict


def ruling_on(outcomes: Sequence[Outcome]) -> Ruling:
    """Rule on several claims together: refuted if any is refuted, and proved only if all are proved."""
    for outcome in outcomes:
        if outcome.counterexample:
            return Ruling("refuted", outcome.why_not, outcome.counterexample)
    theorems = []
    for outcome in outcomes:
        if outcome.theorem is None:
            return Ruling("undecided", outcome.why_not)
        theorems.append(outcome.theorem)
    steps = [step for theorem in theorems for step in theorem.steps]
    witnesses = frozenset().union(*(theorem.statement.witnesses for theorem in theorems))
    return Ruling("proved", words.how_proved(steps, witnesses))
