"""Tidied LaTeX to a tree, by recursive descent. `operators` reads sums, derivatives and their like."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from mathlib.locale import Message

from . import operators
from .chains import CHECKED, OPENING
from .cursor import Cursor, split, without_braces
from .errors import Unreadable
from .spellings import ACCENTS, FUNCTIONS, GREEK
from .tokens import MAX_DEPTH, Item, too_deep
from .tree import Expr, Kind

# Before a bracket, these letters usually name a function.
_FUNCTION_LETTERS = {
    *"fghpqFGHJLPQ",
    "ell",
    "phi",
    "varphi",
    "psi",
    "Phi",
    "Gamma",
    "sigma",
    "L_cal",
    "N_cal",
}
_ENDS_A_TERM = ("", "+", "-", r"\cdot", r"\odot", "/")
_LABELS_ABOVE = {
    r"\cdot": "star",
    r"\star": "star",
    r"\prime": "prime",
    "+": "plus",
    "-": "minus",
    r"\dagger": "dagger",
}


def parse(items: Sequence[Item], position: int, takes_arguments: Mapping[str, bool]) -> Expr:
    """Read one side of a relation. `takes_arguments` tells, for some names, whether they are functions."""
    return Parser(items, position, takes_arguments, depth=0).whole()


class Parser(Cursor):
    """Reads one expression. Each bracket or argument within it gets a parser of its own."""

    def __init__(
        self, items: Sequence[Item], position: int, takes_arguments: Mapping[str, bool], depth: int
    ) -> None:
        super().__init__(items, position)
        self.takes_arguments, self.depth = takes_arguments, depth
        self._open_bars: list[str] = []

    def inner(self, items: Sequence[Item]) -> "Parser":
        """A parser for a part of this expression."""
        return Parser(items, self.position, self.takes_arguments, self.depth + 1)

    def read(self, items: Sequence[Item]) -> Expr:
        """The tree of a part of this expression."""
        return self.inner(items).whole()

    def make(self, kind: Kind, *args: Expr, text: str = "") -> Expr:
        """Build a node. Each factor of a product adds a level, so a tree may be twice as deep as the text."""
        result = Expr(kind, args, text, position=args[0].position if args else self.position)
        if result.height > 2 * MAX_DEPTH:
            raise too_deep(self.position)
        return result

    def whole(self) -> Expr:
        """Read everything that is left, as one expression."""
        result = self.expression()
        if self.peek():
            self.unexpected()
        return result

    def unexpected(self) -> None:
        if self.peek() == r"\dots":
            self.fail(Message("latex.dots"))
        self.fail(Message("latex.unexpected", token=self.raw().text))

    def expression(self) -> Expr:
        """Read terms joined by + and -."""
        terms = [self.term()]
        while self.peek() in ("+", "-"):
            terms.append(self.term())
        return terms[0] if len(terms) == 1 else self.make("add", *terms)

    def term(self, stop: Collection[str] = ()) -> Expr:
        """Read factors joined by · and /, or side by side, up to any of the tokens in `stop`."""
        if sign := self.take("+", "-"):
            with self._nested():
                operand = self.term(stop)
            return self.make("negative", operand) if sign == "-" else operand
        result = self.factor()
        while self.peek() not in stop:
            if sign := self.take(r"\cdot", r"\odot"):
                operand = self.make("negative", self.factor()) if self.take("-") else self.factor()
                result = self.make(
                    "multiply", result, operand, text="dot" if sign == r"\cdot" else "entrywise"
                )
            elif self.take("/"):
                result = self._divided(result)
            elif self.starts_a_factor():
                result = self.make("multiply", result, self.factor())
            else:
                break
        return result

    @contextmanager
    def _nested(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep(self.position)
        yield
        self.depth -= 1

    def _divided(self, top: Expr) -> Expr:
        bottom = self.factor()
        if self.starts_a_factor():
            self.fail(Message("latex.slash"))
        return self.make("divide", top, bottom)

    def starts_a_factor(self) -> bool:
        token = self.peek()
        if token in ("|", r"\|"):
            return self._open_bars[-1:] != [token]
        return token not in _ENDS_A_TERM

    def factor(self) -> Expr:
        """Read an atom, with the scripts and marks that follow it."""
        with self._nested():
            result = self._atom()
        for _ in range(MAX_DEPTH):
            if self.take("^"):
                result = self._raised(result, self.argument())
            elif self.take("_"):
                result = self._lowered(result, self.subscripts())
            elif self.take("!"):
                result = self.make("function", result, text="factorial")
            elif self.peek() == "'" and result.kind == "bracket":
                self.pop()
                result = self.make("derivative", result)
            else:
                return result
        raise too_deep(self.position)

    def _raised(self, base: Expr, script: list[Item]) -> Expr:
        if [item.text for item in script] in (["T"], [r"\top"]):
            return self.make("transpose", base, text=script[0].text.lstrip("\\"))
        if [item.text for item in script] == ["-", r"\top"]:
            self.fail(Message("latex.unexpected", token=r"-\top"))
        if base.kind == "expectation" and base.args[0].kind == "add":
            raise Unreadable(Message("latex.power-of-mean"), base.position)
        if base.kind == "function" and base.text in FUNCTIONS.values() and base.args[0].kind == "bracket":
            return self.make("guess", self.make("power", base, self.read(script)))  # log(x)^2 may be log(x^2)
        return self.make("power", base, self.read(script))

    def _lowered(self, base: Expr, subscripts: list[Expr]) -> Expr:
        is_squared_norm = base.kind == "power" and base.args[0].kind == "norm"
        if base.kind == "norm" or is_squared_norm:
            if [each.text for each in subscripts] in (["2"], ["F"]):
                return base
            self.fail(Message("latex.other-norm"))
        return self.make("entry", base, *subscripts)

    def subscripts(self) -> list[Expr]:
        """Read the script after an underscore. Commas part its subscripts, and so do letters side by side."""
        parts, _ = split(self.argument(), ",", ";")
        if len(parts) == 1 and len(parts[0]) == 1 and parts[0][0].text == r"\word":
            word = parts[0][0].children[0].text
            if re.fullmatch("[i-n]{4,}", word):  # ijkl, which looked like a word
                parts = [[Item(letter, self.position)] for letter in word]
        elif len(parts) == 1 and all(_is_letter(item) or item.text.isdigit() for item in parts[0]):
            parts = [[item] for item in parts[0]]
        return [self._subscript(without_braces(part)) for part in parts]

    def _subscript(self, items: list[Item]) -> Expr:
        if len(items) == 1 and items[0].text in (r"\max", r"\min", r"\infty", r"\cdot", "+", "-"):
            return Expr(
                "symbol", text=_LABELS_ABOVE.get(items[0].text, items[0].text[1:]), position=self.position
            )
        return self.read(items)

    def _atom(self) -> Expr:
        token = self.peek()
        if re.fullmatch(r"\d*\.?\d+", token, re.ASCII):
            return Expr("number", text=token, position=self.pop().position)
        if token in OPENING:
            return self._bracket()
        if token in ("|", r"\|"):
            return self._between_bars()
        if (operator := operators.read(self)) is not None:
            return operator
        if not token:
            self.pop()  # which says that the formula ends too soon
        return self._applied(self.symbol())

    def _bracket(self) -> Expr:
        opening, inside = self.bracketed()
        if opening.text == r"\lvert":
            return self.make("function", self.read(inside), text="abs")
        if opening.text == r"\lVert":
            return self.make("norm", self.read(inside))
        parts, _ = split(inside, ",", ";")
        if opening.text == r"\langle" and len(parts) == 2:
            left, right = (self.make("bracket", self.read(part)) for part in parts)
            return self.make(
                "bracket", self.make("multiply", self.make("transpose", left, text="top"), right)
            )
        if len(parts) > 1 and opening.text != r"\{":
            return self.make("list", *map(self.read, parts))
        if opening.text == "[" and split(inside, *CHECKED)[1]:
            return self.condition(inside)
        return self.make("bracket", self.read(inside))

    def _between_bars(self) -> Expr:
        bar = self.pop().text
        self._open_bars.append(bar)
        inside = self.expression()
        self._open_bars.pop()
        if not self.take(bar):
            self.fail(Message("latex.unclosed"))
        return self.make("function", inside, text="abs") if bar == "|" else self.make("norm", inside)

    def condition(self, items: Sequence[Item]) -> Expr:
        """Read one relation, as a number that is 0 or 1."""
        sides, signs = split(items, *CHECKED)
        if len(signs) != 1:
            self.fail(Message("latex.condition"))
        return self.make("relation", *map(self.read, sides), text=signs[0])

    def symbol(self) -> Expr:
        """Read a name with its accents, its subscripts, and any superscript that is a label."""
        symbol = self._name()
        powers: list[Item] = []
        for _ in range(MAX_DEPTH):
            if self.take("_"):
                symbol = replace(symbol, args=(*symbol.args, *self.subscripts()))
            elif self.raw().text.isdigit() and self.position == symbol.position + 1 and not symbol.args:
                symbol = replace(symbol, args=(Expr("number", text=self.pop().text),))  # x1 is x_1
            elif self.take("'"):
                symbol = replace(symbol, text=symbol.text + "_prime")
            elif self.peek() == "^":
                caret, script = self.pop(), self.argument()
                labelled = None if symbol.text == "e" else self._with_label(symbol, script)
                if labelled is None:
                    powers += [caret, Item("{", caret.position, tuple(script))]
                symbol = labelled or symbol
            else:
                self.push(*powers)  # so that x^2_i is read as x_i^2
                return symbol
        raise too_deep(self.position)

    def _name(self) -> Expr:
        token = self.peek()
        if token in ACCENTS or token in (r"\mathbf", r"\mathbb"):
            self.pop()
            inner = self.inner(self.argument())
            if inner.depth > MAX_DEPTH:
                raise too_deep(self.position)
            symbol = inner.symbol()
            rest = []
            while inner.raw().text:
                rest.append(inner.pop())
            if rest and token != r"\mathbf":
                self.fail(Message("latex.accent"))
            self.push(*(each for item in rest for each in _in_bold(item)))
            if token == r"\mathbf":
                return replace(symbol, is_bold=True)
            return replace(symbol, text=f"{symbol.text}_{ACCENTS.get(token, 'bb')}")
        if token == r"\word":
            item = self.pop()
            return Expr("symbol", text=_as_name(item.children[0].text), position=item.position)
        if not (_is_letter(self.raw()) or token in ("0", "1", r"\infty", r"\Pr", r"\det")):
            self.unexpected()
        return Expr("symbol", text=token.lstrip("\\"), position=self.pop().position)

    def _with_label(self, symbol: Expr, script: list[Item]) -> Expr | None:
        """The symbol with a superscript such as (i), [l] or a star. Return None if the script is a power."""
        texts = [item.text for item in script]
        if len(texts) == 1 and texts[0] in _LABELS_ABOVE:
            return replace(symbol, text=f"{symbol.text}_{_LABELS_ABOVE[texts[0]]}")
        if texts in ([r"\word"], list("new"), list("old")):
            word = "".join(item.children[0].text if item.children else item.text for item in script)
            return replace(symbol, text=f"{symbol.text}_{_as_name(word)}")
        cursor, labels = self.inner(script), []
        while cursor.peek() in ("(", "[", r"\langle"):
            labels += split(cursor.bracketed()[1], ",")[0]
        if not labels or cursor.peek():
            return None
        above = tuple(map(self.read, labels))
        if texts[0] == "(" and not all(map(_could_be_a_label, above)):
            return None
        return replace(symbol, args=(*above, *symbol.args), n_above=symbol.n_above + len(above))

    def _applied(self, symbol: Expr) -> Expr:
        """Read the arguments of a symbol, if the bracket after it holds arguments and not a factor."""
        power: list[Item] = []
        if self.raw().text == "^" and self.raw(2).text == "(" and self.raw(1).source == "2":
            if not self.takes_arguments.get(symbol.text):
                return symbol
            power = [self.pop(), self.pop()]  # as in σ²(x)
        is_a_word = (
            len(symbol.text.partition("_")[0]) > 1 and f"\\{symbol.text.partition('_')[0]}" not in GREEK
        )
        takes_any_bracket = is_a_word or symbol.text.endswith("_bb")
        if self.peek() != "(" and not (takes_any_bracket and self.peek() in ("[", r"\{")):
            return symbol
        opening, inside = self.bracketed()
        n_bars = split(inside, "|")[1].count("|")
        parts, marks = split(
            inside,
            ",",
            ";",
            r"\mid",
            *(["|"] if n_bars == 1 else []),
            *([r"\|"] if split(inside, r"\|")[1] == [r"\|"] else []),
        )
        args = [self.condition(part) if split(part, *CHECKED)[1] else self.read(part) for part in parts]
        if not (marks or takes_any_bracket or self._is_a_function(symbol, args[0])):
            self.push(opening, Item("{", opening.position, tuple(inside)), Item(")", opening.position))
            return symbol
        self.push(*power)
        call = self.make("call", symbol, *args, text="".join("," if mark in ",;" else "|" for mark in marks))
        is_primed = symbol.text.endswith("_prime") and len(args) == 1
        return self.make("prime", call) if is_primed else call

    def _is_a_function(self, symbol: Expr, argument: Expr) -> bool:
        """Whether ``symbol(argument)`` is a call. In ``p(1 - p)`` and ``a(b + c)`` it is a product."""
        called = {part.args[0].position for part in argument.walk() if part.kind == "call"}
        if any(part == symbol and part.position not in called for part in argument.walk()):
            return False
        if argument.kind in ("symbol", "number", "relation"):
            return True
        if symbol.text in self.takes_arguments:
            return self.takes_arguments[symbol.text]
        return symbol.text.endswith("_prime") or (symbol.text in _FUNCTION_LETTERS and not symbol.args)


def _is_letter(item: Item) -> bool:
    return item.text in GREEK or bool(re.fullmatch("[A-Za-z]", item.text))


def _in_bold(item: Item) -> list[Item]:
    return [Item(r"\mathbf", item.position), item] if _is_letter(item) else [item]


def _as_name(word: str) -> str:
    """A word in the letters and digits that a name may hold. Any other character is given by its code."""
    word = re.sub(r"\\?[_\s-]+", "", word)
    return "".join(c if c.isascii() and c.isalnum() else f"u{ord(c):x}" for c in word) or "blank"


def _could_be_a_label(script: Expr) -> bool:
    """Whether (script) above a letter numbers it, as (i) and (t + 1) do. In p^{(1 - y)} it is a power."""
    if script.kind == "add":
        first, *rest = script.args
        return first.is_letter and all(not each.names for each in rest)
    return script.kind in ("symbol", "number")
