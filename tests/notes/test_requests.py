"""Answers, opened derivations, and requests that make no sense."""

import json

import pytest

from mathlib import theory
from mathlib.notes import respond
from mathlib.notes.opening import setting, working
from mathlib.proof import Context
from mathlib.proof.recipes import Recipe
from mathlib.proof.render import WITH_RECIPES, Block
from tests.notes.helpers import ask, statuses
from tests.proof.helpers import laid_out


def carried(shown):
    return json.loads(json.dumps(shown.recipe.to_json()))


def question(value):
    c = Context()
    c.real("s")
    return carried(c.question("same-label", "", value, using="s"))


@pytest.mark.parametrize(
    "text",
    ["", "[]", "null", "{}", '{"op": "exec"}', '{"op": "read"}', '{"op": "read", "text": 1}', "[" * 10**5],
    ids=lambda text: text[:30],
)
def test_a_senseless_request_gets_an_error(text):
    assert list(json.loads(respond(text))) == ["error"]


def test_a_replay_gives_each_steps_verdict():
    assert ask("replay", recipe=carried(laid_out(theory.gibbs))) == {"verdicts": ["proved for every n"] * 2}


def test_an_answer_is_typeset_and_judged_by_its_own_question():
    double, triple = question("2 * s"), question("3 * s")
    assert ask("preview", recipe=double, text="s^2") == {"formula": ["s^{2}"]}
    verdicts = [ask("answer", recipe=recipe, text="s + s") for recipe in (double, triple, double)]
    assert [verdict["status"] for verdict in verdicts] == ["proved", "refuted", "proved"]
    assert "".join(verdicts[1]["detail"]) == "At s = -1, your answer is -2 and the right one is -3."


def test_an_answer_box_does_not_suggest_a_declaration():
    error = ask("preview", recipe=question("s"), text="x")["error"]
    assert error.startswith("x has no meaning here; use the symbols listed\n")


@pytest.fixture(scope="module")
def trusting():
    """A derivation that needs its hypothesis, its condition and its lemma."""
    c = Context()
    c.index("i j", size="n")
    c.real("t")
    c.assume("t > 0")
    cited = c.cite("area", "It is small.", "Integral(exp(-u**4), (u, 0, oo)) < 1", source="A table")
    steps = ("< 1 + delta(i, j)", "the table", cited), ("== 1", ""), ("< 1 + t", "`t` is positive")
    return carried(
        laid_out(c.derive("all", "Integral(exp(-u**4), (u, 0, oo)) + delta(i, j)", *steps, where="i != j"))
    )


def test_a_derivation_opens_under_its_own_hypotheses_and_lemmas(trusting):
    assert statuses(working(Recipe.from_json(trusting)), recipe=trusting) == dict.fromkeys(
        [2, 3, 4], "proved"
    )
    assert setting(Recipe.from_json(trusting)) == [
        "index i, j to n",
        "real t",
        "assume t > 0",
        "# only where i != j",
        "# may draw on area",
    ]


def test_a_lemma_follows_a_step_that_is_moved_and_reworded(trusting):
    start, _, *rest = working(Recipe.from_json(trusting)).split("\n")
    text = "\n".join([start, f"= {start}", f"= {start}", "< delta(i, j) + 1", *rest, "< t"])
    assert statuses(text, recipe=trusting) == dict.fromkeys(range(2, 7), "proved") | {7: "refuted"}


def test_a_block_carries_its_recipe_only_while_the_site_is_built(monkeypatch):
    monkeypatch.delenv(WITH_RECIPES, raising=False)
    assert Block.from_json(theory.gibbs._repr_mimebundle_()[Block.MIME_TYPE]).recipe is None
    monkeypatch.setenv(WITH_RECIPES, "1")
    block = Block.from_json(theory.gibbs._repr_mimebundle_()[Block.MIME_TYPE])
    assert block.recipe == laid_out(theory.gibbs).recipe
    assert "recipe" not in block.to_html()
