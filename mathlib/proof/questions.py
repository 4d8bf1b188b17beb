"""Questions whose answer is a formula or a number, and the check of a reader's answer."""

from dataclasses import dataclass
from functools import cached_property

from .bounds import MAX_LENGTH
from .clock import Budget
from .declarations import in_time
from .errors import StatementError
from .evaluated import has_calculus
from .judge import judge
from .render import blocks
from .render.asked import Asked
from .render.printer import Printer
from .search.counterexample import Counterexample
from .search.trials import Search
from .search.variation import varies
from .syntax.answers import as_meant, decimal_places
from .syntax.arrays import Array, spelt
from .syntax.operations import Op
from .syntax.parser import parse_array
from .syntax.reader import read, read_one
from .syntax.scope import Scope
from .syntax.symbols import Symbols
from .syntax.tree import OUTCOME, PROBABILITY, Claim, apply, ratio
from .verdict import Verdict, verdict_on


@dataclass(frozen=True)
class Question:
    """An expression, `value`, that is to be put in terms of the `symbols` allowed."""

    scope: Scope
    value: str
    wanted: Array
    symbols: Symbols

    @classmethod
    def posed(cls, scope: Scope, value: str, using: str, without: str) -> "Question":
        """Read a question as it was typed."""
        return cls(scope, value, parse_array(scope, value), Symbols.read(scope, value, using, without))

    def require_answerable(self, budget: Budget) -> None:
        """Refuse a question to which no answer could be marked right."""
        itself = judge(self.scope, Claim(self.wanted.whole, "==", self.wanted.whole), [], budget)
        if itself.counterexample:
            raise StatementError(
                f"no answer could be right, because {itself.counterexample}; "
                "rule such values out with a declaration or a hypothesis"
            )
        if itself.theorem is None:
            raise StatementError(f"no answer to this could be proved right: {itself.obstacle}")
        if missing := in_time(self._missing_symbol, budget):
            raise StatementError(
                f"no answer could be right, because this depends on {missing}; "
                "add it to the symbols that an answer may use"
            )

    def _missing_symbol(self) -> str | None:
        """A variable or a size that changes the value, and that no allowed symbol can stand for."""
        goal = self._trials.goal
        names = [name for name in [*goal.variables, *goal.symbolic_sizes] if name not in self.scope.indices]
        hidden = [name for name in names if name not in {*self.symbols.reach, PROBABILITY.name, OUTCOME.size}]
        everything = {*goal.variables, *goal.symbolic_sizes}
        for count in range(1, len(hidden) + 1):  # variables come first, so a size is freed after its arrays
            if varies(self._trials, fixed=everything - set(hidden[:count])):
                return hidden[count - 1]
        return None

    @cached_property
    def _trials(self) -> Search:
        """A search that has found some points at which to evaluate the value."""
        search = Search(self.scope.goal(Claim(self.wanted.whole, "==", self.wanted.whole)))
        search.run(thorough=False)
        return search

    def _spelt_out(self, text: str) -> str:
        """An answer in the statement language. What is too long, or is not text, is left to be refused."""
        if not isinstance(text, str) or len(text) > MAX_LENGTH:
            return text
        return as_meant(self.scope, text, is_list=len(self.wanted.shape) == 1)

    def read(self, text: str) -> Array:
        """An answer, provided that it is one expression of the right shape, in the symbols allowed."""
        text = self._spelt_out(text)
        sides, relations = read(text)
        if relations:
            raise StatementError("type just the answer, with no relation", text, sides[1].position)
        if part := self.symbols.first_barred(sides[0]):
            allowed = (
                f"you may use {', '.join(self.symbols.using)}" if self.symbols.using else "give a number"
            )
            raise StatementError(f"the answer may not contain {part.text}; {allowed}", text, part.position)
        answer = parse_array(self.scope, text)
        if answer.shape != self.wanted.shape:
            raise StatementError(
                f"this is {spelt(answer.shape)}, but the answer is {spelt(self.wanted.shape)}"
            )
        return answer

    def preview(self, text: str) -> str:
        """An answer as TeX."""
        return in_time(lambda: Printer(self.scope)(self.read(text).whole))

    def check(self, text: str) -> Verdict:
        """Whether an answer equals the value, wherever the hypotheses hold.

        A wrong formula gets a counterexample. Where that would give the answer away, there is a hint instead.
        """
        budget = Budget()
        claim = in_time(lambda: Claim(self.read(text).whole, "==", self.wanted.whole), budget)
        verdict = verdict_on([judge(self.scope, claim, [], budget)])
        if verdict:
            return verdict
        found = verdict.counterexample
        if found is None:  # the checker's own account of what is left over would give the answer away
            advice = "no mistake was found, but nor was a proof; it may be right, so try a simpler form"
            return Verdict("undecided", advice)
        if places := self._rounded_to(text, claim, budget):
            advice = f"your answer agrees to {places} decimal places; give it exactly, or rounded as asked"
            return Verdict("undecided", advice)
        if in_time(self._is_a_formula):
            return Verdict("refuted", found.described("your answer", "the right one"), found)
        has_symbols = bool(self.scope.depends(claim.left))
        return Verdict("refuted", _hint(found) + (" for some values of its symbols" if has_symbols else ""))

    def shown(self, label: str, words: str) -> Asked:
        """What the reader is told."""
        return Asked(label, blocks.prose(self.scope, words), self.symbols.offered, self.symbols.without)

    def _is_a_formula(self) -> bool:
        """Whether the value varies, so that seeing it at one point does not reveal it."""
        goal = self._trials.goal
        if has_calculus(goal):  # the search cannot evaluate this, so go by the symbols in it
            return bool(self.symbols.reach & {*goal.variables, *goal.symbolic_sizes})
        has_index = any(not index.hidden for index in self.wanted.whole.free)
        return has_index or varies(self._trials)

    def _rounded_to(self, text: str, claim: Claim, budget: Budget) -> int | None:
        """How many places of an answer in decimals are proved right, if all are and they are two or more."""
        given = decimal_places(read_one(self._spelt_out(text)))
        if given is None:
            return None
        places = min(given, decimal_places(read_one(self.value)) or given)
        if places < 2:
            return None
        close = Claim(apply(Op.ABS, claim.gap), "<=", ratio(1, 2 * 10**places))
        return places if judge(self.scope, close, [], budget).theorem is not None else None


def _hint(found: Counterexample) -> str:
    """Which way a wrong number is out, and for a list in which entry."""
    if found.left is None or found.right is None:
        return f"the term {found.undefined} is undefined"
    subject = f"entry {found.values['entry']} of your answer" if "entry" in found.values else "your answer"
    excess = found.left - found.right
    if excess.is_positive:
        return f"{subject} is too large"
    if excess.is_negative:
        return f"{subject} is too small"
    return f"{subject} differs from the right one"
