"""Translate a symbol or a call: into a variable, an index, a definition, or an unknown quantity."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from mathlib.locale import Message

from .errors import Unreadable, Unsupported
from .inference import Ranks, key_of
from .knowledge import Definition, Knowledge, symbol_of
from .problem import Index, Problem, Size, Variable
from .tree import Expr
from .values import ShapeError, Value, entrywise


@dataclass
class Usage:
    """What some translated text draws on."""

    variables: set[Variable] = field(default_factory=set)
    definitions: set[Definition] = field(default_factory=set)
    unknowns: set[Expr] = field(default_factory=set)  # calls with no formula, each taken as one quantity
    indices: dict[str, Index] = field(default_factory=dict)  # those that are free in it
    is_a_guess: bool = False  # its author may have meant something else

    def add(self, other: "Usage") -> None:
        self.variables |= other.variables
        self.definitions |= other.definitions
        self.unknowns |= other.unknowns
        self.indices |= other.indices
        self.is_a_guess |= other.is_a_guess


class Letters(NamedTuple):
    """What was inferred about the letters of one claim."""

    indices: set[str]
    summed: set[str]
    random: set[str]
    ranks: Ranks


class _Compiled(NamedTuple):
    """A definition as the checker has it. Its indices are any that it leaves free, and then its head's."""

    name: str
    parameters: list[Variable]
    indices: list[Index]
    body: Value
    usage: Usage


class Names:
    """Knows what each name means at one place in a formula. `translate` translates any expression."""

    def __init__(
        self,
        problem: Problem,
        known: Knowledge,
        letters: Letters,
        definitions: Sequence[Definition],
        translate: Callable[[Expr], Value],
    ) -> None:
        self.problem, self.known, self.letters = problem, known, letters
        self.usage = Usage()
        self._definitions = list(definitions)
        self._translate = translate
        self._indices: dict[str, Index] = {}  # those that are bound here, and the free ones met so far
        self._bound: dict[Expr, Value] = {}  # parameters, and the variables of limits and integrals
        self._compiled: dict[tuple[Definition, tuple[int, ...]], _Compiled] = {}
        self._compiling: list[Definition] = []

    @contextmanager
    def watching(self) -> Iterator[Usage]:
        """Gather what the text that is translated within this draws on."""
        outer, self.usage = self.usage, Usage()
        try:
            yield self.usage
        finally:
            outer.add(self.usage)
            self.usage = outer

    @contextmanager
    def summing_over(self, index: Index) -> Iterator[Usage]:
        """Bind an index. It is not free in what is translated within this."""
        outer_index, outer_use = self._indices.get(index.letter), self.usage.indices.get(index.letter)
        self._indices[index.letter] = index
        with self.watching() as inside:
            yield inside
        for table, outer in ((self._indices, outer_index), (self.usage.indices, outer_use)):
            table.pop(index.letter, None)
            if outer is not None:
                table[index.letter] = outer

    @contextmanager
    def binding(self, symbol: Expr, value: Value) -> Iterator[None]:
        """Give a symbol a meaning of its own within this."""
        outer, self._bound = self._bound, self._bound | {symbol: value}
        yield
        self._bound = outer

    def index(self, letter: str) -> Index:
        """The index that a letter is here."""
        if letter not in self._indices:
            size = Size(default=self.known.ranges.get(letter, ""))
            self._indices[letter] = Index(letter, size, is_a_number=letter not in self.letters.summed)
        self.usage.indices[letter] = self._indices[letter]
        return self._indices[letter]

    def is_index(self, expression: Expr) -> bool:
        """Whether this is an index when it stands as a subscript."""
        return expression.is_letter and expression.text in self.letters.indices

    def is_in_use_as_index(self, expression: Expr) -> bool:
        """Whether this letter has been an index in the claim so far. The k of a sum up to k may be a size."""
        return expression.is_letter and expression.text in self._indices

    def has_a_meaning(self, symbol: Expr) -> bool:
        """Whether the document or an enclosing operator has said what a letter is."""
        is_declared = bool(self.known.domains.get(symbol.text)) or key_of(symbol) in self.letters.ranks
        return is_declared or symbol in self._bound or self.definition_of(symbol) is not None

    def definition_of(self, head: Expr) -> Definition | None:
        """The definition of a symbol or a call. Its subscripts may differ where they are indices."""
        symbol = symbol_of(head)
        if head in self._bound or any(each.is_letter and each.text == head.text for each in self._bound):
            return None
        matches = []
        for definition in self._definitions:
            own = definition.symbol
            if own.text != symbol.text or (head.kind == "call" and not definition.accepts(head)):
                continue
            if head.kind != "call" and definition.line == 0:  # a bare sigma is not the sigmoid
                continue
            pairs = list(zip(own.args, symbol.args, strict=False))
            if all(
                a == b or (self.is_index(a) and (self.is_index(b) or b.kind == "number")) for a, b in pairs
            ):
                matches.append(definition)
        exact = [each for each in matches if len(each.symbol.args) == len(symbol.args)]
        loose = [each for each in matches if self._differ_in_indices(each, symbol)]
        return next(iter(exact or loose), None)

    def _differ_in_indices(self, definition: Definition, symbol: Expr) -> bool:
        """Whether one is an entry of the other, as z_i is of a vector z."""
        own = definition.symbol
        if len(own.args) > len(symbol.args):
            is_whole = self.letters.ranks.get(key_of(symbol), 0) > 0
            return is_whole and all(map(self.is_index, own.args[len(symbol.args) :]))
        is_array = self.letters.ranks.get(key_of(own), 0) > 0
        return is_array and all(
            self.is_index(arg) or arg.kind == "number" for arg in symbol.args[len(own.args) :]
        )

    def symbol(self, symbol: Expr) -> Value:
        """Translate a symbol."""
        if symbol in self._bound:
            return self._bound[symbol]
        if symbol.is_letter and symbol.text in self._indices and symbol.text in self.letters.summed:
            index = self.index(symbol.text)
            if index.is_a_number:
                return Value(self.problem.placeholder(index))
            return self.variable(f"{symbol.text}_value", symbol, [index])
        if definition := self.definition_of(symbol):
            return self.call_of(definition, symbol)
        if any(each.symbol.text == symbol.text and each.symbol.args for each in self._definitions):
            self.usage.unknowns.add(symbol)  # such as p with the subscript y_i, where p_j is defined
        name, indices = self._with_subscripts(symbol.text, symbol.args)
        return self.variable(name, symbol, indices)

    def call(self, call: Expr) -> Value:
        """Translate a call. If its function has no formula, the whole call counts as one unknown quantity."""
        if definition := self.definition_of(call):
            return self.call_of(definition, call)
        symbol, *arguments = call.args
        if symbol.is_bold:
            raise Unsupported(Message("latex.no-formula", name=symbol.text))
        name, indices = self._with_subscripts(symbol.text, symbol.args)
        for mark, argument in zip(f",{call.text}", arguments, strict=False):
            name += ("_given_" if mark == "|" else "_") + argument.spelling
            if not (argument.is_letter and argument.text in self.letters.summed):
                self.usage.unknowns.add(call)
            indices += self.indices_within(argument)
        return self.variable(name, replace(symbol, args=(*symbol.args, call)), list(dict.fromkeys(indices)))

    def _with_subscripts(self, name: str, subscripts: Sequence[Expr]) -> tuple[str, list[Index]]:
        """A name with its labels added, and its indices. So x_{t+1} and x_t are separate arrays."""
        indices = []
        for subscript in subscripts:
            if self.is_index(subscript):
                indices.append(self.index(subscript.text))
            else:
                name += f"_{subscript.spelling}"
                indices += self.indices_within(subscript)
        return name, indices

    def indices_within(self, expression: Expr) -> list[Index]:
        letters = set()
        for part in expression.walk():
            if part.is_letter and part.text in self.letters.summed:
                letters.add(part.text)
            letters |= {arg.text for arg in part.args if part.kind == "symbol" and self.is_index(arg)}
        return [self.index(letter) for letter in sorted(letters)]

    def variable(self, name: str, symbol: Expr, indices: Sequence[Index]) -> Value:
        """An entry of a variable, or a row of it, or the whole of it. It is declared if it is new."""
        stated = self.known.shapes.get(key_of(symbol))
        rank = self.letters.ranks.get(key_of(symbol), 0)
        variable = self._declared(name, symbol, [index.letter for index in indices], rank)
        self.usage.variables.add(variable)
        for axis, index in zip(variable.axes, indices, strict=False):
            axis.size.merge(index.size)
        shape = tuple(axis.size for axis in variable.axes[len(indices) :])
        for size, size_name in zip(shape, stated or (), strict=False):
            size.merge(self.problem.size(size_name))
        subscripts = ", ".join(map(self.problem.placeholder, indices))
        return Value(f"{variable.name}[{subscripts}]" if indices else variable.name, shape)

    def _declared(self, name: str, symbol: Expr, letters: list[str], rank: int) -> Variable:
        key = ("variable", name, len(letters) + rank)
        if key not in self.problem.variables:
            axes: list[Index] = []
            for wanted in [*letters, *"i" * rank]:
                letter = next(
                    each for each in (wanted, *"jklabcdefgh") if all(each != axis.letter for axis in axes)
                )
                axes.append(Index(letter, Size()))
            variable = Variable(
                self.problem.name_for(key, name), symbol.text, tuple(axes), self._domain(name, symbol)
            )
            self.problem.variables[key] = variable
        return self.problem.variables[key]

    def _domain(self, name: str, symbol: Expr) -> str:
        if symbol.text in self.letters.random or any(
            arg.kind == "call" and arg.names & self.letters.random and not arg.args[0].text.startswith("E")
            for arg in symbol.args
        ):
            return "random"
        for declared, domain in self.known.domains.get(symbol.text, {}).items():
            labels = "".join(f"_{arg.spelling}" for arg in declared.args if not self.is_index(arg))
            if declared.text + labels == name:
                return domain
        return "real"

    def call_of(self, definition: Definition, head: Expr) -> Value:
        """Translate the use of a definition. An argument that is the parameter itself need not be passed."""
        arguments = head.args[1:] if head.kind == "call" else definition.parameters
        changed = tuple(
            place
            for place, pair in enumerate(zip(definition.parameters, arguments, strict=True))
            if pair[0] != pair[1] or pair[0] in self._bound
        )
        compiled = self._compile(definition, changed)
        self.usage.add(replace(compiled.usage, indices={}))
        if any(
            symbol.names & {each.stem for each in compiled.usage.variables}
            and symbol not in definition.parameters
            and not self._compiling
            for symbol in self._bound
        ):
            raise Unsupported(Message("latex.bound-in-definition", name=definition.symbol.text))

        passed, by_entries = [], []
        for place, parameter in zip(changed, compiled.parameters, strict=True):
            value = self._translate(arguments[place])
            passed.append(value.text)
            if not parameter.axes:
                by_entries.append(value)
            elif len(value.shape) != len(parameter.axes):
                raise ShapeError
            for axis, size in zip(parameter.axes, value.shape, strict=False):
                axis.size.merge(size)

        own, given = definition.symbol.args, symbol_of(head).args
        subscripts = {a.text: b for a, b in zip(own, given, strict=False) if self.is_index(a)}
        left_off = {arg.text for arg in own[len(given) :]}
        for index in compiled.indices:
            if index.letter not in left_off:
                passed.append(
                    self.subscript(
                        subscripts.get(index.letter, Expr("symbol", text=index.letter)), index.size
                    )
                )
        shape = (
            *(index.size for index in compiled.indices if index.letter in left_off),
            *compiled.body.shape,
        )
        text = f"{compiled.name}({', '.join(passed)})" if passed else compiled.name
        result = Value(text, shape, is_row=compiled.body.is_row)
        if not shape:
            result = entrywise(text, result.level, *by_entries)
        return self.entry(result, given[len(own) :])

    def entry(self, array: Value, subscripts: Sequence[Expr]) -> Value:
        """An entry or a row of an array."""
        if not subscripts:
            return array
        if len(subscripts) > len(array.shape):
            raise ShapeError
        places = [
            self.subscript(subscript, size) for subscript, size in zip(subscripts, array.shape, strict=False)
        ]
        return Value(f"({array.text})[{', '.join(places)}]", array.shape[len(places) :])

    def subscript(self, subscript: Expr, size: Size) -> str:
        """An index or a number, in a place of this size."""
        if subscript.kind == "number":
            return subscript.text
        if not subscript.is_letter:
            raise Unreadable(Message("latex.subscript"), subscript.position)
        index = self.index(subscript.text)
        size.merge(index.size)
        return self.problem.placeholder(index)

    def _compile(self, definition: Definition, changed: tuple[int, ...]) -> _Compiled:
        """Define it for the checker, as a function of the parameters at these places."""
        if (definition, changed) in self._compiled:
            return self._compiled[definition, changed]
        if definition in self._compiling:
            raise Unsupported(Message("latex.circular", name=definition.symbol.text))
        outer = self._indices, self._bound, self.usage
        self._indices, self._bound, self.usage = {}, {}, Usage()
        self._compiling.append(definition)
        try:
            compiled = self._compiled[definition, changed] = self._define(definition, changed)
        finally:
            self._compiling.pop()
            self._indices, self._bound, self.usage = outer
        return compiled

    def _define(self, definition: Definition, changed: tuple[int, ...]) -> _Compiled:
        own_indices = [self.index(arg.text) for arg in definition.symbol.args if self.is_index(arg)]
        parameters = []
        for place in changed:
            symbol = definition.parameters[place]
            parameters.append(self._parameter(symbol, definition))
            self._bound[symbol] = Value(parameters[-1].name, tuple(axis.size for axis in parameters[-1].axes))
        body = self._translate(definition.body)

        usage, names = self.usage, {symbol.text for symbol in self._bound}
        for hidden in [*usage.unknowns, *(inner.head for inner in usage.definitions)]:
            if names & (hidden.names if hidden in usage.unknowns else {symbol_of(hidden).text}):
                raise Unsupported(Message("latex.no-formula", name=symbol_of(hidden).text))
        if any(variable.stem in names and variable not in parameters for variable in usage.variables):
            raise ShapeError  # the body takes entries of a parameter in a way that its shape does not allow
        usage.variables -= set(parameters)
        usage.definitions.add(definition)
        loose = [index for index in usage.indices.values() if index not in own_indices]
        indices = [*loose, *own_indices]
        labels = "".join(f"_{arg.spelling}" for arg in definition.symbol.args if not self.is_index(arg))
        name = self.problem.name_for((definition, changed), definition.symbol.text + labels)
        slots = [*(parameter.name for parameter in parameters), *map(self.problem.placeholder, indices)]
        self.problem.definitions.append((f"{name}({', '.join(slots)})" if slots else name, body.text))
        return _Compiled(name, parameters, indices, body, usage)

    def _parameter(self, symbol: Expr, definition: Definition) -> Variable:
        """The variable that a parameter is. It is an array if the body takes entries of it."""
        if symbol.args:  # as in f(x_i), where it is one whole thing
            name = symbol.text + "".join(f"_{arg.spelling}" for arg in symbol.args)
            return self._declared(name, symbol, [], self.letters.ranks.get(key_of(symbol), 0))
        uses = [part for part in definition.body.walk() if part.kind == "symbol" and part.text == symbol.text]
        ranks = [len(part.args) + self.letters.ranks.get(key_of(part), 0) for part in uses if part.args]
        rank = max(ranks, default=self.letters.ranks.get(key_of(symbol), 0))
        return self._declared(symbol.text, symbol, [], 0 if definition.line == 0 else rank)
