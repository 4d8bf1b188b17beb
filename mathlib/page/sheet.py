"""Read a sheet from the top, typesetting each line. Nothing is proved here."""

import json
import warnings
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from mathlib.proof import StatementError
from mathlib.proof.clock import Allowance
from mathlib.proof.declarations import in_time
from mathlib.proof.history import Call
from mathlib.proof.recipes import Recipe
from mathlib.proof.render import blocks
from mathlib.proof.render.brackets import phrases, pieces
from mathlib.proof.render.printer import Printer
from mathlib.proof.render.tex import SIGNS
from mathlib.proof.render.text import Text, joined
from mathlib.proof.replay import context_of, declare, question_of, scope_of, setup_of
from mathlib.proof.syntax.parser import parse_array, parse_claims, parse_step
from mathlib.proof.syntax.reader import read_one
from mathlib.proof.syntax.scope import Scope
from mathlib.proof.syntax.tree import Claim, by_name, relation_of

from .language import Line, carries_on, clauses, declarations, lines, sides
from .wording import declared, for_a_sheet

MAX_SECONDS = 30.0  # to read and check a whole sheet

_UNDER_A_STEP = (
    "nothing links this to the line above. Start it with = if it is the next step, move it up if it is "
    "the rest of that line, or leave a blank line before it to start afresh"
)
_CLAIMS_NOTHING = "this claims nothing. Give it a relation, such as = or <, or start the next line with one"


class Link(NamedTuple):
    """One relation, as it was read and as it was typed."""

    scope: Scope
    claim: Claim
    left: str
    step: str
    where: str | None


@dataclass
class Entry:
    """A line, and what it came to."""

    line: Line
    left: str = ""  # TeX, as is each of the right sides, which starts with its relation
    right: list[str] = field(default_factory=list)
    words: Text = ()
    comment: Text = ()
    error: str = ""
    calls: list[Call] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    question: Recipe | None = None
    starts_afresh: bool = False  # it opens a new chain, right after the steps of another

    @property
    def formula(self) -> list[str]:
        """Its TeX, in pieces between which a line may break."""
        sides = [self.left, *("{}" + side for side in self.right)]
        return [piece for side in sides if side for piece in phrases(pieces(side))]


class Sheet(NamedTuple):
    """The lines of a sheet, and the time that is left for checking them."""

    entries: list[Entry]
    allowance: Allowance


def read_sheet(text: str, recipe: Recipe | None = None) -> Sheet:
    """Each line of a sheet, which starts with the declarations and the condition of any `recipe`."""
    return _read(text, json.dumps(recipe))


def read_afresh(text: str, recipe: Recipe | None = None) -> Sheet:
    """The same, with all its time still to spend, as when the reader presses Check again."""
    _read.cache_clear()
    return read_sheet(text, recipe)


@lru_cache(maxsize=4)  # each line's check is a request of its own
def _read(text: str, recipe: str) -> Sheet:
    allowance = Allowance(MAX_SECONDS, "the whole sheet")
    with allowance:
        reader = _Reader(json.loads(recipe))
        entries = [reader.entry(line) for line in lines(text)]
    _mark_loose_lines([entry for entry in entries if entry.line.body])
    return Sheet(entries, allowance)


def _mark_loose_lines(entries: list[Entry]) -> None:
    """An expression with no relation is checked only as the start of a chain. Any other must say so.

    Straight under a step, it more likely carries that chain on and has lost its = sign.
    """
    for above, entry, below in zip([None, *entries], entries, [*entries[1:], None], strict=False):
        if entry.line.keyword or entry.links or entry.error:
            continue
        follows_a_step = bool(above and above.links)
        if follows_a_step and not entry.line.after_gap:
            entry.error = _UNDER_A_STEP
        elif below and not below.line.keyword and carries_on(below.line.body):
            entry.starts_afresh = follows_a_step
        else:
            entry.error = _CLAIMS_NOTHING


class _Reader:
    def __init__(self, recipe: Recipe | None) -> None:
        self.context = context_of(recipe["setup"] if recipe else [])
        self.standing: str | None = recipe["call"][2]["where"] if recipe else None
        self.where = self.standing
        self.last, self.relations = "", list[str]()  # of the chain so far

    def entry(self, line: Line) -> Entry:
        entry = Entry(line, comment=(line.comment,))
        try:
            if line.keyword:
                self.last = ""
                (self._ask if line.keyword == "ask" else self._declare)(entry)
            elif line.body:
                self._work(entry)
            entry.comment = self._prose(line.comment)
        except StatementError as error:
            return Entry(line, comment=(line.comment,), error=for_a_sheet(str(error)))
        return entry

    def _prose(self, text: str) -> Text:
        return in_time(lambda: blocks.prose(scope_of(self.context), text))

    def _declare(self, entry: Entry) -> None:
        entry.calls, trial = declarations(entry.line), self.context.given()
        with warnings.catch_warnings(record=True) as dropped:
            warnings.simplefilter("always", UserWarning)
            for call in entry.calls:
                declare(trial, call)
        self.context, (method, arguments, _) = trial, entry.calls[0]
        if method == "define":
            name = read_one(arguments[0]).text
            (row,) = in_time(lambda: blocks.definition(scope_of(trial), name)).rows
            entry.left, entry.right = " ".join(row.left), [" ".join([row.relation, *row.right])]
        else:
            entry.words = self._prose(declared(entry.line.keyword, entry.calls[0]))
        losses = (f" Now {each.message}." for each in dropped if each.category is UserWarning)
        entry.words = joined(entry.words, *losses)

    def _work(self, entry: Entry) -> None:
        before, self.last = self.last, ""
        text, rest = clauses(entry.line.body, "where")
        if not carries_on(text):
            self.where, self.relations = _both(self.standing, rest.get("where")), []
        elif not before:
            raise StatementError("this carries on from the line before, which must be readable working")
        else:
            self.where = _both(self.where, rest.get("where"))
        scope, (start, *steps) = scope_of(self.context, self.where), sides(text)
        left, printer = start or before, Printer(scope)

        def typeset() -> str:
            if "!=" in text:  # whether its ! is a factorial depends on what stands before it
                parse_claims(scope, text if start else f"{before} {text}")
            side, last = parse_array(scope, left), left
            entry.left = printer(side.whole) if start else ""
            for step in steps:
                claim, side = parse_step(scope, side, step)
                entry.links.append(Link(scope, claim, last, step, self.where))
                entry.right.append(f"{SIGNS[claim.relation]} {printer(claim.right)}")
                last = step.lstrip("=<>!≤≥≠ ")
            return last

        self.last = in_time(typeset)
        relations, self.relations = [*self.relations, *(link.claim.relation for link in entry.links)], []
        self.relations = [relation_of(relations)]
        entry.words = self._prose(f"where `{rest['where']}`") if rest else ()

    def _ask(self, entry: Entry) -> None:
        value, rest = clauses(entry.line.body, "using", "in terms of", "without", "where")
        scope = scope_of(self.context, rest.get("where"))
        asked = in_time(lambda: parse_array(scope, value).whole)
        all_other_names = " ".join(sorted(set(scope.names) - {read_one(value).text}))
        options = {
            "using": rest.get("using", rest.get("in terms of", all_other_names)),
            "without": rest.get("without", ""),
            "where": rest.get("where"),
        }
        call = ("question", ("mine", entry.line.comment, value), options)
        entry.calls, entry.question = [call], {"setup": setup_of(self.context), "call": call}
        question = question_of(entry.question)
        if question.symbols.first_barred(read_one(value)) is None:
            raise StatementError(_its_own_answer(scope, value, rest))
        entry.left, entry.right = in_time(lambda: Printer(scope)(asked)), ["= {?}"]
        entry.words = self._prose(f"where `{rest['where']}`") if "where" in rest else ()


def _its_own_answer(scope: Scope, value: str, clauses: dict[str, str]) -> str:
    """How to set a question that could be answered by typing it back."""
    name = next(name for k in count() if (name := f"f{k or ''}") not in scope)
    free = parse_array(scope.general, value).whole.free
    indices = ", ".join(index.name for index in by_name(free) if not index.hidden)
    head = f"{name}({indices})" if indices else name
    ending = "".join(f" {word} {text}" for word, text in clauses.items())
    return (
        "this is its own answer, since an answer may contain all that it does. Bar a part of it with "
        f"“without”; or, to accept any equal formula, write “let {head} = {value}” and under it "
        f"“ask {head}{ending}”"
    )


def _both(first: str | None, second: str | None) -> str | None:
    return f"({first}) and ({second})" if first and second else first or second
