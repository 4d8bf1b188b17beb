"""Split a tidied formula into chains of relations, such as a = b ≤ c."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .tokens import Item

CHECKED = ("=", ":=", "<", "<=", ">", ">=", "!=")
RELATIONS = (*CHECKED, r"\approx", r"\in", r"\sim", r"\to", r"\gets")
OPENING = ("(", "[", r"\{", r"\langle", r"\lvert", r"\lVert")
CLOSING = (")", "]", r"\}", r"\rangle", r"\rvert", r"\rVert")

_OPERATORS = ("+", "-", r"\cdot", "/", r"\odot")
_BREAKS = (r"\\", r"\quad", ",", ";", ".", ":", r"\implies", r"\forall", r"\because")
_CONNECTIVES = re.compile(r"(?i)(if|for|where|with|when|and|or|so|then|thus|hence|since|by|as|iff|s\.?t\.?)")
_PROVISO = re.compile(r"(?i)\b(if|when|for|where|at|otherwise|forall)\b|[当若]|如果")


@dataclass
class Chain:
    """Sides with a relation between each two. The first is empty if this continues an earlier chain."""

    sides: list[list[Item]] = field(default_factory=lambda: [[]])
    relations: list[Item] = field(default_factory=list)
    lead: str = ""  # the words just before it
    others: list[list[Item]] = field(default_factory=list)  # the a and b of "a, b, c > 0"
    has_proviso: bool = False  # a condition follows it on its row


def chains(items: Sequence[Item]) -> list[Chain]:
    """The chains of a formula. A row that starts with a relation or an operator carries on the one above."""
    found: list[Chain] = []
    current: Chain | None = None  # the last chain that has a relation, or that may yet get one
    loose: list[list[Item]] = []
    for separators, segment in _segments(_without_outer_braces(items)):
        lead = " ".join(item.children[0].text if item.children else item.text for item in separators)
        is_new_row = any(item.text == r"\\" for item in separators)
        if current is not None and _PROVISO.search(lead.partition(r"\\")[0]):
            current.has_proviso = True
        if current is not None and _carries_on(current, separators, segment):
            _extend(current, segment)
            continue
        chain = Chain(lead=lead.rpartition(r"\\")[2], others=loose if lead == "," else [])
        _extend(chain, segment)
        loose = [] if chain.relations else [*chain.others, segment]
        if chain.relations:
            found.append(chain)
        # A remark at the end of a row does not break the chain that the next row continues.
        is_remark = current is not None and current.relations and not is_new_row and not chain.relations
        if not is_remark:
            current = chain
            if not chain.relations:
                found.append(chain)
    return [chain for chain in found if chain.relations]


def _without_outer_braces(items: Sequence[Item]) -> list[Item]:
    """Open any group that holds a relation of its own, as a box round a whole line does."""
    opened: list[Item] = []
    for item in items:
        is_argument = bool(opened) and opened[-1].text in ("_", "^", r"\frac", r"\mathbb", r"\mathbf")
        inside = _without_outer_braces(item.children) if item.text == "{" and not is_argument else []
        if any(each.text in RELATIONS for each, depth in with_depths(inside) if depth == 0):
            opened += inside
        else:
            opened.append(item)
    return opened


def with_depths(items: Sequence[Item]) -> Iterator[tuple[Item, int]]:
    """Each item, with the number of brackets that are open around it."""
    depth = 0
    for item in items:
        if item.text in CLOSING:
            depth = max(0, depth - 1)
        yield item, depth
        if item.text in OPENING:
            depth += 1


def _segments(items: Sequence[Item]) -> Iterator[tuple[list[Item], list[Item]]]:
    """The stretches of maths between row breaks, punctuation and prose, each with what came before it."""
    separators: list[Item] = []
    segment: list[Item] = []
    for item, depth in with_depths(items):
        is_script = bool(segment) and segment[-1].text in ("_", "^")
        if depth > 0 and item.text in (r"\\", r"\quad"):
            continue
        if depth == 0 and not is_script and (item.text in _BREAKS or _is_prose(item, segment)):
            if segment:
                yield separators, segment
                separators, segment = [], []
            separators.append(item)
        else:
            segment.append(item)
    if segment:
        yield separators, segment


def _is_prose(item: Item, before: list[Item]) -> bool:
    """Whether a word is a remark, and not the name of a quantity such as "loss"."""
    if item.text != r"\word":
        return False
    words = item.children[0].text
    if before and before[-1].text in (*RELATIONS, *_OPERATORS):
        return False
    is_one_name = re.fullmatch(r"[\w\\-]+", words) and not _CONNECTIVES.fullmatch(words)
    return not is_one_name or (bool(before) and not words.isascii())


def _carries_on(chain: Chain, separators: list[Item], segment: list[Item]) -> bool:
    if any(item.text == r"\implies" for item in separators) and chain.sides[-1]:
        return False
    if segment[0].text in RELATIONS or not chain.sides[-1] or chain.sides[-1][-1].text in _OPERATORS:
        return True
    has_relation = any(item.text in RELATIONS for item, depth in with_depths(segment) if depth == 0)
    is_only_space = all(item.text in (r"\\", r"\quad") for item in separators)
    if segment[0].text == "-" and has_relation:  # a new equation may well start with a minus sign
        return False
    return is_only_space and segment[0].text in _OPERATORS


def _extend(chain: Chain, segment: list[Item]) -> None:
    last = chain.sides[-1]
    if last and last[-1].text == segment[0].text and segment[0].text in ("+", r"\cdot"):
        segment = segment[1:]  # some people repeat the operator after a line break
    for item, depth in with_depths(segment):
        if depth > 0 or item.text not in RELATIONS:
            chain.sides[-1].append(item)
        elif chain.sides[-1] or not chain.relations:  # and some repeat the relation
            chain.relations.append(item)
            chain.sides.append([])
