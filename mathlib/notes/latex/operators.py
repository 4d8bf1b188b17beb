"""Read what starts with an operator: fractions, functions, sums, derivatives, integrals and expectations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from mathlib.locale import Message

from .chains import CHECKED
from .cursor import split, without_braces
from .errors import Unreadable
from .spellings import FUNCTIONS
from .tokens import Item
from .tree import Expr

if TYPE_CHECKING:
    from .parser import Parser

_OVER = {r"\sum": "Sum", r"\prod": "Product", r"\max": "Max", r"\min": "Min"}
_STARTS_AN_OPERATOR = (*("\\" + name for name in FUNCTIONS if name != "sqrt"), *_OVER, r"\int", r"\nabla")
_MAX_ORDER = 8


def read(parser: "Parser") -> Expr | None:
    """Read an operator with its operands. Return None if the next token starts none."""
    token = parser.peek()
    if token == r"\frac":
        return _fraction(parser)
    if token == r"\binom":
        parser.pop()
        return parser.make(
            "function", parser.read(parser.argument()), parser.read(parser.argument()), text="binomial"
        )
    if token == r"\sqrt":
        return _root(parser)
    if token.startswith("\\") and token[1:] in FUNCTIONS:
        return _function(parser)
    if token in (r"\arg", r"\argmax", r"\argmin", r"\inf", r"\sup") or _is_word(
        parser.raw(), "arg", "argmax", "argmin"
    ):
        return _optimum(parser)
    if token in _OVER or (token == r"\Sigma" and _has_limits(parser)):
        return _big_operator(parser)
    if token in (r"\nabla", r"\partial"):
        return _gradient(parser)
    if token == r"\lim":
        return _limit(parser)
    if token == r"\int":
        return _integral(parser)
    if token == r"\cases":
        return _cases(parser)
    if token == r"\matrix":
        return _matrix(parser)
    return _expectation(parser) or _indicator(parser)


def _scripts(parser: "Parser") -> tuple[list[Item], list[Item]]:
    """Take what stands below and above an operator."""
    found: dict[str, list[Item]] = {}
    while parser.raw().text in ("_", "^"):
        mark = parser.pop().text
        found[mark] = parser.argument()
    return found.get("_", []), found.get("^", [])


def _has_limits(parser: "Parser") -> bool:
    r"""Whether a capital sigma is a sum, as in \Sigma_{i=1}^n."""
    return parser.raw(1).text == "_" and any(item.text == "=" for item in parser.raw(2).children)


def _fraction(parser: "Parser") -> Expr:
    parser.pop()
    top, bottom = _opened(parser.argument()), _opened(parser.argument())
    marks = ("d", r"\partial")
    if len(bottom) < 2 or not top or top[0].text not in marks or bottom[0].text not in marks:
        return parser.make("divide", parser.make("bracket", parser.read(top)), parser.read(bottom))
    if bottom[1].text in ("+", "-", "_", "^"):  # this d is a number
        return parser.make("divide", parser.make("bracket", parser.read(top)), parser.read(bottom))
    variables = []
    for part in split(bottom, bottom[0].text)[0][1:]:
        variable = parser.read(part).bare
        if variable.kind == "power" and variable.args[1].text.isdigit():
            variables += [variable.args[0]] * min(int(variable.args[1].text), _MAX_ORDER + 1)
        else:
            variables.append(variable)
    above = parser.inner(top[1:])
    _, order = _scripts(above)
    if "".join(item.text for item in order or [Item("1", 0)]) != str(len(variables)):
        parser.fail(Message("latex.derivative-order"))
    if above.peek():
        return _at_its_own_point(parser, parser.make("derivative", above.whole(), *variables))
    return _differentiated(parser, variables)


def _at_its_own_point(parser: "Parser", derivative: Expr) -> Expr:
    """Read the (x) of df/dx(x), which says where the derivative is taken."""
    if parser.peek() != "(":
        return derivative
    opening, inside = parser.bracketed()
    point = [parser.read(part) for part in split(inside, ",")[0]]
    if len(point) == 1 and point[0].kind not in ("symbol", "number"):  # a factor
        parser.push(opening, Item("{", opening.position, tuple(inside)), Item(")", opening.position))
    elif not (derivative.args[1] in point and all(each.is_letter for each in point)):
        raise Unreadable(Message("latex.derivative-at"), opening.position)
    return derivative


def _opened(items: Sequence[Item]) -> list[Item]:
    """The items, with the braces round each upright d or whole differential opened."""
    opened: list[Item] = []
    for item in items:
        is_script = bool(opened) and (opened[-1].text in ("_", "^") or opened[-1].text.startswith(r"\math"))
        starts_with_mark = item.text == "{" and item.source.startswith(("d", r"\partial"))
        opened += _opened(item.children) if starts_with_mark and not is_script else [item]
    return opened


def _gradient(parser: "Parser") -> Expr:
    parser.pop()
    below, above = _scripts(parser)
    if [item.text for item in above] not in ([], ["2"]):
        parser.fail(Message("latex.unexpected", token="^"))
    gradient = _differentiated(parser, [parser.read(below)] if below else [])
    if above:
        return parser.make("guess", parser.make("derivative", gradient, *gradient.bare.args[1:]))
    return gradient


def _differentiated(parser: "Parser", variables: list[Expr]) -> Expr:
    """Read what follows d/dx. That is one bracket or call if it starts with one, and else the whole term."""
    body = parser.term() if parser.peek() == "-" else parser.factor()
    if not parser.starts_a_factor() and parser.peek() not in (r"\cdot", "/"):
        return parser.make("derivative", body, *variables)
    if body.bare.kind not in ("call", "function") and body.kind != "bracket" and parser.starts_a_factor():
        body = parser.make("multiply", body, parser.term())
        if body.args[0].bare.kind in ("number", "divide"):  # a constant factor is plainly not all of it
            return parser.make("derivative", body, *variables)
    return parser.make("guess", parser.make("derivative", body, *variables))


def _root(parser: "Parser") -> Expr:
    parser.pop()
    degree = parser.read(parser.bracketed()[1]) if parser.raw().text == "[" else None
    inside = parser.factor() if parser.raw().text == "(" else parser.read(parser.argument())
    if degree is None:
        return parser.make("bracket", parser.make("function", inside, text="sqrt"))
    return parser.make(
        "bracket", parser.make("power", inside, parser.make("divide", Expr("number", text="1"), degree))
    )


def _function(parser: "Parser") -> Expr:
    name = FUNCTIONS[parser.pop().text[1:]]
    base, power = _scripts(parser)
    if (base and name != "log") or (power and power[0].text == "-"):
        parser.fail(Message("latex.inverse-function"))
    is_guess = False
    if parser.raw().text == "{" and split(parser.raw().children, "+", "-")[1]:
        argument = parser.make("bracket", parser.read(parser.argument()))
    elif parser.peek() in ("(", "[", r"\{"):
        argument = parser.make("bracket", parser.read(parser.bracketed()[1]))
    else:
        argument, is_guess = _unbracketed_argument(parser)
    result = parser.make("function", argument, *([parser.read(base)] if base else []), text=name)
    if power:
        result = parser.make("power", result, parser.read(power))
    return parser.make("guess", result) if is_guess else result


def _unbracketed_argument(parser: "Parser") -> tuple[Expr, bool]:
    """Read the x of log x, which runs to the next operator. Say too whether its end is a guess."""
    argument, n_factors = parser.factor(), 1
    starts_with_number = argument.kind == "number"
    while parser.starts_a_factor() and parser.peek() not in (*_STARTS_AN_OPERATOR, "(", "[", r"\frac"):
        argument, n_factors = parser.make("multiply", argument, parser.factor()), n_factors + 1
    if parser.peek() == "/":
        parser.fail(Message("latex.function-slash"))
    is_guess = (n_factors > 1 and not starts_with_number) or parser.peek() in ("(", "[", r"\frac", r"\cdot")
    return parser.make("guess", argument) if is_guess else argument, is_guess


def _body(parser: "Parser", stop: Sequence[str] = ()) -> Expr:
    """Read what a big operator applies to: the rest of the term, or a whole sum if that is in braces."""
    if parser.raw().text == "{" and split(without_braces([parser.raw()]), "+", "-")[1]:
        position = parser.position
        parser.push(Item("(", position), parser.pop(), Item(")", position))
    return parser.term(stop)


def _big_operator(parser: "Parser") -> Expr:
    name = _OVER.get(parser.pop().text, "Sum")
    below, above = _scripts(parser)
    if not below and name in ("Max", "Min") and parser.peek() in ("(", "[", r"\{"):
        parts, _ = split(parser.bracketed()[1], ",")
        return parser.make("function", *map(parser.read, parts), text=name)
    body = _body(parser, stop=() if name == "Sum" else (r"\prod", r"\max", r"\min"))
    if not below:
        return parser.make("over", body, text=name)
    sides, signs = split(below, *CHECKED, r"\in")
    indices = [parser.read(part) for part in split(sides[0], ",")[0]]
    ends: list[Expr] = []
    if signs == ["="] and above:
        ends = [parser.read(sides[1]), parser.read(above)]
    elif above and not signs:
        ends = [Expr("number", text="1"), parser.read(above)]
    elif signs == ["!="] and name == "Sum" and len(indices) == 1 and not above:
        body = parser.make("multiply", parser.condition(below), body)
    elif signs == [r"\in"] and len(sides[1]) <= 2:  # over a set, whose size is the number of terms
        ends = [Expr("number", text="1"), Expr("symbol", text=f"size_{parser.read(sides[1]).spelling}")]
    elif signs and not (signs == ["="] and [item.text for item in sides[1]] == ["1"]):
        indices = []
    if len(indices) == 1 and len(below) > 1 and not signs and all(item.text in "ijkl" for item in below):
        indices = [parser.read([item]) for item in below]
    if not indices or not all(index.is_letter for index in indices):
        raise Unreadable(Message("latex.range"), below[0].position)
    for index in reversed(indices):
        body = parser.make("over", body, index, *ends, text=name)
    return body


def _is_word(item: Item, *words: str) -> bool:
    return item.text == r"\word" and item.children[0].text.replace(" ", "") in words


def _optimum(parser: "Parser") -> Expr:
    """Read argmax and its like. The checker has none of them, so the variable is not kept."""
    parser.pop()
    parser.take(r"\max", r"\min")
    parser.peek()
    _scripts(parser)
    return parser.make("optimum", _body(parser))


def _limit(parser: "Parser") -> Expr:
    parser.pop()
    sides, arrows = split(_scripts(parser)[0], r"\to")
    if len(arrows) != 1:
        parser.fail(Message("latex.limit"))
    variable, point = sides
    is_from_above = [item.text for item in [*point[:2], *without_braces(point[2:])]] == ["0", "^", "+"]
    ends = [parser.read(variable), parser.read(point[:1] if is_from_above else point)]
    return parser.make("limit", _body(parser), *ends, text="+" if is_from_above else "")


def _integral(parser: "Parser") -> Expr:
    """Read an integral, whose body runs to its differential."""
    parser.pop()
    below, above = _scripts(parser)
    inside: list[Item] = []
    while without_braces([parser.raw()])[0].text != "d" or (inside and inside[-1].text in ("_", "^")):
        inside.append(parser.pop())
    parser.pop()
    variable = parser.symbol()
    body = parser.read(inside) if inside else Expr("number", text="1")
    return parser.make(
        "integral", body, variable, *(parser.read(end) for end in (below, above) if below and above)
    )


def _expectation(parser: "Parser") -> Expr | None:
    """Read E[X]. With a subscript or a condition it is under another law, and so counts as some function."""
    is_decorated = parser.peek() in (r"\mathbb", r"\mathbf") and parser.raw(1).source == "E"
    if not is_decorated and parser.peek() != "E":
        return None
    start = 2 if is_decorated else 1
    ahead = start
    while parser.raw(ahead).text in ("_", "^"):
        ahead += 2
    opening = (parser.raw(ahead).children or [parser.raw(ahead)])[0].text
    if not is_decorated and opening not in ("(", "[", r"\{"):
        return None
    if not is_decorated and opening == "(" and parser.takes_arguments.get("E"):
        return None
    position = parser.position
    for _ in range(start):
        parser.pop()
    law, power = _scripts(parser)
    inside = parser.bracketed()[1] if parser.peek() in ("(", "[", r"\{") else None
    if inside is None:
        result = parser.make("guess", parser.make("expectation", parser.factor()))
    elif law or len(split(inside, "|", r"\mid", ",")[1]) % 2:
        parts, marks = split(inside, "|", r"\mid", ",")
        args = [parser.condition(part) if split(part, *CHECKED)[1] else parser.read(part) for part in parts]
        result = parser.make("call", Expr("symbol", text="E"), *args, text="|" * len(marks))
    else:
        result = parser.make("expectation", parser.read(inside))
    if law:
        label = "".join(character for item in law for character in _letters_of(item))
        args = list(result.args[1:]) if result.kind == "call" else [result.bare.args[0]]
        result = parser.make("call", Expr("symbol", text=f"E_{label}"), *args, text=result.text)
    result = replace(result, position=position)
    return parser.make("power", parser.make("bracket", result), parser.read(power)) if power else result


def _letters_of(item: Item) -> str:
    own = "".join(character for character in item.text if character.isascii() and character.isalnum())
    return own + "".join(map(_letters_of, item.children))


def _indicator(parser: "Parser") -> Expr | None:
    r"""Read \mathbf{1}[x > 0], and its other spellings."""
    if parser.peek() not in (r"\mathbf", r"\mathbb") or parser.raw(1).source not in ("1", "I"):
        return None
    if parser.raw(2).text == "_" and any(item.text in CHECKED for item in parser.raw(3).children):
        for _ in range(3):
            parser.pop()
        items = parser.argument()
        return parser.condition(items[1:-1] if items[0].text in ("(", "[", r"\{") else items)
    if parser.raw(2).text not in ("(", "[", r"\{"):
        return None
    parser.pop()
    parser.pop()
    return parser.condition(parser.bracketed()[1])


def _rows(table: Item) -> list[list[list[Item]]]:
    rows = [row for row in split(table.children, r"\\")[0] if row]
    return [split(row, r"\column")[0] for row in rows]


def _cases(parser: "Parser") -> Expr:
    parts = []
    rows = _rows(parser.pop())
    for number, row in enumerate(rows, start=1):
        cells = [
            [item for item in cell if item.text not in (r"\quad", ",", ".", ";")] for cell in row if cell
        ]
        if len(cells) != 2:
            parser.fail(Message("latex.cases"))
        parts.append(parser.read(cells[0]))
        condition = [item for item in cells[1] if item.text != r"\word"]
        if split(condition, *CHECKED)[1] or number < len(rows):
            parts.append(parser.condition(condition))
    if not parts:
        parser.fail(Message("latex.cases"))
    return parser.make("cases", *parts)


def _matrix(parser: "Parser") -> Expr:
    rows = [[parser.read(cell) for cell in row] for row in _rows(parser.pop())]
    if not rows:
        parser.fail(Message("latex.ends"))
    if len(rows) == 1 and len(rows[0]) == 1:
        return parser.make("bracket", rows[0][0])
    if len(rows) == 1:
        return parser.make("transpose", parser.make("list", *rows[0]), text="top")
    if all(len(row) == 1 for row in rows):
        return parser.make("list", *(row[0] for row in rows))
    return parser.make("list", *(parser.make("list", *row) for row in rows))
