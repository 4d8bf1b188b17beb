"""Whether a subscript or the end of a sum is sure to be in range, from what is known of whole numbers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations, product, zip_longest

from .operations import Op, Sort
from .scope import Scope
from .tree import ALLOWED, ONE, ZERO, Claim, Node, count, subtract

_MAX_TERMS = 6

Difference = tuple[Node, Node, int]  # x - y + c, where ZERO stands in for a missing x or y


def is_whole(node: Node) -> bool:
    """Whether this is a sum of whole multiples of indices, sizes and integers."""
    return _terms(node) is not None


def at_most(scope: Scope, facts: Iterable[Claim], low: Node, high: Node) -> bool:
    """True only if low <= high follows from bounds on single whole numbers and on their differences."""
    if (terms := _terms(subtract(high, low))) is None:
        return False
    constant = terms.pop(ONE, 0)
    if sum(map(abs, terms.values())) > _MAX_TERMS:
        return False
    added = list((+terms).elements())
    taken = list((-terms).elements())
    least = _least_differences(scope, facts, {ZERO, *added, *taken})
    # high - low is a sum of differences, once each added atom is paired with one that is taken away.
    pairings = permutations(taken + [ZERO] * (len(added) - len(taken)))
    return any(
        sum(least[pair] for pair in zip_longest(added, others, fillvalue=ZERO)) + constant >= 0
        for others in pairings
    )


def _least_differences(
    scope: Scope, facts: Iterable[Claim], atoms: set[Node]
) -> dict[tuple[Node, Node], float]:
    """A lower bound on x - y for each pair of atoms, by the Floyd-Warshall algorithm."""
    known = _differences(facts)
    atoms = atoms | {atom for (x, y, _), _signs in known for atom in (x, y)}
    known += _differences(claim for atom in atoms for claim in _range(scope, atom))
    atoms |= {atom for (x, y, _), _signs in known for atom in (x, y)}

    least: dict[tuple[Node, Node], float] = defaultdict(lambda: -math.inf, {(x, x): 0 for x in atoms})
    for _ in range(3):  # a "!=" tightens a bound only once that bound is known
        for (x, y, c), signs in known:
            for pair, edge, wrong_sign in (((x, y), -c, -1), ((y, x), c, 1)):
                if wrong_sign not in signs or least[pair] == edge:
                    least[pair] = max(least[pair], edge if 0 in signs else edge + 1)
        for via, x, y in product(atoms, repeat=3):
            least[x, y] = max(least[x, y], least[x, via] + least[via, y])
    return least


def _differences(claims: Iterable[Claim]) -> list[tuple[Difference, frozenset[int]]]:
    """The claims that are about one difference, each with the signs that it allows that difference."""
    found = ((_difference(claim.gap), ALLOWED[claim.relation]) for claim in claims)
    return [(difference, signs) for difference, signs in found if difference]


def _range(scope: Scope, atom: Node) -> Iterator[Claim]:
    """The bounds that an index, a label or a size has by its nature."""
    size = scope.variables[atom.name].size if atom.op is Op.VAR else atom.size
    if size or atom.op is Op.SIZE:
        yield Claim(ONE, "<=", atom)
    if size:
        yield from (Claim(atom, "<=", count(size)), Claim(ONE, "<=", count(size)))


def _difference(node: Node) -> Difference | None:
    if (terms := _terms(node)) is None:
        return None
    constant = terms.pop(ONE, 0)
    by_sign = {times: atom for atom, times in terms.items() if times}
    if not by_sign.keys() <= {1, -1} or len(by_sign) < sum(map(bool, terms.values())):
        return None
    return by_sign.get(1, ZERO), by_sign.get(-1, ZERO), constant


def _terms(node: Node) -> Counter[Node] | None:
    """How many times each whole-valued atom is counted, with ONE for the constant."""
    if node.op in (Op.INDEX, Op.SIZE, Op.VAR) and node.sort is Sort.WHOLE:
        return Counter({node: 1})
    if node.op is Op.NUM:
        return Counter({ONE: node.value})
    if node.op is Op.MUL and len(node.args) == 2 and node.args[0].op is Op.NUM:
        terms = _terms(node.args[1])
        return terms and Counter({atom: times * node.args[0].value for atom, times in terms.items()})
    if node.op not in (Op.ADD, Op.NEG, Op.PLACE):
        return None
    total: Counter[Node] = Counter()
    for arg in node.args:
        if (terms := _terms(arg)) is None:
            return None
        (total.subtract if node.op is Op.NEG else total.update)(terms)
    return total
