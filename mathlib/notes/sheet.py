"""Read a sheet from the top, typesetting each line. Nothing is proved here."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from mathlib.locale import Audience, Message, Text, with_spaces
from mathlib.proof import StatementError
from mathlib.proof.recipes import Call, Recipe
from mathlib.proof.render import phrases, pieces
from mathlib.proof.working import Allowance, Link, Setting, question_of, relation_of, starts_with_relation

from .declared import declared
from .language import Line, clauses, declarations, lines
from .latex.typed import in_statement_language, is_latex

MAX_SECONDS = 30.0  # to read and check a whole sheet


@dataclass
class Entry:
    """A line, and how it was read."""

    line: Line
    left: str = ""  # TeX, as is each of the right sides, which starts with its relation
    right: list[str] = field(default_factory=list)
    words: Text = ()
    comment: Text = ()
    error: StatementError | None = None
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
    """Read each line. The sheet starts with the declarations and the condition of any `recipe`."""
    return _read(text, recipe)


def read_afresh(text: str, recipe: Recipe | None = None) -> Sheet:
    """Read a sheet again with all its time still to spend, as when the reader presses Check."""
    _read.cache_clear()
    return _read(text, recipe)


@lru_cache(maxsize=4)  # each line's check is a request of its own
def _read(text: str, recipe: Recipe | None) -> Sheet:
    allowance = Allowance(MAX_SECONDS, "sheet.time")
    with allowance:
        reader = _Reader(recipe)
        entries = [reader.entry(line) for line in lines(text)]
    _mark_loose_lines([entry for entry in entries if entry.line.body])
    return Sheet(entries, allowance)


def _mark_loose_lines(entries: list[Entry]) -> None:
    """Give an error to each expression that has no relation, unless it starts a chain.

    Straight under a step, such a line more likely carries that chain on and has lost its = sign.
    """
    for above, entry, below in zip([None, *entries], entries, [*entries[1:], None], strict=False):
        if entry.line.keyword or entry.links or entry.error:
            continue
        follows_a_step = bool(above and above.links)
        if follows_a_step and not entry.line.after_gap:
            entry.error = StatementError(Message("sheet.under-a-step"))
        elif below and not below.line.keyword and starts_with_relation(below.line.body):
            entry.starts_afresh = follows_a_step
        else:
            entry.error = StatementError(Message("sheet.claims-nothing"))


class _Reader:
    def __init__(self, recipe: Recipe | None) -> None:
        self.setting = Setting(recipe.setup if recipe else ())
        self.standing_where = recipe.where if recipe else None
        # The chain so far: its condition, its last side, and the relation between its two ends.
        self.where = self.standing_where
        self.last_side = ""
        self.relation = "=="

    def entry(self, line: Line) -> Entry:
        entry = Entry(line)
        if line.keyword:
            self.last_side = ""
        try:
            if is_latex(line.body):
                entry.line = line._replace(body=self._without_latex(line))
            if line.keyword == "ask":
                self._ask(entry)
            elif line.keyword:
                self._declare(entry)
            elif line.body:
                self._work(entry)
            entry.comment = self.setting.prose(line.comment)
        except StatementError as error:
            return Entry(line, comment=(line.comment,), error=error)
        return entry

    def _without_latex(self, line: Line) -> str:
        """A line's body in the statement language. Each formula in it is rewritten by itself."""
        if line.keyword not in ("", "let", "assume", "ask"):  # a list of names, as in: real \alpha, z[i]
            return re.sub(r"[\\$]", "", line.body)
        formula, rest = clauses(line.body, "using", "in terms of", "without", "where")
        head = ""
        if line.keyword == "let":  # its name is not declared yet, so it is typed plainly
            name, sign, body = formula.partition("=")
            head, formula = name + sign, body
        parts = [head.replace("\\", ""), in_statement_language(formula, self.setting)]
        for word, text in rest.items():
            parts += [
                word,
                in_statement_language(text, self.setting) if word == "where" else text.replace("\\", ""),
            ]
        return " ".join(parts).strip()

    def _declare(self, entry: Entry) -> None:
        entry.calls = declarations(entry.line)
        sentences: list[Message | Text] = [*self.setting.add(entry.calls)]
        call = entry.calls[0]
        if call.method == "define":
            entry.left, right = self.setting.typeset_definition(call.arguments[0])
            entry.right = [right]
        else:
            sentences.insert(0, self.setting.prose(str(declared(entry.line.keyword, call))))
        entry.words = with_spaces(sentences).text(Audience.SHEET)

    def _work(self, entry: Entry) -> None:
        previous, self.last_side = self.last_side, ""
        text, rest = clauses(entry.line.body, "where")
        if not starts_with_relation(text):
            self.where = _both(self.standing_where, rest.get("where"))
            self.relation = "=="
        elif previous:
            self.where = _both(self.where, rest.get("where"))
        else:
            raise StatementError(Message("sheet.nothing-before"))
        start, entry.links = self.setting.read_chain(text, previous, self.where)
        entry.left = self.setting.typeset(start, self.where) if start else ""
        entry.right = [link.step_tex for link in entry.links]
        self.last_side = entry.links[-1].right if entry.links else start
        so_far, self.relation = self.relation, "=="  # after a clash of directions, the chain starts again
        self.relation = relation_of([so_far, *(link.claim.relation for link in entry.links)])
        entry.words = self._condition(rest.get("where"))

    def _ask(self, entry: Entry) -> None:
        value, rest = clauses(entry.line.body, "using", "in terms of", "without", "where")
        where = rest.get("where")
        entry.left = self.setting.typeset(value, where)
        entry.right = ["= {?}"]
        using = rest.get("using", rest.get("in terms of", " ".join(self.setting.names_other_than(value))))
        options = {"using": using, "without": rest.get("without", ""), "where": where}
        call = Call("question", ("mine", entry.line.comment, value), options)
        entry.calls = [call]
        entry.question = Recipe(self.setting.calls, call)
        if question_of(entry.question).is_its_own_answer:
            raise StatementError(self._how_to_ask(value, rest))
        entry.words = self._condition(where)

    def _condition(self, where: str | None) -> Text:
        if where is None:
            return ()
        return self.setting.prose(str(Message("sheet.where", condition=where)))

    def _how_to_ask(self, value: str, rest: dict[str, str]) -> Message:
        """Explain how to set a question that could be answered by typing it back."""
        candidates = (f"f{number or ''}" for number in count())
        name = next(name for name in candidates if name not in self.setting.names)
        indices = self.setting.free_indices(value, rest.get("where"))
        head = f"{name}({', '.join(indices)})" if indices else name
        question = " ".join([head, *(f"{word} {text}" for word, text in rest.items())])
        return Message("sheet.own-answer", definition=f"{head} = {value}", question=question)


def _both(first: str | None, second: str | None) -> str | None:
    return f"({first}) and ({second})" if first and second else first or second
