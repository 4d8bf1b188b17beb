"""What a reader sees of errors, verdicts and edited hypotheses in a notebook."""

import pytest
from jupyter_client.manager import start_new_kernel
from nbformat.v4 import output_from_msg

from mathlib.proof import Context, StatementError

START = """
from mathlib.proof import Context, answer
c = Context()
c.index("i j", size="n")
c.real("x", "s", "t", "z[i]")
"""
QUESTIONS = """
c.question("double", "Twice.", "x + x", using="x")
c.question("square", "The square.", "x * x", using="x")
"""


@pytest.fixture(scope="module")
def client():
    manager, client = start_new_kernel()
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def run(client):
    """Run code and return the text that it shows. A cell is named to the kernel as JupyterLab names it."""

    def run_cell(code, cell=None):
        content = {"code": code, "silent": False, "stop_on_error": False}
        request = client.session.msg("execute_request", content, metadata={"cellId": cell} if cell else {})
        client.shell_channel.send(request)
        shown = ""
        while True:
            message = client.get_iopub_msg(timeout=300)
            if message["parent_header"].get("msg_id") != request["msg_id"]:
                continue
            if message["content"].get("execution_state") == "idle":
                return shown
            if message["msg_type"] in ("stream", "error", "execute_result"):
                shown += text_of(output_from_msg(message))

    assert run_cell(START) == ""
    return run_cell


def text_of(output):
    if output.output_type == "stream":
        return output.text
    if output.output_type == "error":
        return "\n".join(output.traceback)
    return output.data["text/plain"]


def verdicts(shown):
    """Each subject in a cell's output, with the status under it."""
    lines = shown.splitlines()
    statuses = [line.strip().partition(":")[0] for line in lines[1::2]]
    return list(zip(lines[::2], statuses, strict=True))


def status(run, claim, context="c"):
    return run(f"print({context}.check({claim!r}).status)").strip()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("c.derive('square', '(x + 1)**2', ('== x**2 + 1', 'expand'))", "is false"),
        ("c.check('exp(x + 1 == 2')", "closing"),
    ],
)
def test_an_error_shows_its_message_alone(run, code, words):
    lines = run(code).splitlines()
    assert words in lines[0]
    assert len(lines) <= 4


def test_each_check_is_seen_once_under_its_claim(run):
    shown = run("c.check('x**2 > 0')\nfor claim in ['x == x'] * 20:\n    c.check(claim)\nc.check('x > 0')")
    assert verdicts(shown) == [("x**2 > 0", "refuted"), *[("x == x", "proved")] * 20, ("x > 0", "refuted")]


def test_a_verdict_that_the_cell_uses_is_not_printed(run):
    assert run("kept = c.check('x > 0')\nassert not c.check('x > 0')\nc.check('x > 0').status") == "'refuted'"


@pytest.mark.parametrize(
    "code",
    [
        "answer('double', '3*x')\nanswer('square', 'x^2')",
        "for label, text in [('double', '3*x'), ('square', 'x^2')]:\n    answer(label, text)",
        "def reply(*parts):\n    return answer(*parts)\nreply('double', '3*x')\nreply('square', 'x^2')",
    ],
)
def test_each_answer_is_seen_under_its_question(run, code):
    run(QUESTIONS)
    assert verdicts(run(code)) == [("double: 3*x", "refuted"), ("square: x^2", "proved")]


def test_answers_in_a_list_say_which_is_which(run):
    run(QUESTIONS)
    shown = run("[answer('double', text) for text in ('3*x', '2*x')]")
    assert shown.index("double: 3*x") < shown.index("refuted") < shown.index("double: 2*x")


def test_an_answer_before_its_question_is_told_to_run_the_cells_above(run):
    assert "Run All Above" in run("answer('not-yet-asked', '1')")
    run(QUESTIONS)
    assert "did you mean 'double'" in run("answer('doubel', '2*x')")


@pytest.mark.parametrize("claim", ["D(J, x) == 0", "J(x) == 0", "Sum(z[k], k) == 0"])
def test_an_unknown_name_is_first_blamed_on_the_cells_above(run, claim):
    shown = run(f"c.check({claim!r})")
    assert shown.index("Run All Above") < shown.index("Otherwise, introduce it")


def test_a_name_that_was_declared_by_mistake_has_a_way_back(run):
    assert "Restart Kernel" in run("c.real('J')\nc.define('J', 'x**2')")


@pytest.mark.parametrize(
    ("edited", "follows", "no_longer_follows"),
    [("s < 1", "s < 2", "s > 0"), ("s > 0", "s > -1", "s > 1/2"), ("t > 1", "t > 0", "s > 0")],
)
def test_an_edited_hypothesis_replaces_the_old_one_and_says_so(run, edited, follows, no_longer_follows):
    run("c.assume('s > 1')", cell="edited")
    run("c.assume('x > 0')", cell="another")
    assert run(f"c.assume({edited!r})", cell="edited").endswith("has changed: s > 1\n")
    assert status(run, follows) == "proved"
    assert status(run, no_longer_follows) == "refuted"
    assert status(run, "x > 0") == "proved"


@pytest.mark.parametrize("cells", [("first", "second"), (None, None)])
def test_hypotheses_from_different_cells_accumulate(run, cells):
    assert run("c.assume('s > 1')\nc.assume('s < 3')", cell=cells[0]) == ""
    assert run("c.assume('s < 2')", cell=cells[1]) == ""
    assert status(run, "1 < s < 2") == "proved"


@pytest.mark.parametrize(
    "code", ["c.assume('s > 1')\nc.assume('t > 1')", "for name in 'st':\n    c.assume(f'{name} > 1')"]
)
def test_running_a_cell_again_unedited_changes_nothing(run, code):
    for _ in range(3):
        assert run(code, cell="same") == ""
    assert status(run, "s + t > 2") == "proved"


def test_only_the_edited_or_deleted_lines_of_a_cell_are_withdrawn(run):
    run("c.assume('s > 1')\nc.assume('n >= 2')\nc.assume('t > 1')", cell="edited")
    run("c.define('second', 'z[2]')", cell="needs n >= 2")
    shown = run("c.assume('s < 1')\nc.assume('n >= 2')\n# c.assume('t > 1')", cell="edited")
    assert shown == "No longer assumed, since this cell has changed: s > 1; t > 1\n"
    assert status(run, "second == z[2]") == "proved"
    assert status(run, "t > 1") == "refuted"


@pytest.mark.parametrize("edited", ["# c.assume('s > 1')", "other.assume('s > 1')"])
def test_a_cell_that_loses_its_only_hypothesis_withdraws_it(run, edited):
    run("other = c.given()")
    run("c.assume('s > 1')", cell="edited")
    run("copy = c.given()\ncopy.assume('t > 1')", cell="copy")
    shown = run(f"{edited}\nprint(c.check('s > 0').status)", cell="edited")
    assert shown == "No longer assumed, since this cell has changed: s > 1\nrefuted\n"
    assert status(run, "s > 0", context="copy") == "proved"


@pytest.mark.parametrize(
    "edited",
    [
        "c.assume('s > 0')\nother.assume('s > 1')",
        "if False:\n    c.assume('s > 1')\nelse:\n    c.assume('s > 0')",
    ],
)
def test_a_hypothesis_is_not_kept_by_a_line_that_only_looks_like_it(run, edited):
    run("other = c.given()")
    run("c.assume('s > 1')", cell="edited")
    run(edited, cell="edited")
    assert status(run, "s > 1/2") == "refuted"


def test_a_theorem_cannot_carry_a_withdrawn_hypothesis_into_a_proof(run):
    run("c.assume('s > 1')", cell="edited")
    run("large = c.prove('s > 1/2')", cell="theorem")
    run("c.assume('s > 0')", cell="edited")
    assert run("print(c.check('s > 1/2', large).status)") == "refuted\n"


def test_an_edited_statement_of_independence_replaces_the_old_one(run):
    run("c.random('X', 'Y', 'W')")
    run("c.independent('X', 'Y')", cell="edited")
    assert run("c.independent('X', 'W')", cell="edited").endswith("has changed: X, Y\n")
    assert status(run, "E(X * W) == E(X) * E(W)") == "proved"
    assert status(run, "E(X * Y) == E(X) * E(Y)") in ("refuted", "undecided")


def test_a_computed_hypothesis_follows_its_value(run):
    for bound in (1, 0):
        run(f"bound = {bound}", cell="bound")
        run("c.assume(f's > {bound}')", cell="computed")
    assert status(run, "s > 1/2") == "refuted"


def test_a_hypothesis_stays_while_another_cell_assumes_it(run):
    run("c.assume('s > 1')", cell="first")
    run("c.assume('s > 1')", cell="second")
    run("c.assume('t > 1')", cell="first")
    assert status(run, "s > 1") == "proved"


def test_an_edited_restriction_still_confines_the_later_hypotheses(run):
    run("c.assume('s > 1')\nc.assume('i < j')", cell="edited")
    run("c.assume('z[i] <= z[j]')", cell="later")
    run("c.assume('s < 1')\nc.assume('i > j')", cell="edited")
    assert status(run, "z[i] <= z[j]") == "proved"
    assert status(run, "z[i] == z[j]") == "refuted"


def test_an_edit_leaves_copies_and_the_librarys_hypotheses_alone(run):
    run("from mathlib import theory\nnet = theory.standard()\nnet.nonnegative('u')", cell="edited")
    assert run("net.assume('u < 1')\ncopy = net.given('u < 1/2')", cell="edited") == ""
    assert run("net.assume('u > 1')", cell="edited").endswith("has changed: u < 1\n")
    assert status(run, "u * log(u) == log(u) * u", context="copy") == "proved"  # needs 0 log 0 = 0
    assert status(run, "u < 1/2", context="copy") == "proved"


@pytest.mark.parametrize(
    ("edited", "error"), [("c.assume('s <')", "StatementError"), ("c.assume('s", "SyntaxError")]
)
def test_an_edit_that_cannot_be_read_withdraws_nothing(run, edited, error):
    run("c.assume('s > 1')", cell="edited")
    assert error in run(edited, cell="edited")
    assert status(run, "s > 1") == "proved"


def test_hypotheses_that_conflict_prove_nothing_and_have_a_way_back(run):
    run("c.assume('s > 1')", cell="deleted")
    run("c.assume('s < 1')", cell="new")
    shown = run("c.check('s < 2')")
    assert verdicts(shown) == [("s < 2", "undecided")]
    assert "Restart Kernel" in shown


def test_outside_a_notebook_as_on_a_sheet_no_advice_speaks_of_cells():
    c = Context()
    c.real("s")
    with pytest.raises(StatementError) as unknown:
        c.check("J == 0")
    with pytest.raises(StatementError) as taken:
        c.define("s", "1")
    conflict = c.given("s > 1", "s < 1").check("s < 2")
    assert conflict.status == "undecided"
    for advice in (unknown.value, taken.value, conflict):
        assert "cell" not in str(advice).lower()
