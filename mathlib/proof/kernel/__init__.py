"""The kernel: the only code that can certify a statement. This file lists all that it offers.

A `Certificate` comes from one of six functions, and in no other way.

==============  ==========================================================================================
`prove`         A goal, from its hypotheses and from instances of earlier certificates
`by_cases`      A goal that is certified under each of several cases, one of which must hold
`by_way_of`     A goal that is certified with the help of a claim, which is certified too
`chain`         Transitivity: the relation between the two ends of a chain of steps
`gather`        Conjunction: several certified statements as one
`cite`          An axiom. Whatever draws on it names it in ``trusts``
==============  ==========================================================================================

`prove` works by the rules that `Rule` names. It takes proposals from an `Adviser`, and as a `Slack`, and
checks each one. When it cannot go on it raises `Undecided`, which holds trees and not finished text.

The kernel imports only the trees of `syntax`, the parser for its own tables, the limits in `bounds`, and the
interval arithmetic. Tactics may borrow its algebra to look for a proof, but what they find is checked.
"""

from .calculus.advice import Adviser
from .certificate import Certificate, Lemma, Slack, Step, by_cases, by_way_of, chain, cite, gather, prove
from .rules import Rule
from .statement import Statement

__all__ = [
    "Adviser",
    "Certificate",
    "Lemma",
    "Rule",
    "Slack",
    "Statement",
    "Step",
    "by_cases",
    "by_way_of",
    "chain",
    "cite",
    "gather",
    "prove",
]
