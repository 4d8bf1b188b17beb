"""The first Python that the worker runs. It is sent as text, and can import only the standard library."""

import gc
import json
import marshal
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from importlib.abc import Loader


class Importer:
    """Imports from bytecode in memory. `zipimport` would read and unmarshal every module twice."""

    def __init__(self, codes: dict[str, bytes]) -> None:
        self._codes = codes

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        for file in (f"{stem}/__init__.py", f"{stem}.py"):
            if file in self._codes:
                return ModuleSpec(name, cast("Loader", self), origin=file, is_package=file != f"{stem}.py")
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Return None, so that Python makes an ordinary module."""

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ and module.__spec__.origin
        module.__file__ = module.__spec__.origin
        exec(marshal.loads(self._codes[module.__file__]), vars(module))


def boot(tick: int, catalogue: str, *archives: str) -> Callable[[str], str]:
    """Load the checker, and return the function that answers requests.

    `tick` is the signal that the worker sends for the time limit. `catalogue` is the page's messages as JSON.
    """
    for archive in map(Path, archives):
        sys.meta_path.insert(0, Importer(marshal.loads(archive.read_bytes())))
        archive.unlink()
    gc.disable()  # importing makes many objects, and next to no garbage
    from mathlib.locale import use_catalogue
    from mathlib.notes import respond
    from mathlib.proof.working import watch_on_signal

    gc.freeze()
    gc.enable()
    use_catalogue(json.loads(catalogue))
    watch_on_signal(tick)
    return respond
