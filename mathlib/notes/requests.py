"""Hand each request of a page to the function that its "op" names. The other fields are its arguments."""

import json
from collections.abc import Callable
from typing import Any

from mathlib.locale import Audience, Message
from mathlib.proof import ProofError, StatementError
from mathlib.proof.recipes import Recipe
from mathlib.proof.render import phrases, pieces
from mathlib.proof.working import Setting, judge_answer, judge_links, prove_recipe, question_of

from .exports import as_latex, as_python
from .latex.typed import in_statement_language, is_latex
from .pasted import as_sheet
from .sheet import Entry, read_afresh, read_sheet

Reply = dict[str, Any]


def _ping() -> Reply:
    return {"ready": True}


def _replay(recipe: Recipe) -> Reply:
    """Prove a theorem of the book again. The tests and benchmarks of the runtime use this."""
    return {"verdicts": [row.verdict for row in prove_recipe(recipe).rows]}


def _as_typed(recipe: Recipe, text: str) -> str:
    """An answer in the statement language, even if it was typed in LaTeX."""
    return in_statement_language(text, Setting(recipe.setup)) if is_latex(text) else text


def _preview(recipe: Recipe, text: str) -> Reply:
    return {"formula": phrases(pieces(question_of(recipe).preview(_as_typed(recipe, text))))}


def _answer(recipe: Recipe, text: str) -> Reply:
    ruling = judge_answer(recipe, _as_typed(recipe, text))
    return {"status": ruling.status, "detail": ruling.detail.text(Audience.ANSWER)}


def _read(text: str, recipe: Recipe | None = None) -> Reply:
    """Typeset each line of a sheet, and check none. An opened derivation comes with its `recipe`."""
    lines = []
    setting = [recipe.label] if recipe else []
    for entry in read_afresh(text, recipe).entries:
        lines.append(_line(entry, "\n".join(setting)))
        if entry.calls and not entry.question:
            setting.append(f"{entry.line.keyword} {entry.line.body}")
    return {"lines": lines}


def _line(entry: Entry, setting: str) -> Reply:
    """One line, typeset. A question comes with its `setting`, the declarations that tell it from others."""
    line = {
        "number": entry.line.number,
        "formula": entry.formula,
        "words": entry.words,
        "comment": entry.comment,
        "error": entry.error.words(Audience.SHEET) if entry.error else "",
        "claims": bool(entry.links),
        "afresh": entry.starts_afresh,
    }
    if entry.question:
        line["question"] = {
            "recipe": entry.question.to_json(),
            "symbols": question_of(entry.question).shown("", "").symbols,
            "name": entry.line.body,
            "setting": setting,
        }
    return line


def _check(text: str, line: int, recipe: Recipe | None = None) -> Reply:
    """Judge the claims on one line of a sheet."""
    entries, allowance = read_sheet(text, recipe)
    (entry,) = (entry for entry in entries if entry.line.number == line and entry.links)
    original_steps = recipe.steps if recipe else ()
    position = line - 2  # the first step of an opened derivation is on line 2
    with allowance:
        ruling = judge_links(entry.links, original_steps, position)
    return {"status": ruling.status, "detail": ruling.detail.text(Audience.SHEET)}


def _convert(text: str) -> Reply:
    return {"converted": as_sheet(text)}


def _latex(text: str, statuses: dict[str, str]) -> Reply:
    return {"file": as_latex(read_sheet(text).entries, statuses)}


def _python(text: str) -> Reply:
    return {"file": as_python(read_sheet(text).entries)}


_OPERATIONS: dict[str, Callable[..., Reply]] = {
    "ping": _ping,
    "replay": _replay,
    "preview": _preview,
    "answer": _answer,
    "read": _read,
    "check": _check,
    "convert": _convert,
    "latex": _latex,
    "python": _python,
}


def respond(request: str) -> str:
    """The reply to a request. One that cannot be met gets ``{"error": words}``.

    >>> respond('{"op": "check", "text": "1 + 1 = 3", "line": 1}')[:21]
    '{"status": "refuted",'
    """
    try:
        fields = json.loads(request)
        operation = fields.pop("op")
        if fields.get("recipe") is not None:
            fields["recipe"] = Recipe.from_json(fields["recipe"])
        reply = _OPERATIONS[operation](**fields)
    except (StatementError, ProofError) as error:
        audience = Audience.ANSWER if operation in ("preview", "answer") else Audience.SHEET
        reply = {"error": error.words(audience)}
    except Exception as error:  # a page must get a reply, whatever it sent
        reply = {"error": str(Message("sheet.crash", error=type(error).__name__))}
    return json.dumps(reply)
