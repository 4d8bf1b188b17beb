"""The steps that a notebook proves, for the mutants and the benchmarks to check again."""

import io
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import nbformat

from mathlib.proof.kernel import Step
from mathlib.proof.render import Block, capture_displays
from mathlib.proof.syntax.scope import Scope


class NamedStep(NamedTuple):
    """The record of one step, with the scope that it was written in."""

    name: str
    step: Step
    scope: Scope


def blocks_of(path: Path) -> list[Block]:
    """Run a notebook's code in this process, and return the blocks that the checker would have displayed."""
    names: dict[str, Any] = {}
    with capture_displays() as blocks, redirect_stdout(io.StringIO()):
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
    plt.close("all")
    return [block for block in blocks if isinstance(block, Block)]


def steps_in(blocks: list[Block]) -> list[NamedStep]:
    """Every proved step in these blocks."""
    return [
        NamedStep(f"{block.label}, step {number}", step, block.scope)
        for block in blocks
        for number, step in enumerate(block.steps, start=1)
    ]
