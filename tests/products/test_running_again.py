"""After Run All, any cell can be run again, and shows what it showed before."""

from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from mathlib.book.refresh import find_notebooks

pytestmark = pytest.mark.weekly

NOTEBOOKS = find_notebooks(Path(__file__).parents[2] / "chapters")


def shown(cell):
    return [output.get("data") or output.get("text") or output.evalue for output in cell.outputs]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_each_cell_shows_the_same_again(path, tmp_path):
    notebook = nbformat.read(path, 4)
    first = [cell for cell in notebook.cells if cell.cell_type == "code"]
    again = deepcopy(first)
    notebook.cells = first + again[::-1]  # backwards, so that each meets what the later ones left behind
    NotebookClient(notebook, allow_errors=True, coalesce_streams=True).execute(cwd=tmp_path)
    changed = [cell.source for cell, rerun in zip(first, again, strict=True) if shown(cell) != shown(rerun)]
    assert not changed, "a later cell reuses a name that these need"
