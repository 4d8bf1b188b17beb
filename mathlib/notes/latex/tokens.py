"""Split LaTeX into tokens, expand the author's macros, and nest the groups in braces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mathlib.locale import Message

from .errors import Unreadable

MAX_LENGTH = 20_000  # characters in one formula
MAX_EXPANSION = 20_000  # tokens that the macros in one formula may produce
MAX_DEPTH = 40  # levels of braces, brackets and operators

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|#[1-9]|\s+|.", re.DOTALL)
_DEFINING = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareMathOperator", r"\def")


class Item(NamedTuple):
    """A token, or a group of items. A group's text is "{", or the name of its environment."""

    text: str
    position: int
    children: tuple["Item", ...] = ()

    @property
    def source(self) -> str:
        """Its text, without any braces."""
        return "".join(child.source for child in self.children) if self.text == "{" else self.text


class Macro(NamedTuple):
    n_parameters: int
    body: list[Item]
    default: list[Item] | None = None  # for a first parameter that is optional


class Macros:
    """The macros that a document has defined so far."""

    def __init__(self) -> None:
        self._table: dict[str, Macro] = {}

    def read(self, tex: str, start: int = 0) -> list[Item]:
        """The items of a formula that begins at this offset. Any macros that it defines are remembered."""
        if len(tex) > MAX_LENGTH:
            raise Unreadable(Message("latex.too-long", limit=f"{MAX_LENGTH:,}"), start)
        pending = [
            Item(" " if match[0].isspace() else match[0], start + match.start())
            for match in _TOKEN.finditer(tex)
        ]
        return _nested(self._expanded(pending[::-1]))

    def _expanded(self, pending: list[Item]) -> Iterator[Item]:
        """`pending` is in reverse, so that the next token is its last."""
        n_produced = 0
        while pending:
            token = pending.pop()
            if token.text in _DEFINING:
                self._define(token.text, pending)
            elif token.text in self._table:
                replacement = self._replacement(token, pending)
                n_produced += len(replacement) + 1
                if n_produced > MAX_EXPANSION:
                    raise _too_many_tokens(token)
                pending += reversed(replacement)
            else:
                yield token

    def _replacement(self, token: Item, pending: list[Item]) -> list[Item]:
        macro = self._table[token.text]
        arguments = []
        if macro.default is not None:
            arguments.append(_optional_argument(pending) or macro.default)
        while len(arguments) < macro.n_parameters:
            arguments.append(_argument(pending))
        replacement: list[Item] = []
        for part in macro.body:
            if re.fullmatch("#[1-9]", part.text) and int(part.text[1]) <= len(arguments):
                replacement += arguments[int(part.text[1]) - 1]
            else:
                replacement.append(part._replace(position=token.position))
            if len(replacement) > MAX_EXPANSION:
                raise _too_many_tokens(token)
        return replacement

    def _define(self, command: str, pending: list[Item]) -> None:
        if pending and pending[-1].text == "*":
            pending.pop()
        name = "".join(token.text for token in _argument(pending)).strip()
        n_parameters, default = 0, None
        if command == r"\def":
            while pending and pending[-1].text != "{":
                if pending.pop().text.startswith("#"):
                    n_parameters += 1
        elif count := _optional_argument(pending):
            n_parameters = int(count[0].text) if count[0].text in "123456789" else 0
            default = _optional_argument(pending)
        body = _argument(pending)
        if command == r"\DeclareMathOperator":
            body = [Item(r"\operatorname", 0), Item("{", 0), *body, Item("}", 0)]
        if name.startswith("\\"):
            self._table[name] = Macro(n_parameters, body, default)


def _too_many_tokens(token: Item) -> Unreadable:
    return Unreadable(Message("latex.expansion", limit=f"{MAX_EXPANSION:,}"), token.position)


def _skip_spaces(pending: list[Item]) -> None:
    while pending and pending[-1].text == " ":
        pending.pop()


def _argument(pending: list[Item]) -> list[Item]:
    """Take the next token, or the tokens within the next pair of braces."""
    _skip_spaces(pending)
    if not pending:
        return []
    first = pending.pop()
    return _up_to("}", pending) if first.text == "{" else [first]


def _optional_argument(pending: list[Item]) -> list[Item] | None:
    _skip_spaces(pending)
    if not pending or pending[-1].text != "[":
        return None
    pending.pop()
    return _up_to("]", pending)


def _up_to(closing: str, pending: list[Item]) -> list[Item]:
    taken, depth = [], 0
    while pending:
        token = pending.pop()
        if token.text == closing and depth == 0:
            break
        if token.text == "{":
            depth += 1
        elif token.text == "}":
            depth -= 1
        taken.append(token)
    return taken


def _nested(tokens: Iterator[Item]) -> list[Item]:
    """Gather what stands between each pair of braces into one item."""
    levels: list[list[Item]] = [[]]
    openings: list[Item] = []
    for token in tokens:
        if token.text == "{":
            if len(openings) >= MAX_DEPTH:
                raise too_deep(token.position)
            openings.append(token)
            levels.append([])
        elif token.text != "}":
            levels[-1].append(token)
        elif openings:
            children = tuple(levels.pop())
            levels[-1].append(openings.pop()._replace(children=children))
        else:
            raise Unreadable(Message("latex.unopened-brace"), token.position)
    if openings:
        raise Unreadable(Message("latex.unclosed-brace"), openings[-1].position)
    return levels[0]


def too_deep(position: int) -> Unreadable:
    """The error for a formula that passes `MAX_DEPTH`."""
    return Unreadable(Message("latex.too-deep", limit=MAX_DEPTH), position)
