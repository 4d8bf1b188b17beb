"""What the checker needs to know of a notebook that calls it."""

import ast
import dis
import sys
from dataclasses import dataclass
from types import FrameType
from typing import Any


@dataclass(frozen=True)
class CellRun:
    """One run of a notebook's cell. `cell_id` stays the same when the cell is edited."""

    cell_id: str
    execution_count: int
    code: str

    def has_literal_call(self, method: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> bool:
        """Whether the code spells out a call of this method with just these values."""
        wanted = {name: value for name, value in options.items() if value is not None}
        for node in ast.walk(ast.parse(self.code)):
            if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
                continue
            try:
                found_arguments = tuple(ast.literal_eval(argument) for argument in node.args)
                found_options = {option.arg: ast.literal_eval(option.value) for option in node.keywords}
            except (ValueError, TypeError):  # a value is computed
                continue
            if node.func.attr == method and found_arguments == arguments and found_options == wanted:
                return True
        return False


def _shell() -> Any:
    """IPython's shell, or None if there is none."""
    if "IPython" not in sys.modules:
        return None
    return sys.modules["IPython"].get_ipython()


def in_notebook() -> bool:
    """Whether the checker is running under IPython, as it does in a notebook."""
    return _shell() is not None


def running_cell(caller: FrameType) -> CellRun | None:
    """The cell that is running, if the caller is the notebook's own code and its editor names the cell."""
    shell = _shell()
    if not hasattr(shell, "get_parent") or caller.f_globals is not shell.user_global_ns:
        return None
    request = shell.get_parent()
    cell_id = request.get("metadata", {}).get("cellId")
    if cell_id is None:
        return None
    return CellRun(cell_id, shell.execution_count, shell.transform_cell(request["content"]["code"]))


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
