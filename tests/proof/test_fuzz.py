"""Any text gets a verdict or a `StatementError`. Set FUZZ to try more texts than the default."""

import os
import random

import pytest

from mathlib.proof import StatementError
from tests.proof.helpers import standard

pytestmark = pytest.mark.slow

LEAVES = """
    0 1 2 1/2 -1 10**30 r s t a u z[i] z[1] g[j] b[i] y[i] q[i] w[k] W[i,j] X i n pi I Z p(i) delta(i,j)
    0.5 e z W p z[n] max(z) eye(n)
"""
FORMS = """
    (_+_) (_-_) _*_ _/_ (_)**(_) (_)**2 -_ exp(_) log(_) log(_,_) sqrt(_) Abs(_) sin(_) cos(_) tanh(_)
    atanh(_) factorial(_) Max(_,_) Max(_,i) Min(_,j) Sum(_,i) Product(_,j) E(_) D(_,r) D(_,z[j]) sigma(_) f(_)
    soft(z*_,i) Limit(_,t,0) Limit(_,r,oo) Integral(_,(r,0,_)) Integral(_,(t,0,oo)) Sum(_,(u,0,oo))
    (_>_) (_==_) (_)if(_<_)else(_) sign(_) tan(_) _@_ (_).T sum(_) diag(_) outer(_,_) D(_,z) D(_,Z) (_)[i]
    Sum(_,(k,1,i)) Sum(_,(k,j,n)) z[_]
"""
NOISE = "()[],*^=<>.' \\|_0xé∑\n\x00"


def expression(chance, depth):
    if depth == 0 or chance.random() < 0.2:
        return chance.choice(LEAVES.split())
    first, *rest = chance.choice(FORMS.split()).split("_")
    return first + "".join(expression(chance, depth - 1) + piece for piece in rest)


def statement(chance):
    left = expression(chance, 3)
    right = left if chance.random() < 0.3 else expression(chance, 2)
    text = f"{left} {chance.choice(['==', '==', '<=', '>', '!='])} {right}"
    if chance.random() < 0.2:
        place = chance.randrange(len(text))
        text = text[:place] + chance.choice(NOISE) + text[place + chance.randrange(2) :]
    return text


@pytest.mark.parametrize("batch", range(int(os.environ.get("FUZZ", "3"))))
def test_nothing_but_a_verdict_or_a_statement_error_comes_out(batch, monkeypatch):
    monkeypatch.setattr("mathlib.proof.judging.clock.MAX_SECONDS", 0.5)
    chance, outcomes = random.Random(batch), set()
    for _ in range(40):
        text = statement(chance)
        hypotheses = [statement(chance)] * (chance.random() < 0.2) + ["0 * log(0) == 0"] * (batch % 2)
        where = chance.choice([None, None, None, "i != j", "i < n", "z[i] > z[j]"])
        try:
            outcomes.add(standard(*hypotheses).check(text, where=where).status)
        except StatementError:
            outcomes.add("refused")
        except Exception as error:
            error.add_note(f"{text!r}, given {hypotheses}, where {where}")
            raise
    assert {"refuted", "refused"} <= outcomes
