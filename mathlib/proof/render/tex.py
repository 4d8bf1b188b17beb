"""A piece of TeX, and how tightly it holds together."""

from typing import NamedTuple

from ..syntax.tree import OUTCOME, Node

SIGNS = {"==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}

SUM, SIGNED, PRODUCT, FRACTION, POWER, ATOM = range(6)


class Tex(NamedTuple):
    text: str
    level: int = ATOM
    open: bool = False  # would take in a factor written after it


def rank(node: Node) -> int:
    """How many axes an expression has."""
    return sum(index.hidden and index != OUTCOME for index in node.free)
