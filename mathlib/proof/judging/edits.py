"""When a notebook's cell is edited and run again, find the hypotheses that it no longer states."""

import ast
from collections.abc import Sequence

from ..recipes import Call
from .history import Declaration
from .notebook import CellRun, notebook_variables


def superseded_by(new: Declaration, made: Sequence[Declaration], context: object) -> list[Declaration]:
    """The hypotheses from earlier runs of a cell that give way to one which it assumes now.

    They are the same hypothesis, and any that the cell's code no longer spells out for this context.
    """
    if new.run is None:
        return []
    superseded = []
    for old in made:
        if old.run is None or old.run.cell_id != new.run.cell_id or old.run == new.run:
            continue
        if old.call == new.call and old.run.code == new.run.code:
            return [old]  # nothing was edited, so the cell's other hypotheses are still to come
        if old.call == new.call or not _spells_out(new.run, context, old.call):
            superseded.append(old)
    return superseded


def deleted_from(run: CellRun, made: Sequence[Declaration], context: object) -> list[Declaration]:
    """The hypotheses that a cell once added to this context, if its code now adds none."""
    deleted = []
    for old in made:
        if old.run is None or old.run.cell_id != run.cell_id:
            continue
        if _assumes_anything(old.run, context) and not _assumes_anything(run, context):
            deleted.append(old)
    return deleted


def place_for(new: Declaration, made: Sequence[Declaration], superseded: Sequence[Declaration]) -> int:
    """Where a hypothesis belongs. Order matters, since one about indices confines the later ones."""
    for old in superseded:
        if old.call == new.call:
            return made.index(old)
    if superseded:
        return made.index(superseded[0])
    if new.run is None:
        return len(made)
    # A line that was added to a cell goes before the hypotheses of the cells that followed it.
    is_past_own_cell = False
    for place, old in enumerate(made):
        if old.run is None:
            continue
        if old.run.cell_id == new.run.cell_id:
            is_past_own_cell = True
        elif is_past_own_cell:
            return place
    return len(made)


def _assumes_anything(run: CellRun, context: object) -> bool:
    return any(_method_called(node, context) for node in ast.walk(ast.parse(run.code)))


def _spells_out(run: CellRun, context: object, call: Call) -> bool:
    """Whether the cell makes just this call, with literal values and outside any branch or loop."""
    options = {name: value for name, value in call.options.items() if value is not None}
    wanted = Call(call.method, call.arguments, options)
    for statement in ast.parse(run.code).body:
        if isinstance(statement, ast.Expr) and _literal_call(statement.value, context) == wanted:
            return True
    return False


def _method_called(node: ast.AST, context: object) -> str | None:
    """The method's name, if this calls `assume` or `independent` on a variable that holds the context."""
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="assume" | "independent" as method)):
            if notebook_variables().get(name) is context:
                return method
    return None


def _literal_call(node: ast.expr, context: object) -> Call | None:
    """The call that adds a hypothesis here, unless there is none or one of its values is computed."""
    method = _method_called(node, context)
    if method is None or not isinstance(node, ast.Call):
        return None
    try:
        arguments = tuple(ast.literal_eval(argument) for argument in node.args)
        options = {str(option.arg): ast.literal_eval(option.value) for option in node.keywords}
    except (ValueError, TypeError):
        return None
    return Call(method, arguments, options)
