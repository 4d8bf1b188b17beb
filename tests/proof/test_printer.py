"""The printer is trusted, so an independent reader must recover the meaning of whatever it prints."""

import re
from collections import defaultdict
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathlib.proof import StatementError
from mathlib.proof.render.brackets import pieces
from mathlib.proof.render.printer import Printer
from mathlib.proof.syntax.operations import Op
from mathlib.proof.syntax.parser import parse_expression
from mathlib.proof.syntax.plain import plain
from tests.proof.helpers import standard

SCOPE = standard()._scope
FORMS = [
    *["({0}) + ({1})", "({0}) - ({1})", "({0}) * ({1})", "({0}) / ({1})", "({0})**({1})", "-({0})"],
    *[
        "Sum({0}, i)",
        "Product({0}, j)",
        "D({0}, r)",
        "E({0})",
        "Limit({0}, r, 0)",
        "Integral({0}, (r, 0, 1))",
    ],
    *["exp({0})", "log({0})", "sqrt({0})", "Abs({0})", "sin({0})", "factorial({0})", "sigma({0})"],
]
LEAVES = ["2", "r", "z[i]"]


def tex(text):
    return Printer(SCOPE)(parse_expression(SCOPE, text))


def ink(printed):
    """What is left when spacing and the sizes of brackets are ignored, and bars lose their direction."""
    printed = re.sub(r"\\[bB]igg?[lr]|\\,", " ", printed)
    return re.findall(r"\\mathrm\{.\}|\\mathbb\{E\}|\\[a-z]+|\d+|\S", re.sub(r"\\[lr]vert", "|", printed))


def meaning(node):
    """The tree, up to the grouping of sums and products and where a minus sign sits in a product."""
    args, negations = [], 0
    for arg in map(meaning, node.args):
        while node.op is Op.MUL and arg[0] == "neg":
            arg, negations = arg[1], negations + 1
        args += arg[1:] if arg[0] == node.op in (Op.ADD, Op.MUL) else [arg]
    found = (node.name or node.op, *([node.value] if node.op is Op.NUM else args))
    for _ in range(negations):
        found = ("neg", found)
    return found


class Reader:
    """Reads TeX as a student is told to: an operator reaches to the end of its product."""

    def __init__(self, printed):
        self.tokens, self.bars = [*ink(printed), "end"], 0

    def take(self, *wanted):
        found = self.tokens[: len(wanted)] == list(wanted)
        del self.tokens[: len(wanted) * found]
        return found

    def until(self, closing):
        outer, self.bars = self.bars, closing == "|"
        inside = self.sum()
        assert self.take(closing), self.tokens
        self.bars = outer
        return f"({inside})"

    def group(self):
        assert self.take("{"), self.tokens
        return self.until("}")

    def sum(self):
        text = ("-" if self.take("-") else "") + self.product()
        while self.tokens[0] in "+-":
            text += self.tokens.pop(0) + self.product()
        return text

    def product(self):
        text = self.factor()
        while self.tokens[0] not in ("end", r"\mathrm{d}", *"+-)]}", *"|" * self.bars):
            self.take(r"\cdot")
            text += ("/" if self.take("/") else "*") + self.factor()
        return f"({text})"

    def factor(self):
        text = self.atom()
        if self.take("!"):
            text = f"factorial({text})"
        return f"({text}**{self.group()})" if self.take("^") else text

    def script(self):
        """The tokens of the next braced group."""
        depth = 0
        for length, token in enumerate(self.tokens, start=1):
            if not (depth := depth + (token == "{") - (token == "}")):
                taken, self.tokens = self.tokens[:length], self.tokens[length:]
                return taken[1:-1]

    def derivative(self):
        top, _ = self.script(), self.script()
        order = int(top[3]) if top[1:2] == ["^"] else 1
        body = top[5 if order > 1 else 1 :]
        return f"D({Reader(' '.join(body)).until('end') if body else self.product()}{', r' * order})"

    def atom(self):
        token = self.tokens.pop(0)
        match token:
            case "(":
                return self.until(")")
            case "|":
                return "Abs" + self.until("|")
            case r"\frac" if self.tokens[1] in (r"\partial", r"\mathrm{d}"):
                return self.derivative()
            case r"\frac":
                return f"({self.group()} / {self.group()})"
            case r"\sqrt":
                return "sqrt" + self.group()
            case r"\mathrm{e}" if self.take("^"):
                return "exp" + self.group()
            case r"\mathbb{E}" if self.take("["):
                return "E" + self.until("]")
            case r"\log" | r"\exp" | r"\sin" | r"\sigma":
                return token[1:] + (self.until(")") if self.take("(") else self.product())
            case r"\sum" | r"\prod" if self.take("_"):
                indices = "".join(self.script())
                return f"{'Sum' if 'sum' in token else 'Product'}({self.product()}, {indices})"
            case r"\lim" if self.take("_", "{", "r", r"\to", "0", "}"):
                return f"Limit({self.product()}, r, 0)"
            case r"\int" if self.take(*"_{0}^{1}"):
                body = self.product()
                assert self.take(r"\mathrm{d}", "r"), self.tokens
                return f"Integral({body}, (r, 0, 1))"
            case "z" if self.take(*"_{i}"):
                return "z[i]"
        return token


TEXTS = st.recursive(
    st.sampled_from(LEAVES),
    lambda part: st.builds(str.format, st.sampled_from(FORMS), part, part),
    max_leaves=12,
)


def reads_back(text):
    try:
        node = parse_expression(SCOPE, text)
    except StatementError as error:
        return "too large" in str(error)
    printed = Printer(SCOPE)(node)
    readings = [Reader(printed).until("end"), plain(node)]
    return all(meaning(parse_expression(SCOPE, reading)) == meaning(node) for reading in readings)


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(TEXTS)
def test_a_random_expression_reads_back_as_itself(text):
    assert reads_back(text), tex(text)


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["{0}", "exp({0})", "({0}) * 3"])
def test_every_pair_of_operations_reads_back_and_none_print_alike(setting):
    meanings = defaultdict(set)
    for outer, inner in product(FORMS, repeat=2):
        part = inner.format("r", "2")
        for text in map(setting.format, {outer.format(part, "z[i]"), outer.format("z[i]", part)}):
            assert reads_back(text), tex(text)
            meanings[tuple(ink(tex(text)))].add(meaning(parse_expression(SCOPE, text)))
    assert all(len(found) == 1 for found in meanings.values())


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("s + r - 1", "s + r - 1"),
        ("((r)) * (s)", r"r\,s"),
        ("Sum(z[i], i) * r", r"\Bigl(\sum_{i} z_{i}\Bigr)\,r"),
        ("Sum(z[i] * r, i)", r"\sum_{i} z_{i}\,r"),
        ("Sum(z[i] + r, i)", r"\sum_{i} (z_{i} + r)"),
        ("E(X - r)**2 + E(X)**2", r"\bigl(\mathbb{E}[X - r]\bigr)^{2} + \mathbb{E}[X]^{2}"),
        ("1 / (r * (1/2 - s))", r"\frac{1}{r\,\bigl(\frac{1}{2} - s\bigr)}"),
        ("2 * (1/3)", r"2 \cdot \frac{1}{3}"),
        ("exp(z[i] / t)", r"\mathrm{e}^{z_{i}/t}"),
        ("D(p(i), z[j])", r"\frac{\partial p_{i}}{\partial z_{j}}"),
    ],
)
def test_the_authors_order_is_kept_with_no_stray_brackets(text, printed):
    assert tex(text) == printed


def test_a_template_brackets_an_argument_only_where_it_must():
    c = standard()
    c.define("F(r, s, i)", "r * s", tex=r"F_{<r>}(<s>)_<i>")
    c.define("G(r)", "r", tex=r"\nabla <r>")
    printer = Printer(c._scope)
    assert (
        printer(parse_expression(c._scope, "F(r + 1, s / t, k)")) == r"F_{r + 1}\biggl(\frac{s}{t}\biggr)_{k}"
    )
    assert printer(parse_expression(c._scope, "G(r + 1)")) == r"\nabla (r + 1)"


def test_a_line_breaks_within_a_bracket_only_if_the_bracket_is_long():
    assert len(pieces(tex("r * (z[i] - s)"))) == 1
    many = " * ".join(["(z[i] - s)"] * 8)
    assert [piece[:5] for piece in pieces(tex(many))[1:]] == [r"{}\,("] * 2
    assert len(pieces(tex(f"r * ({' + '.join(['z[i]'] * 12)})"))) == 13


def test_a_line_breaks_only_between_terms():
    assert pieces(tex("(r + 1) / s - exp(r + s)")) == [r"\frac{r + 1}{s}", r"{} - \mathrm{e}^{r + s}"]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda c: c.real("u", tex="r"),
        lambda c: c.real("u", tex=r"{r}\,"),
        lambda c: c.real("z1"),
        lambda c: c.real("u", tex=r"\pi"),
        lambda c: c.real("u", tex="r + s"),
        lambda c: c.real("u", tex="2"),
        lambda c: c.real("u[i, j]", tex="u_<i>"),
        lambda c: c.define("u(i)", "1", tex="z_<i>"),
        lambda c: (c.real("u", tex="h"), c.check("Integral(u * h, (h, 0, 1)) == u / 2")),
        lambda c: (c.real("u", tex="h"), c.define("F(h)", "u * h")),
    ],
)
def test_notation_that_could_mislead_is_refused(mistake):
    with pytest.raises(StatementError, match=r"print alike|the tex of"):
        mistake(standard())
