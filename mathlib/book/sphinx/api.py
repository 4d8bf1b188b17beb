"""Let docstrings that were written for ``help()`` read well in the API reference."""

import re
from typing import Any

from sphinx.application import Sphinx


def _escape_underscores(app: Sphinx, kind: str, name: str, item: Any, options: Any, lines: list[str]) -> None:
    """Escape the trailing underscore in a type such as "shape (n_iter_ + 1,)", which would make a link."""
    for number, line in enumerate(lines):
        if line.startswith((":type ", ":vartype ", ":rtype:")):
            lines[number] = re.sub(r"(?<=[a-z])_(?![\w`])", r"\\_", line)


def _skip_foreign(app: Sphinx, kind: str, name: str, item: Any, skip: bool, options: Any) -> bool:
    """Leave out the methods that scikit-learn and Python add to the library's classes."""
    module = getattr(item, "__module__", None) or ""
    return skip or (callable(item) and not module.startswith("mathlib"))


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("autodoc-process-docstring", _escape_underscores, priority=600)  # after Napoleon
    app.connect("autodoc-skip-member", _skip_foreign)
