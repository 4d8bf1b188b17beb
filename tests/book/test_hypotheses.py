"""Standing hypotheses, divided among blocks that the checker has made."""

from mathlib.book.sphinx.hypotheses import Share, shares
from mathlib.proof import Context
from tests.proof.helpers import laid_out

DECLARED = [r"\text{all } q_{i} > 0", r"s \in \mathbb{R}", r"\sum_{i} q_{i} = 1", r"1 \le i \le n"]


def block(label, start, *assumed, kind="distribution"):
    c = Context()
    c.index("i", size="n")
    getattr(c, kind)("q[i]")
    c.real("s", "t")
    return laid_out(c.given(*assumed).derive(label, start, (f"== {start} + 0", "add nothing")))


def test_what_is_shared_is_stated_once_and_what_is_special_each_time():
    first, second = shares([block("a", "s * q[i]"), block("b", "s * t * q[i]")])
    assert first == Share(standing=DECLARED)
    assert second == Share(special=[r"t \in \mathbb{R}"], stated_at=["a"])


def test_an_assumption_is_shown_however_often_it_is_made():
    divided = shares([block(label, "s * q[i]", "s > 0") for label in "abc"])
    assert [share.special for share in divided] == [["s > 0"]] * 3


def test_nothing_stands_that_a_later_use_of_the_symbol_does_without():
    kinds = {"a": "distribution", "b": "nonnegative", "c": "distribution"}
    first, second, third = shares([block(label, "s * q[i]", kind=kind) for label, kind in kinds.items()])
    assert first.special == third.special == [DECLARED[0], DECLARED[2]]
    assert second.special == [r"\text{all } q_{i} \ge 0"]


def test_a_block_that_is_alone_keeps_all_its_hypotheses():
    assert list(shares([block("a", "s * q[i]")])) == [Share(special=DECLARED)]
