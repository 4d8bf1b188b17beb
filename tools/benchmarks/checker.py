"""The time that checking adds to a chapter, that of single steps, and that of many declarations."""

import ast
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat

from mathlib.book.execution import Job, execute, failure_report
from mathlib.proof import Context
from tools.benchmarks.measure import against, best_times, duration, print_table

ROOT = Path(__file__).parents[2]
RELEASE = "0016e99"
MOST = {"0[1-7]": 6.0, "1[1-4]": 4.0}  # for these chapters, times as long as the imports alone


def kernel_time(cells: list[str]) -> float:
    """The processor time that a new kernel takes to start and run the cells, as in the book's build."""
    cells = [*cells, "import time; print(time.process_time())"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    job = execute(Job(Path("benchmark.ipynb"), notebook))
    if job.failures:
        raise RuntimeError(failure_report([job]))
    return float(notebook.cells[-1].outputs[0].text)


def chapter_row(path: Path, most: float) -> list[str]:
    cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    statements = (statement for cell in cells for statement in ast.parse(cell).body)
    imports = "\n".join(ast.unparse(s) for s in statements if isinstance(s, ast.Import | ast.ImportFrom))
    whole, bare = map(
        min, zip(*((kernel_time(cells), kernel_time([imports])) for _ in range(2)), strict=True)
    )
    return [path.stem, duration(whole), duration(bare), against(whole / bare, most=most)]


def step_times(library: Path, chapters: Path) -> list[float]:
    """The time of each step of these chapters, in a new process that imports mathlib from `library`."""
    command = [sys.executable, Path(__file__).with_name("step_times.py"), *sorted(chapters.glob("0*.ipynb"))]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(library)}, text=True)
    return json.loads(printed.splitlines()[-1])


def declare(count: int) -> None:
    """This many variables, hypotheses and definitions. Each definition calls the one before it."""
    c = Context()
    c.define("f0(u)", "u")
    for k in range(1, count + 1):
        c.real(f"x{k}")
        c.assume(f"x{k} > 0")
        c.define(f"f{k}(u)", f"f{k - 1}(u) + 1")


def time_declarations() -> None:
    few, many = best_times(lambda: declare(60), lambda: declare(600))
    row = [duration(few), duration(many), against(many / few, most=15)]
    print_table("Declarations", ["180", "1,800", "ratio"], [row])


def time_chapters() -> None:
    rows = (
        chapter_row(path, most)
        for numbers, most in MOST.items()
        for path in sorted(ROOT.glob(f"chapters/{numbers}*.ipynb"))
    )
    print_table("Executing a chapter", ["chapter", "whole", "imports only", "ratio"], rows)


def time_steps() -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        runs = [step_times(library, Path(folder, "chapters")) for library in [ROOT, Path(folder)] * 2]
    today, release = (list(map(min, *runs[first::2])) for first in (0, 1))
    ours, theirs = statistics.median(today), statistics.median(release)
    row = [
        len(today),
        duration(ours),
        duration(theirs),
        against(ours / theirs, most=1.0),
        duration(max(today)),
    ]
    print_table("Checking one step", ["steps", "median", f"at {RELEASE}", "ratio", "slowest"], [row])


def run() -> None:
    time_chapters()
    time_steps()
    time_declarations()
