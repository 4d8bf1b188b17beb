"""What a document has defined, declared and assumed so far."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from .tree import Expr, Key

MAX_DEFINITIONS = 60  # that one claim may draw on

# In the notation of probability, p(x) and p(y) are different functions.
_NAMED_BY_ARGUMENT = ("p", "q", "P", "Q", "Pr", "P_bb", "H", "I", "E", "Var", "Cov")


@dataclass(frozen=True, eq=False)
class Definition:
    """``head = body``, where the head is a symbol or a call. `line` is 0 for one that goes without saying."""

    head: Expr
    body: Expr
    line: int
    is_tentative: bool = False  # it may not be what the author means, so it is never grounds to refute a step

    @property
    def symbol(self) -> Expr:
        return symbol_of(self.head)

    @property
    def parameters(self) -> tuple[Expr, ...]:
        return self.head.args[1:] if self.head.kind == "call" else ()

    def accepts(self, call: Expr) -> bool:
        """Whether a call of this name is a call of this very function."""
        arguments = call.args[1:]
        if len(arguments) != len(self.parameters) or call.text != self.head.text:
            return False
        for parameter, argument in zip(self.parameters, arguments, strict=True):
            if parameter.kind != "symbol" and parameter != argument:
                return False
            is_a_law = self.symbol.text.removesuffix("_tilde").removesuffix("_hat") in _NAMED_BY_ARGUMENT
            if is_a_law and argument.kind in ("symbol", "relation") and argument.text != parameter.text:
                return False
        return True


def symbol_of(head: Expr) -> Expr:
    """A symbol itself, or the symbol that a call applies."""
    return head.args[0] if head.kind == "call" else head


@dataclass
class Knowledge:
    """Each table is keyed by the name of a symbol, without its subscripts."""

    definitions: dict[str, list[Definition]] = field(default_factory=lambda: defaultdict(list))
    domains: dict[str, dict[Expr, str]] = field(default_factory=lambda: defaultdict(dict))
    hypotheses: dict[str, list[Expr]] = field(default_factory=lambda: defaultdict(list))
    shapes: dict[Key, tuple[str, ...]] = field(default_factory=dict)  # by name and subscripts
    used_as_arrays: dict[Key, int] = field(default_factory=dict)  # with the number of axes
    ranges: dict[str, str] = field(default_factory=dict)  # the size to which each index last ran
    indices: set[str] = field(default_factory=set)  # the letters that a comment has made indices
    random: set[str] = field(default_factory=set)
    independent: set[str] = field(default_factory=set)
    takes_arguments: dict[str, bool] = field(default_factory=dict)  # as far as that has been seen

    def define(self, definition: Definition) -> None:
        """Add a definition, in place of any with a head of the same form."""
        self.forget(definition.head)
        for old in self.definitions_beneath([definition.body]):
            if definition.symbol.text in old.body.quantities - {each.text for each in old.parameters}:
                self.forget(old.head)  # or the two would be circular
        self.definitions[definition.symbol.text].append(definition)
        self.takes_arguments[definition.symbol.text] = bool(definition.parameters)

    def forget(self, head: Expr) -> None:
        """Drop the definitions that a new meaning for this head would replace."""
        name = symbol_of(head).text
        self.definitions[name] = [old for old in self.definitions[name] if not is_same_head(old.head, head)]

    def assume(self, relation: Expr) -> None:
        """Add a hypothesis, in place of any that has the same two sides."""
        for name in relation.quantities:
            kept = [old for old in self.hypotheses[name] if {*old.args} != {*relation.args}]
            self.hypotheses[name] = [*kept[-10:], relation]

    def withdraw(self, fact: Definition | Expr) -> None:
        """Drop a definition, or a hypothesis together with any domain that it gave."""
        if isinstance(fact, Definition):
            self.definitions[fact.symbol.text] = [
                each for each in self.definitions[fact.symbol.text] if each is not fact
            ]
            return
        for name in fact.quantities:
            self.hypotheses[name] = [each for each in self.hypotheses[name] if each is not fact]
            for side in fact.args:
                self.domains[name].pop(side, None)

    def definitions_beneath(self, expressions: Iterable[Expr]) -> list[Definition]:
        """Every definition that the expressions may draw on, directly or through others.

        A function that is named with no arguments counts only if one of its parameters is mentioned too.
        """
        formulas, found = list(expressions), list[Definition]()
        while len(found) <= MAX_DEFINITIONS:
            names = {name for formula in formulas for name in formula.quantities}
            called = {
                part.args[0].text.partition("_prime")[0]
                for formula in formulas
                for part in formula.walk()
                if part.kind == "call"
            }
            new = [
                definition
                for name in sorted(names)
                for definition in self.definitions.get(name, ())
                if definition not in found
                and (
                    name in called
                    or not definition.parameters
                    or any(each.names & names for each in definition.parameters)
                )
            ]
            if not new:
                break
            found += new
            formulas += [definition.body for definition in new]
        return found


def is_same_head(first: Expr, second: Expr) -> bool:
    """Whether two heads name one thing: L and L(w) do, as p_i and p_j do, while r_w and r_l do not."""
    one, other = symbol_of(first), symbol_of(second)
    if one.text != other.text:
        return False
    if first.kind == second.kind == "call" and not Definition(first, first, 0).accepts(second):
        return first.text == second.text and one.text not in _NAMED_BY_ARGUMENT
    labels = (
        [arg for arg in symbol.args if arg.text not in ("i", "j", "k") or not arg.is_letter]
        for symbol in (one, other)
    )
    return next(labels) == next(labels)
