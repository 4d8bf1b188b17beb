"""Step through tidied items, for the parser."""

from collections.abc import Sequence
from typing import NoReturn

from mathlib.locale import Message

from .chains import CLOSING, OPENING, with_depths
from .errors import Unreadable
from .tokens import Item


class Cursor:
    """The items that are still to be read. Braces print nothing, so `peek` opens them."""

    def __init__(self, items: Sequence[Item], position: int) -> None:
        self._pending = list(reversed(items))
        self._last_position = position

    @property
    def position(self) -> int:
        return self._pending[-1].position if self._pending else self._last_position

    def raw(self, ahead: int = 0) -> Item:
        """An item that is still to come, without opening it. Past the end, its text is empty."""
        return self._pending[-1 - ahead] if ahead < len(self._pending) else Item("", self.position)

    def peek(self) -> str:
        """The text of the next token, or "" at the end."""
        while self._pending and self._pending[-1].text == "{":
            self._pending += reversed(self._pending.pop().children)
        return self.raw().text

    def pop(self) -> Item:
        """Take the next item as it is, which may be a whole group."""
        if not self._pending:
            self.fail(Message("latex.ends"))
        self._last_position = self.position
        return self._pending.pop()

    def push(self, *items: Item) -> None:
        """Put items back, to be read next."""
        self._pending += reversed(items)

    def take(self, *wanted: str) -> str:
        """Take the next token and return its text, if it is one of these. Otherwise return ""."""
        return self.pop().text if self.peek() in wanted and self._pending else ""

    def argument(self) -> list[Item]:
        r"""Take the argument of a command or a script: a group, a token, or something such as ``\hat y``."""
        item = self.pop()
        if item.text == "{":
            return without_braces(item.children)
        if item.text in (r"\mathbf", r"\mathbb", r"\mathcal", r"\hat", r"\tilde", r"\bar"):
            return [item, self.pop()]
        return [item]

    def bracketed(self) -> tuple[Item, list[Item]]:
        """Take an opening bracket, and everything up to the one that closes it."""
        opening, inside, depth = self.pop(), [], 1
        while True:
            if not self._pending:
                raise Unreadable(Message("latex.unclosed"), opening.position)
            item = self.pop()
            if item.text == "{" and not _is_balanced(item.children):  # as in {(a} + b)
                self.push(*item.children)
                continue
            if item.text in OPENING:
                depth += 1
            elif item.text in CLOSING:
                depth -= 1
            if depth == 0:
                break
            inside.append(item)
        if OPENING.index(opening.text) != CLOSING.index(item.text):
            raise Unreadable(Message("latex.mismatched"), item.position)
        return opening, without_braces(inside)

    def fail(self, message: Message) -> NoReturn:
        """Refuse the formula, pointing at the next item."""
        raise Unreadable(message, self.position)


def without_braces(items: Sequence[Item]) -> list[Item]:
    """The items, less any braces round them all."""
    if len(items) == 1 and items[0].text == "{":
        return without_braces(items[0].children)
    return list(items)


def split(items: Sequence[Item], *marks: str) -> tuple[list[list[Item]], list[str]]:
    """Split at these marks, outside all brackets. Return the parts, and the marks that were found."""
    parts: list[list[Item]] = [[]]
    found = []
    for item, depth in with_depths(items):
        if depth == 0 and item.text in marks:
            parts.append([])
            found.append(item.text)
        else:
            parts[-1].append(item)
    return parts, found


def _is_balanced(items: Sequence[Item]) -> bool:
    return sum(item.text in OPENING for item in items) == sum(item.text in CLOSING for item in items)
