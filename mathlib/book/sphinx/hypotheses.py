"""State a section's standing hypotheses once, and leave under each derivation only what is special to it.

Only what comes with a declaration can stand: a domain, a range, a sum to one, and 0 log 0 = 0. What the
author assumed is shown every time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mathlib.proof.render import Block, Condition, written


@dataclass
class Share:
    """A block's hypotheses, divided by where they are shown. Each is a formula in TeX."""

    special: list[str] = field(default_factory=list)  # these hold for this block alone
    standing: list[str] = field(default_factory=list)  # these hold here, and for the rest of the section
    stated_at: list[str] = field(default_factory=list)  # the labels of the blocks that state the others


def shares(blocks: Sequence[Block]) -> Iterator[Share]:
    """Divide the hypotheses of a section's blocks, which are in reading order."""
    stated_at: dict[Condition, str] = {}
    for place, block in enumerate(blocks):
        earlier = [stated_at[condition] for condition in block.conditions if condition in stated_at]
        new = [condition for condition in block.conditions if condition not in stated_at]
        standing = [condition for condition in new if _can_stand(condition, blocks[place + 1 :])]
        if block.label and len(standing) > 1:  # a single hypothesis is shorter repeated than announced
            stated_at |= dict.fromkeys(standing, block.label)
        else:
            standing = []
        special = [condition for condition in new if condition not in standing]
        yield Share(written(special), written(standing), list(dict.fromkeys(earlier)))


def _can_stand(condition: Condition, later: Sequence[Block]) -> bool:
    """Whether a later block needs the condition, and none uses its symbol without it."""
    if not condition.is_declared:
        return False
    without_it = [block for block in later if condition not in block.conditions]
    symbols = {other.subject for block in without_it for other in block.conditions if other.subject}
    is_needed_later = len(without_it) < len(later)
    return is_needed_later and condition.subject not in symbols
