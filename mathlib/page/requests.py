"""Hand each request to the function that its "op" names. The other fields are its arguments."""

import json
from collections.abc import Callable
from typing import Any

from mathlib.proof import ProofError, StatementError
from mathlib.proof.recipes import Recipe
from mathlib.proof.render.blocks import block_of
from mathlib.proof.render.brackets import phrases, pieces
from mathlib.proof.replay import question_of, replay

from . import verdicts
from .exports import as_latex, as_python
from .sheet import Entry, read_afresh, read_sheet
from .wording import for_an_answer

Reply = dict[str, Any]


def _replay(recipe: Recipe) -> Reply:
    return {"verdicts": [row.verdict for row in block_of(replay(recipe)._certificate).rows]}


def _preview(recipe: Recipe, text: str) -> Reply:
    return {"formula": phrases(pieces(question_of(recipe).preview(text)))}


def _read(text: str, recipe: Recipe | None = None) -> Reply:
    shown = []
    setting = [recipe["call"][1][0]] if recipe else []  # an opened derivation's label, and the declarations
    for entry in read_afresh(text, recipe).entries:
        shown.append(_shown(entry, "\n".join(setting)))
        if entry.calls and not entry.question:
            setting.append(f"{entry.line.keyword} {entry.line.body}")
    return {"lines": shown}


def _check(text: str, line: int, recipe: Recipe | None = None) -> Reply:
    entries, allowance = read_sheet(text, recipe)
    (entry,) = (entry for entry in entries if entry.line.number == line and entry.links)
    with allowance:
        return verdicts.on_line(entry, recipe)


def _shown(entry: Entry, setting: str) -> Reply:
    """A question goes with its `setting`: the same line under other declarations is another question."""
    shown = {
        "number": entry.line.number,
        "formula": entry.formula,
        "words": entry.words,
        "comment": entry.comment,
        "error": entry.error,
        "claims": bool(entry.links),
        "afresh": entry.starts_afresh,
    }
    if entry.question:
        symbols = question_of(entry.question).shown("", "").symbols
        shown["question"] = {
            "recipe": entry.question,
            "symbols": symbols,
            "name": entry.line.body,
            "setting": setting,
        }
    return shown


_OPERATIONS: dict[str, Callable[..., Reply]] = {
    "ping": lambda: {"ready": True},
    "replay": _replay,
    "preview": _preview,
    "answer": verdicts.on_answer,
    "read": _read,
    "check": _check,
    "latex": lambda text, statuses: {"file": as_latex(read_sheet(text).entries, statuses)},
    "python": lambda text: {"file": as_python(read_sheet(text).entries)},
}


def respond(request: str) -> str:
    """The reply to a request. One that cannot be met gets ``{"error": words}``.

    >>> respond('{"op": "check", "text": "1 + 1 = 3", "line": 1}')[:21]
    '{"status": "refuted",'
    """
    try:
        fields = json.loads(request)
        reply = _OPERATIONS[fields.pop("op")](**fields)
    except (StatementError, ProofError) as error:
        reply = {"error": for_an_answer(str(error))}
    except Exception as error:  # a page must get a reply, whatever it sent
        reply = {"error": f"the checker could not deal with this ({type(error).__name__})"}
    return json.dumps(reply)
