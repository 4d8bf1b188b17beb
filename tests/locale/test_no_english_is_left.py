"""Under the pseudo-language, the checker and the page's replies hold no English but what was typed."""

import html
import re

import pytest

from mathlib.locale import TRANSLATION
from mathlib.notes.examples import examples
from mathlib.proof import Context, ProofError, StatementError, answer
from mathlib.proof.render import TABLE_NAMES, capture_displays, table_entry
from mathlib.proof.syntax.vocabulary import BUILT_INS
from tests.locale.pseudo import CIRCLED, english_in, write_translation
from tests.notes.helpers import ask

# These words are typed, and so are the same in any language.
LANGUAGE = " ".join([*BUILT_INS, "where independent else and not cases artanh"])
DECLARATIONS = """\
index i, j to n
real z[i], s, W[i, j]
positive t
integer m
distribution q[i]
random X, Y
independent X, Y
let p(i) = exp(z[i]) / Sum(exp(z[j]), j)
"""
LINES = [
    *("Sum(p(i), i) = 1", "Sum(q[i] * log(q[i] / p(i)), i) >= 0", "E(X * Y) = E(X) * E(Y)", "m^2 >= 0"),
    *("p(i) < 1", "z > 0", "X > 0", "E(X * Y) = 1", "log(s) = log(s)", "exp(t) = 2 where t > 1"),
    *("(s if s > 0 or not t > 1 else 0) >= -Abs(s)", "Limit(1 / u, u, oo) = 0", "D(t, s) = D(log(t), s)"),
    *("sin(t) <= t + t^9 * cos(t)^2", "Integral(exp(-u^4), (u, 0, oo)) < 1", "s = s where s > 1 and s < 0"),
    *(
        "y = 1",
        "s +",
        "s s",
        "z[n + 1] = 0",
        "z[i + 1] = 0",
        "W @ s = z",
        "Sum(s) = Sum",
        "softmax(z) = z",
        "3!=7",
    ),
    *(
        "s < t > s",
        "s",
        "= s",
        "use it",
        "index k",
        "let f",
        "real exp",
        "real n",
        "let f(i) = z",
        "real p1, p_1",
    ),
    *("assume s > 0 where s < 1", "index i to 2", "joint W[i, j] with zeros", "use standard", "{s}"),
    *("ask s", "ask s + t using s", "ask log(s) using s", "ask 2 * s using s without exp"),
]


@pytest.fixture(autouse=True)
def pseudo_language(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.getbasetemp() / "pseudo.po"
    monkeypatch.setenv(TRANSLATION, str(path if path.exists() else write_translation(path)))


def assert_translated(shown, typed):
    text = " ".join("".join(part) for part in shown)
    assert english_in(text, f"{typed} {LANGUAGE}") == set(), text
    assert set(text) & set(CIRCLED)


@pytest.mark.parametrize("line", LINES)
def test_a_sheet(line):
    text, shown = DECLARATIONS + "\n" + line, []
    for read in ask("read", text=text)["lines"]:
        shown += [read["formula"], read["words"], read["error"], read.get("question", {}).get("symbols", "")]
        if read["claims"]:
            shown.append(ask("check", text=text, line=read["number"])["detail"])
    assert_translated(shown, line)


@pytest.mark.parametrize(
    "reply", ["1/3", "0.33", "1", "0", "log(0)", "[1, 2]", "s", "y", "1 = 1", "(", "t - s"]
)
@pytest.mark.parametrize("value", ["1 / 3", "s + t"])
def test_an_answer_box(value, reply):
    text = f"real s, t\nlet f = {value}\nask f using s, t without exp"
    recipe = ask("read", text=text)["lines"][-1]["question"]["recipe"]
    result = ask("answer", recipe=recipe, text=reply)
    assert_translated([result.get("error") or result["detail"]], text)


def test_the_examples_have_their_titles_and_comments_translated():
    comments = [comment for sheet in examples().values() for comment in re.findall("#.*", sheet)]
    assert_translated([*examples(), *comments], "")


def test_the_displays_of_a_notebook():
    c = Context()
    c.assume("0 * log(0) == 0")
    c.index("i j", size="n")
    c.index("k", size=2)
    c.index("y[k]", size="n")
    c.distribution("q[i]", zeros=True)
    c.distribution("p[i]", "r[i]")
    c.real("s", "w", "z[i]")
    c.random("X")
    with capture_displays() as shown:
        c.define("f(i)", "delta(i, y[1]) * s")
        c.derive("a", "Sum(q[i] * log(q[i] / p[i]), i)", (">= 0", ""), ("== 0 * E(X)", ""))
        root = c.cite("b", "", "w**3 == s", source="-", exists="w")
        c.derive("c", "w**3 + 1", ("== s + 1", "", root))
        given = c.given("z[i] > z[j]", where="i < j")
        c.theorem("d", "-", c.prove("p[i] * r[i] > 0"), given.prove("z[1] + f(i) == f(i) + z[1]"))
        c.refute("f(i) * X == exp(1)")
        c.question("e", "", "2 * s", using="s")
    for each in shown:
        page = re.sub(
            r"<style>.*</style>|<code>.*?</code>|<[^>]*>", "", each._repr_mimebundle_()["text/html"]
        )
        assert english_in(html.unescape(page), LANGUAGE) == set()
    assert_translated(
        [repr(answer("e", "s")), repr(c.check("q[i] >= 0")), *map(table_entry, TABLE_NAMES)], ""
    )


@pytest.mark.parametrize(
    "mistake",
    [
        lambda c: c.derive("a", "s", ("== s + 1", "")),
        lambda c: c.derive("a", "s"),
        lambda c: c.prove("sin(s**2) <= s**2 + cos(s)**2 * s**8"),
        lambda c: c.refute("s == s"),
        lambda c: c.refute("s == 1", at={"s": 1}),
        lambda c: c.check("s == s", c.use("b")),
        lambda c: c.cite("a", "", "s > 0", source="-"),
        lambda c: c.real("u", tex="+"),
        lambda c: c.question("a", "", "2 * s", using="s", right="s"),
        lambda c: answer("zz", "1"),
    ],
)
def test_the_errors_of_a_notebook(mistake):
    c = Context()
    c.real("s")
    with pytest.raises((ProofError, StatementError)) as caught:
        mistake(c)
    assert_translated([str(caught.value), *caught.value._render_traceback_()], "mProofError mStatementError")
