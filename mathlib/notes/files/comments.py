"""Follow a comment such as "check: positive T", and what a formula such as x ∈ ℝⁿ declares."""

import re
from collections.abc import Sequence

from mathlib.locale import Message

from ..language import DOMAINS, split_keyword
from ..latex.chains import CHECKED, chains
from ..latex.cursor import split, without_braces
from ..latex.errors import Unreadable
from ..latex.inference import key_of
from ..latex.knowledge import Definition, Knowledge, symbol_of
from ..latex.parser import parse
from ..latex.spellings import GREEK
from ..latex.tidy import tidy
from ..latex.tokens import Item, Macros
from ..latex.tree import Expr

ZERO, ONE = Expr("number", text="0"), Expr("number", text="1")
_RANGE = re.compile(
    r"(?i)(.+?)(?:\s(?:from 1 to|up to|to)\s|=\s*1\s*,?\s*(?:\.\.\.?|\\l?dots)\s*,?)\s*(\w+)\s*"
)


def follow_comment(comment: str, start: int, line: int, macros: Macros, known: Knowledge) -> None:
    """Do what a comment says. Its keywords are those of a sheet, and its formulas are in LaTeX."""
    keyword, body = split_keyword(" ".join(comment.split()))

    def items_of(text: str) -> list[Item]:
        return [item._replace(position=start) for item in tidy(macros.read(_as_latex(text), start))]

    def symbols_of(text: str) -> list[Expr]:
        parts = split(items_of(re.sub(r"\band\b", ",", text)), ",")[0]
        symbols = [parse(part, start, {}) for part in parts if part]
        if not symbols or any(each.kind not in ("symbol", "call") for each in symbols):
            raise Unreadable(Message("comment.names"), start)
        return symbols

    if keyword == "index" and (found := _RANGE.fullmatch(body)):
        for symbol in symbols_of(found[1]):
            known.indices.add(symbol.text)
            known.ranges[symbol.text] = found[2]
    elif keyword in (*DOMAINS, "independent"):
        for head in symbols_of(body):
            _declare(keyword, head, known)
    elif keyword in ("assume", "let") and (found_chains := chains(items_of(body))):
        for chain in found_chains:
            sides = [parse(side, start, known.takes_arguments) for side in chain.sides]
            if keyword == "let" and len(sides) == 2 and sides[0].kind in ("symbol", "call"):
                known.define(Definition(sides[0], sides[1], line))
            elif keyword == "let" or any(sign.text not in CHECKED for sign in chain.relations):
                raise Unreadable(Message("comment.form"), start)
            else:
                for left, sign, right in zip(sides, chain.relations, sides[1:], strict=False):
                    assume(Expr("relation", (left, right), sign.text), known)
    else:
        raise Unreadable(Message("comment.form"), start)


def _as_latex(text: str) -> str:
    """Accept a sheet's plainest spellings too: z[i], lambda, and Sum(p[i], i)."""
    text = re.sub(r"(?<![A-Za-z\\{])([A-DF-Za-z]\w*)\[([a-z](?:, ?[a-z])*)\]", r"\1_{\2}", text)
    text = re.sub(r"\bSum\(((?:[^,{]|\{[^}]*\})*), ?([a-z])\)", r"(\\sum_\2 (\1))", text)
    return re.sub(
        r"(?<![A-Za-z\\])[A-Za-z]+", lambda word: f"\\{word[0]}" if f"\\{word[0]}" in GREEK else word[0], text
    )


def _declare(keyword: str, head: Expr, known: Knowledge) -> None:
    symbol = symbol_of(head)
    known.forget(head)
    if keyword in ("random", "independent"):
        known.random.add(symbol.text)
        if keyword == "independent":
            known.independent.add(symbol.text)
        return
    known.random.discard(symbol.text)
    known.indices |= {arg.text for arg in symbol.args if arg.is_letter and keyword == "distribution"}
    if head.kind == "symbol":
        known.domains[symbol.text][symbol] = "positive" if keyword == "distribution" else keyword
        if not symbol.is_bold and keyword == "real":
            known.shapes[key_of(symbol)] = ()
    elif keyword in ("positive", "distribution", "nonnegative"):
        known.assume(Expr("relation", (head, ZERO), ">=" if keyword == "nonnegative" else ">"))
    if keyword == "distribution":
        index = head.args[1] if head.kind == "call" else (*symbol.args, None)[len(symbol.args) - 1]
        if index is None or not index.is_letter:
            raise Unreadable(Message("comment.distribution"), head.position)
        known.assume(Expr("relation", (Expr("over", (head, index), "Sum"), ONE), "="))


def assume(relation: Expr, known: Knowledge) -> None:
    """Add a hypothesis. One that only gives a letter's sign becomes that letter's domain."""
    left, right = relation.args
    sign = relation.text
    if left == ZERO and sign in ("<", "<="):
        left, right, sign = right, left, sign.replace("<", ">")
    if (
        left.kind == "symbol"
        and right == ZERO
        and sign in (">", ">=")
        and not known.definitions.get(left.text)
    ):
        known.domains[left.text][left] = "positive" if sign == ">" else "nonnegative"
    else:
        known.assume(relation)


def note_membership(subject: Expr, of_set: Sequence[Item], known: Knowledge) -> None:
    """Note what ``subject ∈ set`` says, if the set is ℝ, ℝⁿ, a space of matrices, or {0, 1}."""
    if subject.kind != "symbol":
        return
    text = "".join(item.source for item in of_set)
    if text == r"\{0,1\}":
        known.domains[subject.text][subject] = "indicator"
    elif re.fullmatch(r"(\\math(bb|bf|cal))?R|\\(R|Re|reals|RR)", text.partition("^")[0]):
        exponent = without_braces(_last_script(of_set)) if "^" in text else []
        sizes = [
            "".join(item.source for item in part).lstrip("\\")
            for part in split(exponent, r"\cdot")[0]
            if part
        ]
        if sizes[1:] == ["1"]:
            sizes.pop()
        if len(sizes) <= 2 and "1" not in sizes:
            known.shapes[key_of(subject)] = tuple(
                re.sub(r"\W", "", size.replace("+", "plus")) for size in sizes
            )


def _last_script(items: Sequence[Item]) -> Sequence[Item]:
    """What follows the caret, even if the whole set stands in braces."""
    items = without_braces(items)
    return items[-1:] if len(items) > 1 and items[-2].text == "^" else []
