"""Finding the formulas in a file, and the command that reports on it."""

import json
import subprocess
import sys

import pytest

from mathlib.book.cli import main
from mathlib.notes.files import documents
from tests.notes.files.helpers import findings, statuses

TRUE, SLIP = "x + x = 2x", "(x + 1)^2 = x^2 + 1 = 1 + x^2"


@pytest.mark.parametrize(
    "form",
    [
        *("$@$", "$ @ $", "$$@$$", "$$\n@\n$$", r"\(@\)", r"\[ @ \]", r"\\(@\\)", "$`@`$", "```math\n@\n```"),
        *("> $$\n> @\n> $$", "```{math}\n:label: a\n@\n```", "```{note}\n$@$\n```", "1. a\n\n     $@$"),
        *(r"\begin{equation}@\end{equation}", r"\begin{align*}@\end{align*}", r"It costs \$5, and $@$."),
        "It costs $5 or $6.\n\nAnd $@$.",
    ],
)
def test_a_formula_is_found_however_it_is_marked(form):
    assert statuses(form.replace("@", TRUE)) == ["proved"]


@pytest.mark.parametrize("form", ["`$@$`", "```python\n'$@$'\n```", "~~~\n$$@$$\n~~~", "<!-- $@$ -->"])
def test_code_and_comments_are_skipped(form):
    assert statuses(form.replace("@", TRUE)) == []


def test_tex_comments_and_listings_are_skipped_and_macros_are_expanded():
    text = "\n".join(
        [
            r"\newcommand{\twice}[2][2]{#1 #2}\def\half#1{\frac{#1}{2}}",
            r"\DeclareMathOperator*{\tr}{tr}",
            r"% $1 = 2$",
            r"\begin{verbatim} $1 = 2$ \end{verbatim} 5\% of $\twice{x} = \twice[4]{\half x}$",
        ]
    )
    assert [(each.line, each.status) for each in findings(text, is_tex=True)] == [(4, "proved")]


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["check", *map(str, arguments)])
    return stopped.value.code, *capsys.readouterr()


@pytest.mark.parametrize(
    ("formula", "options", "status"),
    [
        (TRUE, [], 0),
        (SLIP, [], 1),
        ("2x = y^2", [], 0),
        ("2x = y^2", ["--strict"], 1),
        (TRUE, ["--strict"], 0),
    ],
)
def test_the_exit_status(formula, options, status, tmp_path, capsys):
    (tmp_path / "a.md").write_text(f"$${formula}$$")
    assert run(capsys, tmp_path / "a.md", *options)[0] == status


def test_each_problem_gets_a_line_and_json_has_every_relation(tmp_path, capsys):
    path = tmp_path / "notes.MD"
    path.write_bytes(f"\ufeff# 笔记\r\n\r\n$${SLIP}$$\r\n".encode())
    problem, summary = run(capsys, path)[1].splitlines()
    assert problem.startswith(f"{path}:3: refuted: at x = ") and summary.startswith("1 proved, 1 refuted")
    records = json.loads(run(capsys, "--json", path)[1])
    assert [list(record) for record in records] == [["file", "line", "status", "detail"]] * 2


@pytest.mark.parametrize("is_escaped", [False, True])
def test_a_notebook_is_reported_by_the_lines_of_its_file_and_never_run(is_escaped, tmp_path, capsys):
    cells = [
        {"cell_type": "code", "source": [f"open({str(tmp_path / 'ran')!r}, 'w')  # ${SLIP}$"]},
        {"cell_type": "markdown", "source": ["推导\n", "\n", f"故 $${TRUE}$$"]},
    ]
    saved = json.dumps({"cells": cells}, indent=1, ensure_ascii=is_escaped)
    (tmp_path / "a.ipynb").write_text(saved, "utf-8")
    (record,) = json.loads(run(capsys, "--json", tmp_path / "a.ipynb")[1])
    assert TRUE in saved.splitlines()[record["line"] - 1]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", "推导".encode("gbk"), "not in UTF-8"),
        ("a.ipynb", b"[1]", "not a Jupyter notebook"),
        ("a.md", b"x" * (documents.MAX_CHARACTERS + 1), "characters of text at most"),
        ("a.md", None, "cannot be opened"),
    ],
    ids=["encoding", "notebook", "size", "missing"],
)
def test_an_unusable_file_is_named_and_the_others_are_still_checked(name, content, cause, tmp_path, capsys):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    (tmp_path / "good.md").write_text(f"${TRUE}$")
    status, out, err = run(capsys, tmp_path / name, tmp_path / "good.md")
    assert (status, out[:8]) == (2, "1 proved")
    assert name in err and cause in err


def test_a_file_cannot_send_control_codes_to_the_terminal(tmp_path, capsys):
    (tmp_path / "a.md").write_text("$x = \x1b[2J$")
    assert "\x1b" not in run(capsys, tmp_path / "a.md")[1]


@pytest.mark.slow
def test_the_command_starts_without_sphinx():
    script = "import sys, mathlib.book.cli; print('sphinx' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
