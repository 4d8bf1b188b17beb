"""What the checker needs to know of a notebook that calls it."""

import ast
import inspect
import linecache
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import FrameType

from ..render.showing import ipython_shell


@dataclass(frozen=True)
class CellRun:
    """One run of a notebook's cell. `cell_id` stays the same when the cell is edited."""

    cell_id: str
    execution_count: int
    code: str


def in_notebook() -> bool:
    """Whether the checker is running under IPython, as it does in a notebook."""
    return ipython_shell() is not None


def is_notebook_code(caller: FrameType) -> bool:
    """Whether a frame runs code that was written in a notebook's cell, and not in a library."""
    return in_notebook() and caller.f_globals is ipython_shell().user_global_ns


def running_cell() -> CellRun | None:
    """The cell that is running, if its editor names it and its code can be read."""
    shell = ipython_shell()
    if not hasattr(shell, "get_parent"):
        return None
    request = shell.get_parent()
    cell_id = request.get("metadata", {}).get("cellId")
    if cell_id is None:
        return None
    code = shell.transform_cell(request["content"]["code"])
    try:
        ast.parse(code)
    except SyntaxError:
        return None
    return CellRun(cell_id, shell.execution_count, code)


def notebook_variables() -> Mapping[str, object]:
    """The notebook's variables, by name."""
    return ipython_shell().user_ns


def call_before_each_cell(callback: Callable[[object], None]) -> None:
    """Have IPython call this before it runs each cell. Asking twice is the same as asking once."""
    events = ipython_shell().events
    if callback not in events.callbacks["pre_run_cell"]:
        events.register("pre_run_cell", callback)


def is_discarded(caller: FrameType) -> bool:
    """Whether a notebook's code is making a call as a statement of its own, so that no one sees its result.

    The last statement of a cell does not count, since the notebook shows its value.
    """
    if not is_notebook_code(caller):
        return False
    call = inspect.getframeinfo(caller, context=0).positions
    cell = ast.parse("".join(linecache.getlines(caller.f_code.co_filename)))
    for statement in ast.walk(cell):
        if not isinstance(statement, ast.Expr | ast.Return) or statement.value is None or call is None:
            continue
        if (statement.value.end_lineno, statement.value.end_col_offset) != (
            call.end_lineno,
            call.end_col_offset,
        ):
            continue
        if not isinstance(statement.value, ast.Call):
            return False
        if isinstance(statement, ast.Return):
            return caller.f_back is not None and is_discarded(caller.f_back)
        return statement is not cell.body[-1]
    return False
