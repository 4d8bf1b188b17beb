"""Look up the declared names in a statement, and check every subscript and shape."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NoReturn, Self

from ..errors import StatementError
from .arrays import Array, Shape, number, over, shown, spelt, unused
from .definitions import at_length
from .plain import plain
from .ranges import at_most, is_whole
from .reader import Syntax
from .scope import Scope
from .tree import ONE, OUTCOME, Claim, Node, Size, add, count, fn, var
from .vocabulary import CONSTANTS, advice


@dataclass(frozen=True)
class Names(ABC):
    """The part of the parser that knows the scope."""

    scope: Scope
    text: str
    local: frozenset[str] = frozenset()  # the variables of enclosing limits, integrals and series
    guards: tuple[Claim, ...] = ()  # what holds here because of an enclosing choice or partial sum
    trusting: bool = False  # to find a text's free indices, its ranges need no check

    def fail(self, problem: str, at: Syntax) -> NoReturn:
        """Refuse the statement, pointing at a part of it."""
        raise StatementError(problem, self.text, at.position)

    @abstractmethod
    def value(self, s: Syntax) -> Array:
        """Any expression."""

    def scalar(self, s: Syntax) -> Node:
        """An expression that must be a single number."""
        value = self.value(s)
        if value.shape:
            self.fail(f"this has {spelt(value.shape)}, but a single number belongs here; name an entry", s)
        return value.whole

    def common_shape(self, shapes: Iterable[Shape], s: Syntax) -> Shape:
        """The shape to which these broadcast: as in NumPy, their last axes must agree."""
        shapes = list(shapes)
        longest = max(shapes, key=len, default=())
        for shape in shapes:
            if shape != longest[len(longest) - len(shape) :]:
                remedy = "entrywise operations pair the last axes; for a matrix product, write @"
                self.fail(f"{spelt(longest)} does not match {spelt(shape)}: {remedy}", s)
        return longest

    def entrywise(self, build: Callable[..., Node], operands: Sequence[Array], s: Syntax) -> Array:
        """An operation on each entry."""
        shape = self.common_shape((operand.shape for operand in operands), s)
        row = any(operand.row for operand in operands)
        return Array(shape, lambda *at: build(*(operand.broadcast(at) for operand in operands)), row=row)

    def binding(self, *indices: Node) -> Self:
        """The parser within a sum over these indices, where nothing that was known of them holds."""
        guards = tuple(guard for guard in self.guards if guard.gap.free.isdisjoint(indices))
        return replace(self, scope=self.scope.freeing(index.name for index in indices), guards=guards)

    def at_most(self, low: Node, high: Node) -> bool:
        """True only if this is sure to hold here, for whole numbers."""
        if self.trusting:
            return True
        if any(side.variables & self.local for side in (low, high)):
            return False
        # Only the hypotheses that a verdict would state.
        guards = [guard.gap for guard in self.guards]
        stated = self.scope.goal(Claim(low, "<=", high), guards).hypotheses
        return at_most(self.scope, (*stated, *self.guards), low, high)

    def named(self, s: Syntax) -> Array:
        """A variable, a call of a definition, an index, a size or a constant."""
        name, scope = s.text, self.scope
        if name in self.local or name in scope.variables:
            slots = () if name in self.local else scope.variables[name].entry.args
            if s.kind == "call" and set(slots) <= {OUTCOME}:
                self.fail(f"{name} is a variable, not a function; write * for a product", s)
            return self._applied(var(name, *slots), s, {})
        if name in scope.definitions:
            return self._call(s)
        if name not in scope.names and (name not in CONSTANTS or s.args):
            raise StatementError.undeclared(
                f"{name} is not declared", advice(scope, s), self.text, s.position
            )
        if s.args:
            self.fail(f"{name} takes no brackets; write * for a product", s)
        if name in scope.names:
            return number(scope.indices.get(name) or count(name))
        if name == "oo":
            self.fail("oo is not a number; it can only be where a limit, integral or series ends", s)
        constant = Node("const", name=name)
        return number(shown(fn("exp", ONE), constant) if name == "e" else constant)

    def _call(self, s: Syntax) -> Array:
        """A definition takes the length of its first array, if it can."""
        definition, name = self.scope.definitions[s.text], s.text
        pairs = zip(s.args, definition.head.args, strict=False)
        values = {arg: (self.value(arg), slot) for arg, slot in pairs if slot.op == "var"}
        lengths = [value.shape[-1] for value, slot in values.values() if value.shape and _is_array(slot)]
        if lengths and definition.any_length and lengths[0] not in definition.sizes:
            name = at_length(name, lengths[0])
        head = self.scope.definitions[name].head
        return self._applied(head, s, {arg: value for arg, (value, _) in values.items()})

    def _applied(self, head: Node, s: Syntax, values: Mapping[Syntax, Array]) -> Array:
        """A name with its arguments. Indices that are left off at the end become the last axes.

        A number's slot takes an array entry by entry, and a vector's slot takes a matrix row by row.
        """
        slots = [slot for slot in head.args if slot != OUTCOME]
        missing = slots[len(s.args) :]
        if len(s.args) > len(slots) or any(slot.op != "index" for slot in missing):
            inside = ", ".join("an index" if slot.hidden else slot.name for slot in slots)
            brackets = ("[{}]" if head.op == "var" else "({})").format(inside) if inside else ""
            self.fail(f"write {s.text} as {s.text}{brackets}", s)
        given = [
            (self.passed(values[arg], arg, slot.args), _is_array(slot))
            if slot.op == "var"
            else (number(self.subscript(arg, slot.size)), False)
            for arg, slot in zip(s.args, slots, strict=False)
        ]
        rows = self.common_shape((arg.shape for arg, by_rows in given if by_rows), s)
        for arg, slot in zip(s.args, slots, strict=False) if rows else ():
            if slot.op == "index" and arg.kind == "number":
                self.fail(f"{s.text} works along each row, and takes no axis; for columns, use .T", arg)
        shapes = [
            (*rows, *(slot.size for slot in missing)),
            *(arg.shape for arg, by_rows in given if not by_rows),
        ]

        def at(*subscripts: Node) -> Node:
            cut = len(subscripts) - len(missing)
            args = (arg.broadcast(subscripts[:cut] if by_rows else subscripts) for arg, by_rows in given)
            return head.having(*args, *subscripts[cut:], *head.args[len(slots) :])

        return Array(self.common_shape(shapes, s), at, row=any(arg.row for arg, _ in given))

    def passed(self, value: Array, s: Syntax, slots: Sequence[Node]) -> Array:
        """An argument for a parameter with these indices: ``z + s``, ``q[x]`` or ``[a, 0]``."""
        wanted = tuple(slot.size for slot in slots if slot != OUTCOME)
        if wanted and not value.shape and value.whole.free and OUTCOME not in value.whole.free:
            self.fail("this place takes a whole array; write z, not z[i]", s)
        rows = value.shape[: max(0, len(value.shape) - len(wanted))]
        if value.shape and value.shape != (*rows, *wanted):
            self.fail(f"this has {spelt(value.shape)}, but this place takes {spelt(wanted)}", s)

        def at(*subscripts: Node) -> Node:
            bound = unused(wanted, subscripts)
            return over("vector", value.broadcast((*subscripts, *bound)), [*bound, *slots[len(wanted) :]])

        return Array(rows, at, row=value.row)

    def index(self, s: Syntax) -> Node:
        """A declared index, to be summed over or to declare an array with."""
        if s.kind != "name" or s.text not in self.scope.indices:
            problem = "expected the name of a declared index"
            if s.kind == "name" and s.text not in self.scope.names:
                remedy = f'introduce it with index("{s.text}", size=...)'
                raise StatementError.undeclared(problem, remedy, self.text, s.position)
            self.fail(problem, s)
        return self.scope.indices[s.text]

    def range_of(self, node: Node) -> Size:
        """The size that an index or a label runs to, and otherwise 0."""
        if node.op == "var" and node.name not in self.local:
            return self.scope.variables[node.name].size
        return node.size if node.op == "index" else 0

    def subscript(self, s: Syntax, size: Size) -> Node:
        """An index with this range, or a whole number that is sure to be within it."""
        node = self.index(s) if s.kind == "name" and s.text not in self.scope.names else self.scalar(s)
        if (own := self.range_of(node)) and own != size:
            self.fail(f"{plain(node)} runs from 1 to {own}, but this place runs from 1 to {size}", s)
        if not is_whole(self.scope, node) or node.variables & self.local:
            self.fail("a subscript is an index, a label or a size, plus or minus a whole number", s)
        for low, high in () if own or node == ONE else ((ONE, node), (node, count(size))):
            if not self.at_most(low, high):
                self.out_of_range(Claim(low, "<=", high), f"this place runs from 1 to {size}", s)
        plain_number = node.op == "num" and (node == ONE or isinstance(size, int))
        return node if node.op == "index" or plain_number else Node("place", (node,), size=size)

    def out_of_range(self, needed: Claim, extent: str, s: Syntax) -> NoReturn:
        """Refuse a subscript or the end of a sum, and say what would keep it in range."""
        if self.at_most(add(needed.right, ONE), needed.left):
            self.fail(f"this is out of range: {extent}", s)
        free = needed.gap.free or needed.gap.variables
        remedy = (
            f'where="{plain(needed)}", or end the sum sooner' if free else f'assume("{plain(needed)}") first'
        )
        self.fail(f"this may be out of range: {extent}; add {remedy}", s)


def _is_array(slot: Node) -> bool:
    return any(index != OUTCOME for index in slot.args)
