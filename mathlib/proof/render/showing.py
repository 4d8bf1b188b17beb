"""Show things in a notebook, or capture them instead."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self

from ..recipes import Recipe

WITH_RECIPES = "MAXENT_BOOK_WITH_RECIPES"  # this environment variable is set while the site is built

_captured: ContextVar[list[Any] | None] = ContextVar("captured", default=None)


@contextmanager
def capture_displays() -> Iterator[list[Any]]:
    """Within this, each block or question that would be displayed is added to a list instead."""
    displays: list[Any] = []
    token = _captured.set(displays)
    try:
        yield displays
    finally:
        _captured.reset(token)


def ipython_shell() -> Any:
    """IPython's shell, or None if the checker is not running under one."""
    if "IPython" not in sys.modules:
        return None
    return sys.modules["IPython"].get_ipython()


def recipe_for_the_site(recipe: Recipe | None) -> dict[str, Any] | None:
    """A recipe as JSON while the site is built, and otherwise None, so that no stored notebook holds it."""
    return recipe.to_json() if recipe and os.environ.get(WITH_RECIPES) else None


class Displayed(ABC):
    """Something that displays itself in a notebook, once for each run of a cell."""

    _shown_in: int | None = None

    def show(self) -> Self:
        """Display now, if there is a notebook to display in."""
        if (displays := _captured.get()) is not None:
            displays.append(self)
        elif shell := ipython_shell():
            shell.display_pub.publish(self._repr_mimebundle_())
            self._shown_in = shell.execution_count
        return self

    def _ipython_display_(self) -> None:
        if self._shown_in != ipython_shell().execution_count:  # a cell's last value may be on show already
            self.show()

    @abstractmethod
    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]: ...
