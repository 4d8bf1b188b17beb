import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mathlib.book.refresh import main

pytestmark = pytest.mark.slow


def test_refreshing_is_reproducible_and_folds_cells_for_jupyterlab(tmp_path):
    for name in "ab":  # the two get different random cell ids
        cells = [
            new_code_cell("print(1, flush=True); print(2)", metadata={"tags": ["hide-input"]}),
            new_markdown_cell(":::{solution-start} ex\n:::"),
            new_code_cell("3"),
            new_markdown_cell(":::{solution-end}\n:::"),
            new_code_cell("4"),
        ]
        nbformat.write(new_notebook(cells=cells), tmp_path / f"{name}.ipynb")
    assert main([str(tmp_path)]) == 0
    assert (tmp_path / "a.ipynb").read_bytes() == (tmp_path / "b.ipynb").read_bytes()
    hidden, _, solution, _, plain = nbformat.read(tmp_path / "a.ipynb", 4).cells
    assert [output.text for output in hidden.outputs] == ["1\n2\n"]
    assert hidden.metadata.jupyter == {"source_hidden": True}
    assert solution.metadata.jupyter.outputs_hidden
    assert plain.metadata == {}


def test_a_failing_notebook_is_left_as_it_was(tmp_path, capsys):
    path = tmp_path / "a.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), path)
    before = path.read_bytes()
    assert main([str(path)]) == 1
    assert path.read_bytes() == before
    assert "ZeroDivisionError" in capsys.readouterr().err
