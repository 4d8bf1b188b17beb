"""Notebooks are executed to the end, and the report names every cell that failed."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mathlib.book.execution import Failure, Job, execute, execute_all, failure_report, longest_first

pytestmark = pytest.mark.slow


def job_of(path, *codes, **settings):
    notebook = new_notebook(cells=[new_markdown_cell("# Title"), *map(new_code_cell, codes)])
    nbformat.write(notebook, path)
    return Job(path, notebook, **settings)


def test_each_notebook_has_its_own_kernel_an_empty_folder_and_one_thread(tmp_path):
    code = "import os; print(os.listdir(), os.environ['OMP_NUM_THREADS'], 'f' in dir()); f = open('f', 'w')"
    jobs = [job_of(tmp_path / "short.ipynb", code), job_of(tmp_path / "long.ipynb", code, "2")]
    finished = list(execute_all(longest_first(jobs)))
    assert [job.path.stem for job in finished] == ["long", "short"]
    assert [job.notebook.cells[1].outputs[0].text for job in finished] == ["[] 1 False\n"] * 2


@pytest.mark.parametrize(
    ("code", "timeout", "exception"),
    [
        ("import os; os._exit(1)", None, "DeadKernelError"),
        ("import time; time.sleep(600)", 3, "CellTimeoutError"),
    ],
)
def test_a_kernel_that_dies_or_hangs_is_a_failure(tmp_path, code, timeout, exception):
    job = execute(job_of(tmp_path / "a.ipynb", code, "2", timeout=timeout))
    assert [(failure.cell, failure.exception) for failure in job.failures] == [(2, exception)]


def test_a_missing_name_is_a_cause_only_if_nothing_failed_before_it(tmp_path):
    job = job_of(tmp_path / "a.ipynb")
    job.failures = [Failure(2, "NameError", "no x"), Failure(3, "NameError", "no y\nmore")]
    consequences, cause = failure_report([job]).split("\n\n")
    assert consequences.endswith(f"{job.path}, cell 3: NameError: no y")
    assert cause == f"{job.path}, cell 2:\n    NameError: no x"
