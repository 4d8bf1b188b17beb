"""Read a `use`: which theorem, at which values and sizes."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from mathlib.locale import Message, with_and, with_commas

from ..bounds import MAX_SIZE
from ..errors import StatementError
from ..kernel import Certificate, Lemma
from ..syntax.definitions import Named
from ..syntax.operations import Op, Sort
from ..syntax.parser import Parser
from ..syntax.reader import read_one
from ..syntax.scope import Scope
from ..syntax.substitute import axes, entry, whole
from ..syntax.tree import OUTCOME, PROBABILITY, ZERO, Claim, Node, Size
from ..tactics.strategy import is_real
from .theorems import Theorem


class Use(NamedTuple):
    """A theorem or its label, and values for its variables, as the author wrote them."""

    theorem: Theorem | str
    values: dict[str, Any]


def read_lemma(scope: Scope, results: Mapping[str, Theorem], use: object) -> Lemma:
    """Read one argument that names a lemma. A variable with no value takes the one of the same name."""
    if isinstance(use, Theorem):
        use = Use(use, {})
    if isinstance(use, Use):
        theorem = results.get(use.theorem) if isinstance(use.theorem, str) else use.theorem
        if isinstance(theorem, Theorem):
            return _Reader(scope, theorem._certificate, use.values).lemma()
    labels = with_commas(map(repr, results)) or Message("call.nothing-yet")
    raise StatementError(Message("call.use-what", labels=labels))


class _Reader:
    def __init__(self, scope: Scope, theorem: Certificate, given: Mapping[str, Any]) -> None:
        self.scope = scope
        self.theorem = theorem
        self.given = given
        self.parts = parts = theorem.statement.parts
        self.label = theorem.label or Message("call.the-theorem")
        if not parts:
            raise StatementError(Message("call.use-of-words", theorem=self.label))
        self.entries = {name: v.entry for part in parts for name, v in part.variables.items()}
        self.functions = [name for part in parts for name in part.functions]
        self.sizes = list(
            dict.fromkeys(s for part in parts for s in part.symbolic_sizes if s != OUTCOME.size)
        )
        own = [name for name in [*self.entries, *self.functions, *self.sizes] if name != PROBABILITY.name]
        in_passing = {name for step in theorem.steps for name in step.goal.variables} - {PROBABILITY.name}
        if unknown := given.keys() - {*own, *in_passing}:
            names = with_commas(own) or Message("call.none")
            raise StatementError(
                Message("call.use-unknown", theorem=self.label, name=min(unknown), names=names)
            )

    def lemma(self) -> Lemma:
        """Choose the sizes at which the most variables get a value. In a tie, keep the sizes' own names."""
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
            raise StatementError(
                Message(
                    "call.use-missing", theorem=self.label, names=with_and(sorted(missing)), name=min(missing)
                )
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
                raise StatementError(Message("call.use-size", name=name, limit=MAX_SIZE))
            if chosen:
                options.append([chosen if isinstance(chosen, str) else int(chosen)])
            else:  # the size of the same name is tried first
                candidates = dict.fromkeys([*self.scope.sizes, *lengths])
                options.append(sorted(candidates, key=lambda size: size != name) or [1])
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
                parser.fail(Message("call.use-axes", name=name), source)
            element = entry(value.whole, axes(value.whole))
            if element.sort is Sort.COMPLEX and not is_real(self.scope.goal(Claim(element, "==", ZERO))):
                parser.fail(Message("call.use-not-real", theorem=self.label, name=name), source)
            return value.whole
        if source.kind != "name" or source.text not in self.scope.definitions:
            raise StatementError(Message("call.use-function", name=name), text)
        return Node(Op.CALL, name=source.text)
