"""Find a two-way switch within a function: a delta, an indicator, or the sign within an absolute value."""

from collections.abc import Iterator

from ..syntax.operations import ANALYTIC, BINDERS
from ..syntax.tree import Node


def steady_parts(node: Node) -> Iterator[Node]:
    """Innermost first, the parts that have the same value throughout the node."""
    if node.op not in ANALYTIC:
        for arg in node.args:
            yield from (p for p in steady_parts(arg) if node.op not in BINDERS or node.args[1] not in p.free)
        yield node


def swapped(node: Node, old: Node, new: Node) -> Node:
    """The node with a steady part replaced, except where a sum gives its indices another meaning."""
    if node == old:
        return new
    if node.op in ANALYTIC or (node.op in BINDERS and node.args[1] in old.free):
        return node
    return node.having(*(swapped(arg, old, new) for arg in node.args))
