"""A formula as it was written. What its letters stand for is not yet known."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

Kind = Literal[
    "number",  # `text` has its digits
    "symbol",  # `text` is its name, and `args` are its subscripts, after any superscript such as (i)
    "call",  # a symbol, and then its arguments. `text` has the marks between them, such as "|,"
    "function",  # one that the checker knows, by the name in `text`
    "add", "negative", "divide", "power", "transpose",
    "multiply",  # two factors. `text` is "" if they stand side by side, or else "dot" or "entrywise"
    "bracket",  # one expression in brackets
    "entry",  # an expression, and then subscripts
    "norm",
    "over",  # `text` is Sum, Product, Max or Min: the body, the index, and perhaps the two ends
    "optimum",  # an argmax or a supremum of its one operand
    "derivative",  # the body, and then the variables. With none, it is a gradient by an unnamed variable
    "prime",  # a call of a function such as f_prime, which is f's derivative if f has a formula
    "expectation", "limit", "integral",
    "relation",  # a condition, which counts as 0 or 1. `text` is its sign
    "cases",  # a value and its condition, for each case, and perhaps a last value with no condition
    "list",  # a vector, written out
    "guess",  # an expression whose extent was guessed, and so may not be what its author meant
]  # fmt: skip

Key = tuple[str, int, bool]  # what fixes the shape of a symbol: its name, its number of subscripts, and bold


@dataclass(frozen=True)
class Expr:
    """One operation and its operands."""

    kind: Kind
    args: tuple["Expr", ...] = ()
    text: str = ""
    is_bold: bool = False
    n_above: int = 0  # how many of a symbol's `args` are superscripts
    position: int = field(default=0, compare=False)

    def walk(self) -> Iterator["Expr"]:
        """The expression, and everything within it."""
        yield self
        for arg in self.args:
            yield from arg.walk()

    @cached_property
    def height(self) -> int:
        """How many levels of operations it has."""
        return 1 + max((arg.height for arg in self.args), default=0)

    @property
    def bare(self) -> "Expr":
        """The expression without any brackets round it."""
        return self.args[0].bare if self.kind in ("bracket", "guess") else self

    @property
    def is_letter(self) -> bool:
        """Whether this is a symbol with no subscript."""
        return self.kind == "symbol" and not self.args

    @property
    def names(self) -> set[str]:
        """The names of all the symbols in it."""
        return {part.text for part in self.walk() if part.kind == "symbol"}

    @property
    def quantities(self) -> set[str]:
        """The names of its symbols, except those that are only subscripts, counters or the ends of sums."""
        if self.kind == "symbol":
            return {self.text, self.text.partition("_prime")[0]}
        operands = self.args[:1] if self.kind in ("over", "entry") else self.args
        return {name for operand in operands for name in operand.quantities}

    @property
    def spelling(self) -> str:
        """Letters and digits that tell it from other expressions, for use within a name."""
        if self.kind in ("symbol", "number"):
            return self.text.replace(".", "p") + "".join(arg.spelling for arg in self.args)
        parts = [arg.spelling for arg in self.args]
        if self.kind == "negative":
            return f"minus{parts[0]}"
        if self.kind == "add":
            return "plus".join(parts).replace("plusminus", "minus")
        if self.kind in ("multiply", "bracket", "guess"):
            return "".join(parts)
        return "_".join([self.text if self.text.isalnum() else self.kind, *parts])
