"""What `Context.check` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from types import FrameType
from typing import Any, Literal

from .judge import Outcome
from .notebook import would_go_unseen
from .render import words
from .search.counterexample import Counterexample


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

    status: Literal["proved", "refuted", "undecided"]
    detail: str
    counterexample: Counterexample | None = None
    subject: str = field(default="", compare=False)

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __repr__(self) -> str:
        return f"{self.status}: {self.detail}"

    def _with_subject(self) -> str:
        return f"{self.subject}\n    {self}" if self.subject else repr(self)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        """Write the verdict for IPython, as the value of a cell or as a part of that value."""
        first, *others = self._with_subject().splitlines()
        printer.text(first)
        for line in others:
            printer.break_()
            printer.text(line)


def reported(verdict: Verdict, subject: str, caller: FrameType) -> Verdict:
    """The verdict with its subject. If a notebook's code is about to throw it away, it is printed."""
    verdict = replace(verdict, subject=subject)
    if would_go_unseen(caller):
        print(verdict._with_subject())
    return verdict


def verdict_on(outcomes: Sequence[Outcome]) -> Verdict:
    """The verdict on several claims together, which is that on the worst."""
    for outcome in sorted(outcomes, key=lambda outcome: outcome.counterexample is None):
        if outcome.theorem is None:
            status: Literal["refuted", "undecided"] = "refuted" if outcome.counterexample else "undecided"
            return Verdict(status, outcome.why_not, outcome.counterexample)
    theorems = [outcome.theorem for outcome in outcomes if outcome.theorem is not None]
    witnesses = frozenset().union(*(theorem.statement.witnesses for theorem in theorems))
    return Verdict("proved", words.verdict([step for t in theorems for step in t.steps], witnesses))
