"""An expression with a shape. It is known by its entries, so matrix notation comes down to indices."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from mathlib.locale import Message

from .operations import Op
from .tree import Form, Node, Size, Spelling

Shape = tuple[Size, ...]
SINGLE_NUMBER = Message("shape.number")


class Array:
    """A number, a vector or a table. `at` gives the tree of one entry, from a subscript for each axis.

    A vector that is a `row` is printed as one. That changes nothing in its meaning.
    """

    def __init__(self, shape: Shape, at: Callable[..., Node], *, row: bool = False) -> None:
        self.shape = shape
        self.at = cache(at)
        self.row = row and len(shape) == 1

    @property
    def whole(self) -> Node:
        """The entry at the hidden indices, which stands for every entry."""
        return self.at(*axes(self.shape))

    def broadcast(self, subscripts: Sequence[Node]) -> Node:
        """The entry at the last of these subscripts, as many as it has axes."""
        return self.at(*subscripts[len(subscripts) - len(self.shape) :])

    def shown_as(self, spelling: Spelling, *, row: bool = False) -> "Array":
        """The same entries, printed with this spelling, and with any subscripts that the author gave."""

        def at(*subscripts: Node) -> Node:
            if all(subscript.hidden for subscript in subscripts):
                return shown(self.at(*subscripts), spelling)
            return shown(
                self.at(*subscripts), Spelling(Form.ENTRY, (shown(self.whole, spelling), *subscripts))
            )

        return Array(self.shape, at, row=row)


def shown(meaning: Node, spelling: Spelling) -> Node:
    """A tree that means one thing, and is printed in the shorter way in which it was typed."""
    return Node(Op.SHORTHAND, (meaning,), spelling=spelling)


def number(node: Node) -> Array:
    """An array with no axes."""
    return Array((), lambda: node)


def axes(shape: Shape) -> list[Node]:
    """The hidden indices of a whole array. They count from the last, as broadcasting does."""
    return [Node(Op.INDEX, name=f"·{len(shape) - place}", size=size) for place, size in enumerate(shape, 1)]


def unused(shape: Shape, subscripts: Iterable[Node]) -> list[Node]:
    """Hidden indices to be bound, which capture nothing in these subscripts."""
    taken = {index.name for subscript in subscripts for index in subscript.free}
    names = (name for place in range(len(taken) + len(shape)) if (name := f"·{place}") not in taken)
    return [Node(Op.INDEX, name=name, size=size) for size, name in zip(shape, names, strict=False)]


def over(op: Op, body: Node, indices: Sequence[Node]) -> Node:
    """The body within a sum, or another binder, over each index."""
    for index in reversed(indices):
        body = Node(op, (body, index))
    return body


def shape_in_words(shape: Shape) -> Message:
    """Describe a shape for a message, with its sizes written as NumPy writes them."""
    if not shape:
        return SINGLE_NUMBER
    sizes = f"{shape[0]}," if len(shape) == 1 else ", ".join(map(str, shape))
    return Message("shape.array", sizes=sizes)
