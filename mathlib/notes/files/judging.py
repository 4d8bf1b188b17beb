"""Judge one relation of a document, and say how it was read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from mathlib.locale import Message, with_semicolons
from mathlib.proof import StatementError
from mathlib.proof.recipes import Call
from mathlib.proof.working import Allowance, Ruling, Setting

from ..latex.errors import Unreadable, Unsupported
from ..latex.knowledge import Knowledge
from ..latex.reading import Reading, read_relation
from ..latex.tree import Expr
from ..opening import declaration_lines
from .doubts import doubt_about, unspoken_assumptions

MAX_SECONDS = 4.0  # for each attempt on a relation
NEARBY_LINES = 100  # further than this from its definition, a name may have changed its meaning

Status = Literal["proved", "refuted", "undecided", "defined", "assumed", "unread"]


class Result(NamedTuple):
    status: Status
    detail: Message
    reading: Reading | None = None


@dataclass
class Step:
    """A relation, and how its document presents it."""

    relation: Expr
    line: int
    where: Expr | None = None  # a condition on its indices, from the prose before it
    is_lone: bool = False  # it is not part of a longer chain
    may_be_refuted: bool = True
    unproved_above: Sequence[Expr] = ()  # earlier equations, which its author may be using


def judge_step(step: Step, known: Knowledge) -> Result:
    """Prove a step, or refute it, or say why neither was done. Raises `Unreadable`."""
    try:
        reading = read_relation(step.relation, known, where=step.where)
        ruling = _ruling(reading)
    except (Unreadable, Unsupported, StatementError) as error:
        if proof := _proof_without_definitions(step, known):
            return proof
        if isinstance(error, Unreadable):
            raise
        reason = error.message if isinstance(error, Unsupported) else error.problem
        return Result("undecided", Message("check.unsupported", reason=reason))
    if ruling.status == "proved":
        return _proved(reading)
    if ruling.status == "undecided":
        return _proof_without_definitions(step, known) or _undecided(Message("check.no-verdict"), reading)
    if doubt := _doubt(step, known, reading):
        return _proof_without_definitions(step, known) or _undecided(doubt, reading)
    return Result(
        "refuted", Message("check.refuted", counterexample=ruling.detail, reading=_as_read(reading)), reading
    )


def _ruling(reading: Reading, more: Iterable[Call] = (), where: str | None = None) -> Ruling:
    with Allowance(MAX_SECONDS, "obstacle.time"):
        return Setting([*reading.calls, *more]).judge_where_defined(reading.claim, where or reading.where)


def _proof_without_definitions(step: Step, known: Knowledge) -> Result | None:
    """A step may hold whatever its defined names stand for, even if a definition cannot be used."""
    definitions = known.definitions_beneath([step.relation])
    if not definitions or any(
        part.kind in ("derivative", "expectation", "limit", "integral", "over")
        for part in step.relation.walk()
    ):
        return None  # under these, it matters what a name depends on
    try:
        reading = read_relation(step.relation, known, where=step.where, ignoring=definitions)
        return _proved(reading) if _ruling(reading).status == "proved" else None
    except (Unreadable, Unsupported, StatementError):
        return None


def _doubt(step: Step, known: Knowledge, reading: Reading) -> Message | None:
    """Why a step that has a counterexample should not be called false, if there is any reason."""
    if doubt := doubt_about(step.relation, reading, is_lone=step.is_lone):
        return doubt
    for definition in reading.left.definitions | reading.right.definitions:
        if step.line - definition.line > NEARBY_LINES:
            return Message("doubt.far", name=definition.symbol.text, line=definition.line)
    if not step.may_be_refuted:
        return Message("doubt.condition")
    if step.relation.text != "=" and not _is_reversed(step.relation, reading):
        return Message("doubt.inequality")
    for calls, where in unspoken_assumptions(step.relation, reading):
        if _survives(reading, calls, where):
            conditions = [where] if where else [_declared(call) for call in calls]
            return Message("doubt.unspoken", conditions=with_semicolons(conditions))
    names = step.relation.quantities.union(
        *(each.body.quantities for each in reading.left.definitions | reading.right.definitions)
    )
    earlier = [each for each in step.unproved_above if each.quantities & names]
    if any(each.args[0].kind == "list" for each in earlier):  # it gives values to several letters at once
        return Message("doubt.earlier")
    variants: list[dict[str, Any]] = [
        {"also_assuming": [each]} for each in earlier if len(each.quantities - names) <= 1
    ]
    variants += [
        {"ignoring": [each]}
        for each in reading.left.definitions | reading.right.definitions
        if each.head != step.relation.args[0].bare
    ]
    for variant in variants:
        try:
            other = read_relation(step.relation, known, where=step.where, **variant)
            is_excused = _survives(other) if "also_assuming" in variant else _ruling(other).status == "proved"
        except (Unreadable, Unsupported, StatementError):
            continue
        if is_excused:
            return Message("doubt.earlier")
    return None


def _survives(reading: Reading, more: Sequence[Call] = (), where: str | None = None) -> bool:
    """Whether these can hold as well, and the claim then has no counterexample."""
    try:
        status = _ruling(reading, more, where).status
        if status == "undecided":  # which it also is if the hypotheses can never hold
            trivial = replace(reading, claim=f"{reading.left_text} == {reading.left_text}")
            return _ruling(trivial, more, where).status == "proved"
        return status == "proved"
    except StatementError:
        return False


def _is_reversed(relation: Expr, reading: Reading) -> bool:
    """Whether the opposite inequality can be proved."""
    opposite = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<="}.get(relation.text)
    if opposite is None:
        return False
    return (
        _ruling(replace(reading, claim=f"{reading.left_text} {opposite} {reading.right_text}")).status
        == "proved"
    )


def _proved(reading: Reading) -> Result:
    return Result("proved", Message("check.proved", reading=_as_read(reading)), reading)


def _undecided(reason: Message, reading: Reading) -> Result:
    return Result("undecided", Message("check.undecided", reason=reason, reading=_as_read(reading)), reading)


def _as_read(reading: Reading) -> Message:
    """The claim and everything that was inferred for it, in the language of a sheet."""
    claim = f"{reading.claim} where {reading.where}" if reading.where else reading.claim
    if not reading.calls:
        return Message("check.read-as", claim=claim)
    return Message(
        "check.read-under", claim=claim, declarations=with_semicolons(declaration_lines(reading.calls))
    )


def _declared(call: Call) -> str:
    return declaration_lines([call])[0]
