"""What the checker needs to know of a notebook that calls it."""

import ast
import dis
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import FrameType
from typing import Any


@dataclass(frozen=True)
class CellRun:
    """One run of a notebook's cell. `cell_id` stays the same when the cell is edited."""

    cell_id: str
    execution_count: int
    code: str

    def assumes_in(self, context: object) -> bool:
        """Whether the code has a call that adds a hypothesis to this context."""
        return any(_adds_hypothesis(node, context) for node in ast.walk(ast.parse(self.code)))

    def spells_out(
        self, context: object, method: str, arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> bool:
        """Whether the code adds just this hypothesis to this context, outside any branch or loop."""
        wanted = (method, arguments, {name: value for name, value in options.items() if value is not None})
        for statement in ast.parse(self.code).body:
            if not isinstance(statement, ast.Expr):
                continue
            if _adds_hypothesis(statement.value, context) and _literal_call(statement.value) == wanted:
                return True
        return False


def _adds_hypothesis(node: ast.AST, context: object) -> bool:
    """Whether this is a call of `assume` or `independent`, on a variable that holds the context."""
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="assume" | "independent")):
            return _shell().user_ns.get(name) is context
    return False


def _literal_call(node: Any) -> tuple[object, ...] | None:
    """The method and the values in a call of a method, or None if a value is computed."""
    try:
        arguments = tuple(ast.literal_eval(argument) for argument in node.args)
        options = {option.arg: ast.literal_eval(option.value) for option in node.keywords}
    except (ValueError, TypeError):
        return None
    return node.func.attr, arguments, options


def _shell() -> Any:
    """IPython's shell, or None if there is none."""
    if "IPython" not in sys.modules:
        return None
    return sys.modules["IPython"].get_ipython()


def in_notebook() -> bool:
    """Whether the checker is running under IPython, as it does in a notebook."""
    return _shell() is not None


def is_notebook_code(caller: FrameType) -> bool:
    """Whether the caller was written in a notebook's cell, and not in a library."""
    return in_notebook() and caller.f_globals is _shell().user_global_ns


def running_cell() -> CellRun | None:
    """The cell that is running, if its editor names it and its code can be read."""
    shell = _shell()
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


def notebook_values() -> Iterable[object]:
    """The values of the notebook's variables."""
    return list(_shell().user_ns.values())


def call_before_each_cell(callback: Callable[[object], None]) -> None:
    """Have IPython call this before it runs each cell. Asking twice is the same as asking once."""
    events = _shell().events
    if callback not in events.callbacks["pre_run_cell"]:
        events.register("pre_run_cell", callback)


def would_go_unseen(caller: FrameType) -> bool:
    """Whether a notebook is running, and the result of the caller's call is about to be dropped."""
    if not in_notebook():
        return False
    while _next_operation(caller) == "RETURN_VALUE" and caller.f_back is not None:
        caller = caller.f_back
    return _next_operation(caller) == "POP_TOP"


def _next_operation(frame: FrameType) -> str:
    """The name of the bytecode instruction that a frame will run once its current call returns."""
    for instruction in dis.get_instructions(frame.f_code):
        if instruction.offset > frame.f_lasti:
            return instruction.opname
    return ""
