"""Read a `use`: which theorem, at which values and sizes."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from .bounds import MAX_SIZE
from .errors import StatementError
from .kernel import Certificate, Lemma
from .render.words import listing
from .syntax.definitions import Named
from .syntax.operations import Op, Sort
from .syntax.parser import Parser
from .syntax.reader import read_one
from .syntax.scope import Scope
from .syntax.substitute import axes, entry, whole
from .syntax.tree import OUTCOME, PROBABILITY, ZERO, Claim, Node, Size
from .tactics.strategy import is_real
from .theorems import Theorem


class Use(NamedTuple):
    """A theorem or its label, and values for its variables, as the author wrote them."""

    theorem: Theorem | str
    values: dict[str, Any]


def read_lemma(scope: Scope, results: Mapping[str, Theorem], use: object) -> Lemma:
    """A variable with no value takes the one of the same name. The sizes are those that the values fit."""
    theorem, given = (
        use if isinstance(use, Use) else Use(use, {}) if isinstance(use, Theorem) else Use("", {})
    )
    found = results.get(theorem) if isinstance(theorem, str) else theorem
    if not isinstance(found, Theorem):
        derived = ", ".join(map(repr, results)) or "nothing yet"
        raise StatementError(f"expected use(...) of a theorem, or of a label from this context: {derived}")
    return _Reader(scope, found._certificate, given).lemma()


class _Reader:
    def __init__(self, scope: Scope, theorem: Certificate, given: Mapping[str, Any]) -> None:
        self.scope, self.theorem, self.given = scope, theorem, given
        self.parts = parts = theorem.statement.parts
        self.label = theorem.label or "the theorem"
        if not parts:
            raise StatementError(f"{self.label} is cited in words alone; give cite a statement to use it")
        self.entries = {name: v.entry for part in parts for name, v in part.variables.items()}
        self.functions = [name for part in parts for name in part.functions]
        self.sizes = list(
            dict.fromkeys(s for part in parts for s in part.symbolic_sizes if s != OUTCOME.size)
        )
        own = [name for name in [*self.entries, *self.functions, *self.sizes] if name != PROBABILITY.name]
        in_passing = {name for step in theorem.steps for name in step.goal.variables} - {PROBABILITY.name}
        if unknown := given.keys() - {*own, *in_passing}:
            names = ", ".join(own) or "none"
            raise StatementError(f"{self.label} has no variable {min(unknown)}; it has {names}")

    def lemma(self) -> Lemma:
        """The reading that gives the most variables a value. Of equals, the one that renames fewest sizes."""
        readings, errors = [], []
        for sizes in self._choices():
            try:
                readings.append(Lemma(self.theorem, Named(self._values(sizes)), Named(sizes)))
            except StatementError as error:
                errors.append(error)
            if readings and len(readings[-1].values) == len(self.entries) + len(self.functions):
                break
        if not readings:
            raise errors[0]
        best = max(readings, key=lambda reading: len(reading.values))
        missing = min(
            ({*part.variables, *part.functions} - best.values.keys() for part in self.parts), key=len
        )
        if missing:
            example = f'use(..., {min(missing)}="...")'
            raise StatementError(
                f"{self.label} needs a value for {listing(sorted(missing))}, as in {example}"
            )
        return best

    def _choices(self) -> Iterator[dict[str, Size]]:
        """Each way to give the theorem's sizes those of the scope, or the length of a written list."""
        texts = [text for name, text in self.given.items() if name in self.entries]
        lengths = [len(part.args) for text in texts for part in read_one(text).walk() if part.kind == "list"]
        options = []
        for name in self.sizes:
            chosen = self.given.get(name)
            if name in self.given and chosen not in self.scope.sizes and chosen not in range(1, MAX_SIZE + 1):
                raise StatementError(
                    f"give {name} as a declared size, or a whole number from 1 to {MAX_SIZE}"
                )
            others = sorted(dict.fromkeys([*self.scope.sizes, *lengths]), key=lambda size: size != name)
            options.append([chosen if isinstance(chosen, str) else int(chosen)] if chosen else others or [1])
        return (dict(zip(self.sizes, sizes, strict=True)) for sizes in product(*options))

    def _values(self, sizes: Mapping[Any, Size]) -> dict[str, Node]:
        values = {}
        for name in [*self.entries, *self.functions]:
            if name in self.given:
                values[name] = self._value(name, self.given[name], sizes)
            elif name == PROBABILITY.name and name in self.scope.variables:
                values[name] = whole(PROBABILITY)
            elif name in self.scope:
                with suppress(StatementError):
                    values[name] = self._value(name, name, sizes)
        return values

    def _value(self, name: str, text: str, sizes: Mapping[Any, Size]) -> Node:
        source = read_one(text)
        if name in self.entries:
            slots = [replace(slot, size=sizes.get(slot.size, slot.size)) for slot in self.entries[name].args]
            parser = Parser(self.scope, text)
            value = parser.passed(parser.value(source), source, slots)
            if value.shape and slots:
                parser.fail(f"this has more axes than {name}; name a row, as in a[x]", source)
            element = entry(value.whole, axes(value.whole))
            if element.sort is Sort.COMPLEX and not is_real(self.scope.goal(Claim(element, "==", ZERO))):
                parser.fail(f"{self.label} is about a real {name}, and this may not be real", source)
            return value.whole
        if source.kind != "name" or source.text not in self.scope.definitions:
            raise StatementError(
                f"{name} is a function; give the name of a definition with one parameter", text
            )
        return Node(Op.CALL, name=source.text)
