"""Find and replace the subtrees that do not depend on an index or a variable bound around them."""

from collections.abc import Iterator

from ..syntax.operations import ANALYTIC, BINDERS
from ..syntax.tree import Node


def unbound_subtrees(node: Node) -> Iterator[Node]:
    """Yield the subtrees that use no index which the node binds, innermost first.

    Limits, integrals and series are skipped, with all that is in them.
    """
    if node.op in ANALYTIC:
        return
    for arg in node.args:
        for part in unbound_subtrees(arg):
            if node.op not in BINDERS or node.args[1] not in part.free:
                yield part
    yield node


def replace_subtree(node: Node, old: Node, new: Node) -> Node:
    """Replace `old` by `new` throughout the node, except under a sum that binds one of old's indices."""
    if node == old:
        return new
    if node.op in ANALYTIC or (node.op in BINDERS and node.args[1] in old.free):
        return node
    return node.having(*(replace_subtree(arg, old, new) for arg in node.args))
