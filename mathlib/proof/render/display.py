"""Lay a block out as HTML, LaTeX and plain text. Labels, reasons and sources are always escaped."""

import html
import json
import os
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from ..kernel import Step
from ..syntax.scope import Scope
from .brackets import phrases, width
from .style import STYLE
from .text import Text, joined, to_html, to_latex

WITH_RECIPES = "MAXENT_BOOK_WITH_RECIPES"  # set in the environment while the site is built

_collector: ContextVar[list[Any] | None] = ContextVar("collector", default=None)


@contextmanager
def collected() -> Iterator[list[Any]]:
    """Within this, each block or question that would be displayed is added to a list instead."""
    blocks: list[Any] = []
    token = _collector.set(blocks)
    try:
        yield blocks
    finally:
        _collector.reset(token)


def listing(lead: str, formulas: list[str]) -> Text:
    """Some words and then the formulas, or nothing if there are none."""
    parts = [part for tex in formulas for part in ("; ", tex)]
    return (lead, *parts[1:]) if parts else ()


@dataclass(frozen=True)
class Row:
    """One step. A side is a list of pieces of TeX, between which a line may break."""

    status: str  # definition, proved, cited or refuted
    left: list[str] = field(default_factory=list)
    relation: str = ""
    right: list[str] = field(default_factory=list)
    plain: str = ""
    words: Text = ()  # stands where the left side would: "maximise", or a cited theorem in words
    reason: Text = ()
    method: str = ""  # how it was checked
    source: str | None = None
    premise: Text = ()  # stands above the formula: "If ..., then"
    reach: str = ""  # how far its proof reaches, as a key of words.REACH

    @property
    def verdict(self) -> str:
        """How the row was checked, in words; nothing for a definition."""
        if self.status == "cited":
            return f"cited, not proved: {self.source}"
        return f"{self.status} {self.method}".strip() if self.status != "definition" else ""

    @property
    def preamble(self) -> Text:
        """The words above the formula, or in place of one."""
        return self.premise if self.right else self.words

    @property
    def aside(self) -> Text:
        """What stands beside the formula."""
        return ("✗ false",) if self.status == "refuted" else self.reason


class Displayed(ABC):
    """Something that displays itself in a notebook, once for each run of a cell."""

    _shown_in: int | None = None

    def show(self) -> Self:
        """Display now, if there is a notebook to display in."""
        if (shown := _collector.get()) is not None:
            shown.append(self)
        elif shell := _shell():
            sys.modules["IPython.display"].display(self._repr_mimebundle_(), raw=True)
            self._shown_in = shell.execution_count
        return self

    def _ipython_display_(self) -> None:
        if self._shown_in != _shell().execution_count:  # as a cell's last value, it is on show already
            self.show()

    @abstractmethod
    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]: ...


@dataclass
class Block(Displayed):
    """A derivation, theorem, definition, citation or refutation, which displays itself in a notebook."""

    kind: str  # derivation, theorem, definition or refutation
    label: str | None
    rows: list[Row]
    claim: str = ""
    hypotheses: list[str] = field(default_factory=list)
    counterexample: Text = ()
    title: Text = ()
    instead: str | None = None
    setting: Text = ()  # what all the parts of a theorem take for granted
    uses: list[str] = field(default_factory=list)
    trusts: list[str] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    assumed: int = 0  # so many of the hypotheses, the first, were assumed; the rest come with declarations
    symbols: list[Text] = field(default_factory=list)  # the definitions that the claim draws on
    # These three stay behind when the block goes into a page.
    scope: Scope = field(default_factory=Scope, compare=False)
    steps: tuple[Step, ...] = field(default=(), compare=False)
    recipe: dict[str, Any] | None = field(default=None, compare=False)  # see `proof.recipes`

    @property
    def conditions(self) -> Text:
        """The hypotheses, as a phrase."""
        return listing("for ", self.hypotheses)

    @property
    def mark(self) -> str:
        """How the rows were checked, with their numbers if they differ."""
        numbers: dict[str, list[str]] = {}
        for number, row in enumerate(self.rows, start=1):
            numbers.setdefault(row.verdict, []).append(str(number))
        tick = "✓ " if all(row.status == "proved" for row in self.rows) else ""
        if len(numbers) == 1:
            return tick + self.rows[0].verdict
        steps = (
            f"{words} (step{'s' * (len(which) > 1)} {', '.join(which)})" for words, which in numbers.items()
        )
        return tick + "; ".join(steps)

    def foundations(self, name: Callable[[str], str], escape: Callable[[str], str]) -> str:
        """What a theorem rests on, as markup. `name` gives the markup for a label."""
        proved = [label for label in self.uses if label not in self.trusts]
        rests = [escape("Rests on ") + ", ".join(map(name, proved)) + "."] * bool(proved)
        trusted = escape("Takes on trust: ") + ", ".join(map(name, self.trusts)) + "."
        return " ".join([*rests, trusted if self.trusts else escape("Nothing is cited.")])

    @property
    def _grounds(self) -> str:
        """The same in plain words, for a box."""
        return self.foundations(str, str) if self.kind == "theorem" else ""

    @classmethod
    def from_html(cls, markup: str) -> "Block":
        """Recover a block from the record that its HTML carries."""
        record = json.loads(html.unescape(re.findall(r' data-record="([^"]*)"', markup)[0]))
        for recipe in re.findall(r' data-recipe="([^"]*)"', markup):
            record["recipe"] = json.loads(html.unescape(recipe))
        return cls(rows=[Row(**step) for step in record.pop("steps")], **record)

    def to_html(
        self,
        permalink: str = "",
        number: str = "",
        name: Callable[[str], str] = html.escape,
        given: Text | None = None,
        controls: str = "",
    ) -> str:
        """The block, to be shown with `STYLE`.

        `permalink` is markup that follows the mark. A theorem has a `number`, and `name` gives the markup for
        each label that it rests on. `given` takes the place of the hypotheses, and `controls` is markup for
        the foot line.
        """
        record = {each.name: getattr(self, each.name) for each in fields(self) if each.compare}
        record["steps"] = list(map(asdict, record.pop("rows")))
        label = f' data-derivation="{html.escape(self.label)}"' if self.label else ""
        if self.kind == "theorem":
            label += f' data-theorem="{html.escape(self.label or "")}"'
            parts = "".join(_box("part", _chain_html([row]), "div") for row in self.rows)
            body = _box("title", to_html(self.heading(number)), "div") + _box(
                "words", to_html(self.setting), "div"
            )
            body, notes = body + _box("parts", parts, "div"), self.foundations(name, html.escape)
        else:
            body = _chain_html(self.rows) + _box("words", to_html(self.counterexample), "div")
            notes = to_html(self.conditions if given is None else given)
        mark = _box("mark", html.escape(self.mark) + permalink, "small")
        return (
            f'<div class="derivation"{label} data-record="{html.escape(json.dumps(record))}">\n'
            + body
            + _box("notes", _box("given", notes) + controls + mark, "div")
            + "</div>"
        )

    def heading(self, number: str = "") -> Text:
        """A theorem's title line."""
        return joined(number or "Theorem", ": ", self.title) if self.kind == "theorem" else ()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/html": self._repr_html_(), "text/latex": self._repr_latex_(), "text/plain": repr(self)}

    def __repr__(self) -> str:
        lines = ["".join(self.heading()), "".join(self.setting)]
        for row in self.rows:
            note = "; ".join(filter(None, ["".join(row.reason), row.verdict]))
            words = "".join(row.premise) + "".join(row.words)
            lines.append(" ".join(filter(None, [words, row.plain, note and f"   [{note}]"])))
        return "\n".join(filter(None, [*lines, "".join(self.counterexample), self._grounds]))

    def _repr_html_(self) -> str:
        markup = self.to_html() + "<style>" + STYLE.replace("\n", "") + "</style>"
        if self.recipe and os.environ.get(WITH_RECIPES):
            markup += f'<template data-recipe="{html.escape(json.dumps(self.recipe))}"></template>'
        return markup

    def _repr_latex_(self) -> str:
        """Needs no macros, so that an exported notebook compiles. The book's PDF has a layout of its own."""
        lines = [
            to_latex(joined(row.premise, row.words))
            + rf" $\displaystyle {' '.join([*row.left, row.relation, *row.right])}$"
            rf" \hfill {to_latex(row.reason)}"
            for row in self.rows
        ]
        opening = map(to_latex, (self.heading(), self.setting))
        given = joined(self.conditions, self._grounds)
        notes = rf"{to_latex(given)} \hfill {to_latex((self.mark.removeprefix('✓ '),))}"
        return "\n\n".join(filter(None, [*opening, *lines, to_latex(self.counterexample), notes]))


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython.display" in sys.modules else None


def _box(name: str, content: str, tag: str = "span") -> str:
    """The tag matters where styles are stripped, as in an untrusted notebook: a step stays one line."""
    return f'<{tag} class="derivation-{name}">{content}</{tag}> ' if content else ""


def _side(pieces: list[str]) -> str:
    return _box("side", "".join(to_html(("", rf"\displaystyle {tex}")) for tex in phrases(pieces)))


def _chain_html(rows: list[Row]) -> str:
    return _box("chain" + _stacking(rows), "".join(map(_row_html, rows)), "div")


def _row_html(row: Row) -> str:
    cells = _box("words", to_html(row.preamble), "div")
    if row.right:
        cells += _side(row.left) or _box("side", to_html(row.words))
        cells += _box("relation", to_html(("", row.relation)) if row.relation else "&nbsp;")
        cells += _box("step", _side(row.right) + _box("reason", to_html(row.aside), "small"))
    title = html.escape(row.verdict)
    return f'<div class="derivation-row" data-step="{row.status}" title="{title}">{cells}</div>\n'


def _stacking(rows: list[Row]) -> str:
    """The class that gives a long left side a line of its own: always, or only on a narrow screen."""
    left = max(width(*row.left) + len("".join(row.words)) for row in rows)
    whole = left + max(width(*row.right) for row in rows)
    if left > 9 and whole > (44 if len(rows) > 1 else 58):
        return " stack-always"
    unbroken = max((width(phrase) for row in rows for phrase in phrases(row.right)), default=0)
    return " stack-narrow" if (left > 4 and whole > 30) or (left > 2 and unbroken > 24) else ""
