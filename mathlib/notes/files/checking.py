"""Go through a document from the top, and take each relation as a definition, a hypothesis or a claim."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mathlib.locale import Message

from ..latex.chains import CHECKED, Chain, chains
from ..latex.errors import Unreadable
from ..latex.inference import ranks_of
from ..latex.knowledge import Definition, Knowledge, is_same_head, symbol_of
from ..latex.parser import parse
from ..latex.reading import Reading
from ..latex.tidy import tidy
from ..latex.tokens import Item, Macros
from ..latex.tree import Expr
from .comments import assume, follow_comment, note_membership
from .judging import NEARBY_LINES, Result, Status, Step, judge_step
from .passages import Document, Passage

# Definitions that go without saying, until a document gives its own.
_USUAL = (
    r"\sigma(u) = \frac{1}{1 + e^{-u}}",
    *(rf"\text{{{name}}}(u) = \frac{{1}}{{1 + e^{{-u}}}}" for name in ("sigmoid", "Sigmoid")),
    *(rf"\text{{{name}}}(u) = \max(u, 0)" for name in ("relu", "ReLU")),
    r"\text{softplus}(u) = \log(1 + e^u)",
)
_CASE = re.compile(r"(?i)(\b(if|when|whenever|case|at|unless|otherwise)\b|[当若]|如果)[^.。;；]{0,25}$")
_DEFINING = re.compile(
    r"(?i)\b(defin|let\b|denot|instead|consider|suppose|assum|choose|use|replac|new\b|add)|定义|[令设记取]|改"
)
_FOLLOWING = re.compile(
    r"(?i)\b(therefore|thus|hence|so|then|gives|yields|becomes|get|obtain|simplif|substitut|expand)|[得即则故]|所以|因此"
)


@dataclass(frozen=True)
class Finding:
    """What became of one relation sign."""

    line: int
    status: Status
    detail: Message
    reading: Reading | None = None  # if it was read as a claim


def check_document(document: Document, passages: Iterable[Passage] | None = None) -> Iterator[Finding]:
    """A finding for each relation sign, in order. Pass the document's `passages` to show progress."""
    checker = _Checker(document)
    for passage in document.passages if passages is None else passages:
        yield from checker.check(passage)


class _Checker:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.is_display = False  # of the formula that is being checked
        self.macros, self.known = Macros(), Knowledge()
        self.last_side: Expr | Unreadable | None = (
            None  # of the last chain, which the next formula may continue
        )
        self.where: Expr | None = None  # a condition such as i ≠ j, for the next chain
        self.chain_where: Expr | None = None  # the one that holds for the last chain
        self.in_passing: deque[tuple[int, Definition | Expr]] = deque()  # what prose has stated, by its line
        self.unproved: deque[Expr] = deque(maxlen=12)
        for tex in _USUAL:
            (chain,) = chains(tidy(self.macros.read(tex)))
            head, body = (parse(side, 0, {}) for side in chain.sides)
            self.known.define(Definition(head, body, line=0, is_tentative=True))

    def check(self, passage: Passage) -> Iterator[Finding]:
        """Check one formula, or follow one comment."""
        self.is_display = passage.kind == "display"
        while self.in_passing and self.document.line_of(passage.start) - self.in_passing[0][0] > NEARBY_LINES:
            self.known.withdraw(self.in_passing.popleft()[1])
        try:
            if passage.kind == "comment":
                follow_comment(
                    passage.text, passage.start, self.document.line_of(passage.start), self.macros, self.known
                )
                return
            found = chains(tidy(self.macros.read(passage.text, passage.start)))
        except Unreadable as error:
            if passage.kind == "comment" or (
                passage.kind != "macro" and re.search(r"[=<>]|\\[lg]eq?\b", passage.text)
            ):
                self.last_side = error
                yield self._finding(error.position, self._unread(error))
            return
        for number, chain in enumerate(found):
            lead = f"{passage.lead} {chain.lead}" if number == 0 else chain.lead
            yield from self._check_chain(chain, lead)

    def _check_chain(self, chain: Chain, lead: str) -> Iterator[Finding]:
        is_continued = not chain.sides[0]
        sides = [
            self._parsed(side, sign)
            for side, sign in zip(chain.sides, [*chain.relations[:1], *chain.relations], strict=True)
        ]
        if is_continued and self.last_side is not None:
            sides[0] = self.last_side
        self._learn_from([side for side in sides if isinstance(side, Expr)], chain)
        is_lone = len(chain.relations) == 1 and not is_continued
        where = self.where
        if self.is_display or not is_lone:
            self.last_side = sides[-1]
        if self.is_display and not is_continued:
            self.where, self.chain_where = None, where
        elif is_continued:
            where = self.chain_where

        for number, sign in enumerate(chain.relations):
            left, right = sides[number], sides[number + 1]
            is_first = number == 0 and not is_continued
            if sign.text not in CHECKED:
                if result := self._other_relation(left, sign, chain.sides[number + 1], chain):
                    yield self._finding(sign.position, result)
                continue
            if isinstance(left, Unreadable) or isinstance(right, Unreadable):
                if is_first and isinstance(left, Expr) and _is_a_head(left):
                    self.known.forget(left)  # it has a new meaning now, whatever that is
                error = right if isinstance(right, Unreadable) else left
                assert isinstance(error, Unreadable)
                yield self._finding(sign.position, self._unread(error))
                continue
            relation = Expr(
                "relation", (left, right), "=" if sign.text == ":=" else sign.text, position=sign.position
            )
            step = Step(
                relation,
                self.document.line_of(sign.position),
                where,
                is_lone,
                may_be_refuted=not chain.has_proviso and not _CASE.search(lead),
                unproved_above=list(self.unproved),
            )
            if sign.text in ("=", ":=") and is_first and _is_a_head(left):
                result = self._define_or_judge(step, sign, lead)
            elif sign.text == ":=" and _is_a_head(right) and symbol_of(right).text not in left.names:
                result = self._define(right, left, sign)
            else:
                result = self._assume_or_judge(step, chain, lead, is_first=is_first)
            yield self._finding(sign.position, result)

    def _parsed(self, side: list[Item], sign: Item) -> Expr | Unreadable:
        try:
            return parse(side, sign.position, self.known.takes_arguments)
        except Unreadable as error:
            return error

    def _learn_from(self, sides: list[Expr], chain: Chain) -> None:
        """Remember which letters have been used as arrays, as functions, and as indices with a range."""
        names = {name for side in sides for name in side.names}
        stated = {key: len(shape) for key, shape in self.known.shapes.items() if key[0] in names}
        self.known.used_as_arrays |= ranks_of(sides, stated)
        for part in (part for side in sides for part in side.walk()):
            if part.kind == "call" and part.args[1].kind == "symbol" and not part.args[0].args:
                self.known.takes_arguments[part.args[0].text] = True
            match part:
                case Expr("over", (_, index, Expr("number", text="1"), Expr("symbol", (), size))):
                    if size not in ("i", "j", "infty"):
                        self.known.ranges[index.text] = size

    def _other_relation(
        self, left: Expr | Unreadable, sign: Item, right: list[Item], chain: Chain
    ) -> Result | None:
        if sign.text == r"\approx":
            return Result("undecided", Message("check.approximate"))
        others = [self._parsed(other, sign) for other in chain.others]
        for subject in (each for each in [left, *others] if isinstance(each, Expr)):
            if sign.text == r"\in":
                note_membership(subject, right, self.known)
            elif sign.text in (r"\sim", r"\gets") and _is_a_head(subject):
                self.known.forget(subject)
            if sign.text == r"\sim" and subject.kind == "symbol":
                self.known.random.add(subject.text)
        return None

    def _define_or_judge(self, step: Step, sign: Item, lead: str) -> Result:
        """Handle ``name = formula``, which is a claim only if the name has a definition already."""
        head, body = step.relation.args
        is_one_case = not step.may_be_refuted
        if head.is_letter and body.is_letter and {head.text, body.text} <= {*"ijklc"}:
            return self._condition_on_indices(step.relation)
        is_recursive = any(is_same_head(part, head) for part in body.walk() if part.kind == head.kind)
        earlier = [each for each in self.known.definitions.get(symbol_of(head).text, ()) if each.line]
        is_defined = any(is_same_head(each.head, head) for each in earlier)
        is_a_value = not body.names - {"pi", "e"}
        is_an_instance = head.kind == "call" and any(
            arg.kind not in ("symbol", "relation") for arg in head.args[1:]
        )
        if is_an_instance or (is_defined and sign.text == "="):
            is_derived = not step.is_lone or bool(_FOLLOWING.search(lead))
            step.may_be_refuted &= is_an_instance or (is_derived and not _DEFINING.search(lead))
            result = self._judged(step)
            if result.status in ("proved", "refuted") or is_an_instance or is_recursive or is_a_value:
                return result
        if is_a_value:
            self.unproved.append(step.relation)
        if is_recursive or is_a_value:
            return Result("undecided", Message("check.update"))
        return self._define(head, body, sign, is_tentative=is_one_case)

    def _define(self, head: Expr, body: Expr, sign: Item, *, is_tentative: bool = False) -> Result:
        definition = Definition(head, body, self.document.line_of(sign.position), is_tentative)
        self.known.define(definition)
        if not self.is_display:
            self.in_passing.append((definition.line, definition))
        return Result("defined", Message("check.defined"))

    def _condition_on_indices(self, relation: Expr) -> Result:
        self.where = relation
        return Result("assumed", Message("check.next-display"))

    def _assume_or_judge(self, step: Step, chain: Chain, lead: str, *, is_first: bool) -> Result:
        relation = step.relation
        if all(side.is_letter and side.text in "ijklc" for side in relation.args):
            return self._condition_on_indices(relation)
        is_a_bound = (
            relation.text != "="
            and all(side.kind in ("symbol", "number") for side in relation.args)
            and bool(relation.names)
        )
        is_defined = any(self.known.definitions.get(name) for name in relation.quantities - {"sigma"})
        if is_a_bound and not is_defined and len(relation.quantities) == 1 and not _CASE.search(lead):
            for subject in [
                relation.args[0],
                *(self._parsed(other, chain.relations[0]) for other in chain.others if is_first),
            ]:
                if isinstance(subject, Expr) and (subject is relation.args[0] or subject.kind == "symbol"):
                    bound = Expr("relation", (subject, relation.args[1]), relation.text)
                    assume(bound, self.known)
                    self.in_passing.append((step.line, bound))
            return Result("assumed", Message("check.assumed"))
        result = self._judged(step)
        if result.status == "undecided" and step.is_lone and not is_defined and _sums_to_one(relation):
            self.known.assume(relation)
            return Result("assumed", Message("check.assumed"))
        if (
            result.status != "proved"
            and relation.text == "="
            and (is_first or relation.args[1].kind == "number")
        ):
            self.unproved.append(relation)
        return result

    def _judged(self, step: Step) -> Result:
        try:
            return judge_step(step, self.known)
        except Unreadable as error:
            return self._unread(error)

    def _unread(self, error: Unreadable) -> Result:
        return Result(
            "unread",
            Message("check.unread", problem=error.message, place=self.document.excerpt(error.position)),
        )

    def _finding(self, position: int, result: Result) -> Finding:
        return Finding(self.document.line_of(position), *result)


def _is_a_head(side: Expr) -> bool:
    """Whether a side could be what a definition defines. A mean or a variance is worked out, not defined."""
    if side.kind == "call":
        return side.args[0].text not in (
            "Var",
            "var",
            "V_bb",
            "Cov",
            "cov",
            "tr",
            "Tr",
            "det",
            "E",
        ) and not side.args[0].text.startswith("E_")
    return side.kind == "symbol" and side.text[0].isalpha()


def _sums_to_one(relation: Expr) -> bool:
    total, value = relation.args
    is_a_plain_sum = (
        total.kind == "over" and total.text == "Sum" and total.args[0].bare.kind in ("symbol", "call")
    )
    return is_a_plain_sum and relation.text == "=" and value.text == "1"
