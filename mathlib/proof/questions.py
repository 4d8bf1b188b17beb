"""Questions whose answer is a formula or a number, and the check of a reader's answer."""

from collections.abc import Iterator
from dataclasses import dataclass

from .bounds import MAX_LENGTH
from .clock import Budget
from .declarations import in_time
from .errors import StatementError
from .judge import judge
from .render import blocks
from .render.asked import Asked
from .render.printer import Printer
from .syntax.answers import as_meant, decimal_places
from .syntax.arrays import Array, spelt
from .syntax.functions import FUNCTIONS
from .syntax.parser import parse_array
from .syntax.plain import plain
from .syntax.reader import Syntax, read
from .syntax.scope import Scope
from .syntax.tree import Claim, fn, ratio
from .syntax.vocabulary import USAGE, built_in
from .verdict import Verdict, verdict_on

_EVERYDAY = {name for name, _ in FUNCTIONS} | {"delta", "Max", "Min"}  # allowed unless a question bars them


@dataclass(frozen=True)
class Question:
    """An expression to be put in other terms. An answer may name only what is in `using`."""

    scope: Scope
    value: str
    using: tuple[str, ...]
    without: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        parse_array(self.scope, self.value)
        for name in (*self.using, *self.without):
            if name not in self.scope.names and name not in USAGE:
                raise StatementError(f"{name} is neither declared nor part of the language")

    def read(self, text: str) -> Array:
        """An answer, provided that it is one expression of the right shape, in the symbols allowed."""
        wanted = parse_array(self.scope, self.value)
        if isinstance(text, str) and len(text) <= MAX_LENGTH:
            text = as_meant(self.scope, text, is_list=len(wanted.shape) == 1)
        sides, relations = read(text)
        if relations:
            raise StatementError("type just the answer, with no relation", text, sides[1].position)
        for part in self._barred(sides[0]):
            allowed = f"; you may use {', '.join(self.using)}" if self.using else "; give a number"
            raise StatementError(f"the answer may not contain {part.text}{allowed}", text, part.position)
        answer = parse_array(self.scope, text)
        if answer.shape != wanted.shape:
            raise StatementError(f"this is {spelt(answer.shape)}, but the answer is {spelt(wanted.shape)}")
        return answer

    def preview(self, text: str) -> str:
        """An answer as TeX."""
        return in_time(lambda: Printer(self.scope)(self.read(text).whole))

    def check(self, text: str) -> Verdict:
        """Whether an answer equals the value, wherever the hypotheses hold."""
        budget = Budget()
        claim = in_time(
            lambda: Claim(self.read(text).whole, "==", parse_array(self.scope, self.value).whole), budget
        )
        verdict = verdict_on([judge(self.scope, claim, [], budget)])
        if found := verdict.counterexample:
            if places := self._rounded_to(text, claim, budget):
                advice = (
                    f"your answer agrees to {places} decimal places; give it exactly, or rounded as asked"
                )
                return Verdict("undecided", advice)
            return Verdict("refuted", found.described("your answer", "the right one"), found)
        if not verdict:  # the checker's own account of what is left over would give the answer away
            advice = "no mistake was found, but nor was a proof; it may be right, so try a simpler form"
            return Verdict("undecided", advice)
        return verdict

    def shown(self, label: str, words: str) -> Asked:
        """What the reader is told."""
        return Asked(label, blocks.prose(self.scope, words), list(map(self._typed, self.using)), self.without)

    def _rounded_to(self, text: str, claim: Claim, budget: Budget) -> int | None:
        """How many places of an answer in decimals are proved right, if all are and they are two or more."""
        typed = decimal_places(text) or 0
        if (places := min(typed, decimal_places(self.value) or typed)) < 2:
            return None
        close = Claim(fn("Abs", claim.gap), "<=", ratio(1, 2 * 10**places))
        return places if judge(self.scope, close, [], budget).theorem is not None else None

    def _barred(self, source: Syntax) -> Iterator[Syntax]:
        for part in (part for part in source.walk() if part.kind in ("name", "element", "call")):
            own = built_in(self.scope, part)
            name = own or ("exp" if part.text == "e" and "e" not in self.scope.names else part.text)
            needs_leave = name not in _EVERYDAY if own else name in self.scope.names
            if name in self.without or (needs_leave and name not in self.using):
                yield part

    def _typed(self, name: str) -> str:
        """A name as it is typed, with its indices or parameters."""
        if name in self.scope.definitions:
            return plain(self.scope.definitions[name].shown)
        if name in self.scope.variables:
            return plain(self.scope.variables[name].entry)
        indices = [each for each in self.using if each in self.scope.indices]
        return f"{name}(…, {indices[0]})" if name in ("Sum", "Product") and indices else name
