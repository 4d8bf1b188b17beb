"""Translated expressions with their shapes, and the rules for adding and multiplying them."""

from dataclasses import dataclass, replace

from .problem import Size

SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly a text holds together


class ShapeError(Exception):
    """The operands' shapes do not fit the operation."""


@dataclass(frozen=True)
class Value:
    """An expression in the statement language. A vector is a column unless it `is_row`."""

    text: str
    shape: tuple[Size, ...] = ()
    level: int = ATOM
    is_row: bool = False

    def operand(self, level: int) -> str:
        """The text, in brackets if it holds together less tightly than this."""
        return self.text if self.level >= level else f"({self.text})"

    def with_text(self, text: str, level: int = ATOM) -> "Value":
        """Another expression of the same shape."""
        return replace(self, text=text, level=level)


def entrywise(text: str, level: int, *operands: Value) -> Value:
    """The result of an operation on each entry. The arrays among the operands must have one shape."""
    arrays = [operand for operand in operands if operand.shape]
    if not arrays:
        return Value(text, level=level)
    for other in arrays[1:]:
        if len(other.shape) != len(arrays[0].shape):
            raise ShapeError
        for first, second in zip(arrays[0].shape, other.shape, strict=True):
            first.merge(second)
    return arrays[0].with_text(text, level)


def transposed(value: Value) -> Value:
    """The checker's vectors have no orientation, so only a matrix changes its text."""
    if len(value.shape) == 2:
        return Value(f"{value.operand(ATOM)}.T", value.shape[::-1])
    return replace(value, is_row=bool(value.shape) and not value.is_row)


def times(left: Value, right: Value, sign: str) -> Value:
    """A product, as a blackboard means it. `sign` is "", "dot" or "entrywise"."""
    first, second = left.operand(PRODUCT), right.operand(POWER)
    if not left.shape or not right.shape or sign == "entrywise":
        return entrywise(f"{first} * {second}", PRODUCT, left, right)
    is_column, is_row = len(left.shape) == 1 and not left.is_row, right.is_row
    if is_column and is_row:
        return Value(f"outer({left.text}, {right.text})", left.shape + right.shape)
    is_dot_product = is_column and len(right.shape) == 1 and sign == "dot"
    if (is_column and not is_dot_product) or is_row or max(len(left.shape), len(right.shape)) > 2:
        raise ShapeError
    left.shape[-1].merge(right.shape[0])
    shape = left.shape[:-1] + right.shape[1:]
    return Value(f"{first} @ {second}", shape, PRODUCT, is_row=left.is_row and bool(shape))
