"""The Python modules that go into the page, each under its path in an archive."""

from fnmatch import fnmatchcase
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

Sources = dict[str, bytes]

_CHECKER = (
    "mathlib/__init__.py",
    "mathlib/locale/*",
    "mathlib/proof/*",
    "mathlib/theory/*",
    "mathlib/notes/*",
)

# Nothing that the checker calls imports these. `simplify` does import sympy.physics.units.
_UNUSED_PHYSICS = "biomechanics continuum_mechanics control hep mechanics optics quantum vector"
_UNUSED_SYMPY = "categories crypto diffgeom liealgebras parsing/autolev parsing/latex"
_UNUSED_STDLIB = "_pyrepl dbm http multiprocessing sqlite3 unittest wsgiref xml xmlrpc"
_UNUSED = (
    "*/tests/*",
    "*/benchmarks/*",
    *(f"sympy/physics/{name}/*" for name in _UNUSED_PHYSICS.split()),
    *(f"sympy/{name}/*" for name in _UNUSED_SYMPY.split()),
    *(f"{name}/*" for name in _UNUSED_STDLIB.split()),
)


def standard_library(archive: Path) -> Sources:
    """Pyodide's standard library."""
    with ZipFile(archive) as files:
        names = [name for name in files.namelist() if name.endswith(".py") and not _matches(name, _UNUSED)]
        return {name: files.read(name) for name in names}


def libraries() -> Sources:
    """The SymPy and mpmath that are installed here, and so have checked the book."""
    modules = _modules("sympy") | _modules("mpmath")
    return {name: path.read_bytes() for name, path in modules.items() if not _matches(name, _UNUSED)}


def checker() -> Sources:
    """The part of mathlib that needs no NumPy."""
    return {name: path.read_bytes() for name, path in _modules("mathlib").items() if _matches(name, _CHECKER)}


def _modules(package: str) -> dict[str, Path]:
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent
    return {path.relative_to(folder.parent).as_posix(): path for path in sorted(folder.rglob("*.py"))}


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
