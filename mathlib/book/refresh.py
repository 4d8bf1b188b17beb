"""Re-execute notebooks in place: ``python -m mathlib.book.refresh PATH...``, behind ``make notebooks``.

What is stored depends only on the cells' sources and tags, so an unchanged chapter gives no diff.
"""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

import nbformat

from mathlib.book.execution import Job, execute_all, failure_report, longest_first

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}


def find_notebooks(path: Path) -> list[Path]:
    """The notebook at ``path``, or those below it, without JupyterLab's checkpoints."""
    if not path.is_dir():
        return [path]
    return sorted(found for found in path.rglob("*.ipynb") if ".ipynb_checkpoints" not in found.parts)


def refresh(paths: Iterable[Path]) -> str:
    """Execute notebooks and store their outputs. Leave those that fail as they were, and report on them."""
    jobs = [Job(path, nbformat.read(path, as_version=4)) for path in paths]
    for job in jobs:
        job.notebook.metadata.pop("kernelspec", None)  # so that it runs in "python3"
    for job in execute_all(longest_first(jobs)):
        if not job.failures:
            _normalise(job.notebook)
            nbformat.write(job.notebook, job.path)
    return failure_report(jobs)


def _normalise(notebook: nbformat.NotebookNode) -> None:
    """Replace the metadata and the cells' ids, which differ from one editor or run to the next."""
    notebook.metadata = nbformat.from_dict(_METADATA)
    notebook.nbformat_minor = 5
    in_solution = False
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        tags = cell.metadata.get("tags", [])
        cell.metadata = {"tags": tags} if tags else {}
        # Notebook viewers read neither the tag nor the gates, so say in their terms what is folded.
        if cell.cell_type == "markdown":
            if gates := re.findall(r"^:::+\{solution-(start|end)\}", cell.source, re.MULTILINE):
                in_solution = gates[-1] == "start"
        elif in_solution:
            cell.metadata["jupyter"] = {"source_hidden": True, "outputs_hidden": True}
        elif {"hide-input", "remove-input"} & set(tags):
            cell.metadata["jupyter"] = {"source_hidden": True}


def main(arguments: list[str]) -> int:
    """Refresh the notebooks at or below each path, and return the exit status."""
    paths = [path for argument in arguments for path in find_notebooks(Path(argument))]
    try:
        report = refresh(paths)
    except OSError as error:
        report = str(error)
    if report:
        print(report, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
