"""Read, typeset and judge someone's working one line at a time, and make a recipe's result again.

`mathlib.notes` builds sheets and answer boxes from these parts.
"""

from ..bounds import MAX_LENGTH
from ..judging.clock import Allowance, watch_on_signal
from ..judging.verdict import Ruling
from ..syntax.declare import entries, index_names
from ..syntax.tree import relation_of
from .lines import (
    RESERVED_NAMES,
    ends_unfinished,
    spell_out_greek,
    split_chain,
    starts_with_operator,
    starts_with_relation,
)
from .replay import declarations_of, prove_recipe, question_of
from .rulings import judge_answer, judge_links
from .setting import Link, Setting, Signature

__all__ = [
    "MAX_LENGTH",
    "RESERVED_NAMES",
    "Allowance",
    "Link",
    "Ruling",
    "Setting",
    "Signature",
    "declarations_of",
    "ends_unfinished",
    "entries",
    "index_names",
    "judge_answer",
    "judge_links",
    "prove_recipe",
    "question_of",
    "relation_of",
    "spell_out_greek",
    "split_chain",
    "starts_with_operator",
    "starts_with_relation",
    "watch_on_signal",
]
