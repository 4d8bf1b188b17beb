"""How a claim was proved, in English, read from the record of its steps."""

from collections.abc import Iterable, Iterator, Sequence

from ..kernel import Rule, Step
from ..syntax.operations import Op
from ..syntax.plain import plain
from ..syntax.scope import Goal, joined
from ..syntax.tree import OUTCOME, PROBABILITY, TWO, Claim, by_name
from ..tactics.stock import LOG_BOUND
from .tex import rank

REACH = {
    "sizes": "for symbolic sizes",
    "law": "for every law with finitely many values",
    "size": "at a stated size only",
    "calculus": "by the rules for limits, integrals and series",
    "numbers": "about single numbers",
}
_CALCULUS = {Rule.LIMIT: "limits", Rule.INTEGRAL: "integrals", Rule.SERIES: "series"}
_DOMAINS = {"positive": "> 0", "nonnegative": ">= 0", "indicator": "is 0 or 1", "integer": "is whole"}


def listing(items: Iterable[object]) -> str:
    """a, b and c."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def reach(steps: Sequence[Step]) -> str:
    """The key in `REACH` under which the ledger counts these steps."""
    used = {size for step in steps for size in step.goal.sizes}
    if any(isinstance(size, int) for size in used):
        return "size"
    if any(step.rules & _CALCULUS.keys() for step in steps):
        return "calculus"
    return "law" if OUTCOME.size in used else "sizes" if used else "numbers"


def sizes(goals: Sequence[Goal]) -> str:
    """The sizes at which these goals hold. A hypothesis that involves a size may rule some out."""
    used = list(dict.fromkeys(size for goal in goals for size in goal.sizes))
    involved = {size for goal in goals for h in goal.hypotheses for size in goal.scope.sizes_in(h.gap)}
    general = [size for size in used if isinstance(size, str) and size != OUTCOME.size]
    phrases = []
    if involved & {*general}:
        phrases.append("for all allowed sizes" if len(general) > 1 else f"for each allowed {general[0]}")
    elif general:
        phrases.append("for all sizes" if len(general) > 1 else f"for every {general[0]}")
    if OUTCOME.size in used:
        phrases.append("for finite laws")
    free = " and ".join(phrases)
    if fixed := sorted(size for size in used if isinstance(size, int)):
        return (
            f"{free}, with other sizes fixed at {listing(fixed)}"
            if free
            else f"at size {listing(fixed)} only"
        )
    return free


def _found(step: Step) -> Iterator[str]:
    """What the tactics found for a step, or for its cases, or for a theorem that they proved on the way."""
    for part in step.cases:
        yield from _found(part)
    if step.slack is not None:
        drawn_on = [used for lemma in step.slack.lemmas for used in (lemma.theorem, *lemma.theorem.uses)]
        if any(theorem.label == LOG_BOUND for theorem in drawn_on):
            yield "by log t ≤ t − 1"
        elif not drawn_on:
            powers = (part.args[1] for part in step.slack.tree.walk() if part.op is Op.POW)
            yield "as a sum of squares" if TWO in powers else "term by term"
    for lemma in step.lemmas if not step.cases else ():
        for inner in lemma.theorem.steps if not lemma.theorem.label else ():
            yield from _found(inner)
    if Rule.ATTAINED in step.rules:
        yield "by taking each term in turn as the extreme"


def method(steps: Sequence[Step]) -> str:
    """For which sizes, by which rules other than algebra, and on what trust."""
    rules = frozenset().union(*(step.rules for step in steps))
    phrases = [sizes([step.goal for step in steps])]
    if calculus := [name for rule, name in _CALCULUS.items() if rule in rules]:
        phrases.append(f"by the rules for {listing(calculus)}")
    elif found := list(dict.fromkeys(name for step in steps for name in _found(step))):
        phrases.append(listing(found))
    elif Rule.MEAN_VALUE in rules:
        phrases.append("by the mean value theorem")
    elif not phrases[0] and any(lemma.theorem.steps for step in steps for lemma in step.lemmas):
        phrases.append("from an earlier result")
    elif not phrases[0]:
        parts = (part for step in steps for part in step.goal.scope.reach(step.goal.claim.gap))
        phrases.append(
            "by differentiating" if any(part.op is Op.DERIVATIVE for part in parts) else "by algebra"
        )
    if trusted := sorted(
        {label for step in steps for lemma in step.lemmas for label in lemma.theorem.trusts}
    ):
        phrases.append(f"trusting {listing(trusted)}")
    return ", ".join(filter(None, phrases))


def verdict(steps: Sequence[Step], witnesses: frozenset[str]) -> str:
    """The method, and then every hypothesis and domain that the proof took for granted."""
    goal = joined(steps[0].goal.claim, [step.goal for step in steps])
    variables = [variable for variable in goal.variables.values() if variable.entry != PROBABILITY]
    given = [_for_all(plain(claim), claim) for claim in goal.hypotheses]
    for variable in variables:
        if variable.domain != "real":
            own = Claim(variable.entry, "==", variable.entry)
            domain = f"is from 1 to {variable.size}" if variable.size else _DOMAINS[variable.domain]
            given.append(_for_all(f"{plain(variable.entry)} {domain}", own))
        if variable.distribution:
            given.append(_for_all(plain(variable.normalisation), variable.normalisation))
    if any(Rule.ZERO_LOG_ZERO in step.rules for step in steps):
        given.append("0 * log(0) == 0")
    some = f", for some {listing(sorted(witnesses))}" if witnesses else ""
    return method(steps) + some + (f", given {'; '.join(given)}" if given else "")


def _for_all(text: str, claim: Claim) -> str:
    """The text, followed by the range of each free index of the claim."""
    ranges: dict[object, list[str]] = {}
    for index in by_name(claim.gap.free - {OUTCOME}):
        if not index.hidden:
            ranges.setdefault(index.size, []).append(index.name)
    spans = [f"{', '.join(names)} from 1 to {size}" for size, names in ranges.items()]
    spans += ["entries"] * bool(rank(claim.gap))
    spans += ["outcomes"] * (OUTCOME in claim.gap.free)
    return f"{text} for all {listing(spans)}" if spans else text
