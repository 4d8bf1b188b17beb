"""The files that the worker needs, compiled and compressed."""

import gzip
from pathlib import Path
from zipfile import ZipFile

from mathlib.book.browser.runtime import pyodide, sources
from mathlib.book.browser.runtime.cache import cached, digest
from mathlib.book.browser.runtime.tools import run

_BOOT = Path(__file__).with_name("boot.py")
_COMPILER = Path(__file__).with_name("scripts") / "compile.mjs"


def bundle() -> dict[str, bytes]:
    """Each file, gzipped, by the name that the worker knows it by. Raises `Unavailable` or `OSError`."""
    engine = pyodide.fetched()
    archives = {
        pyodide.STDLIB: sources.standard_library(engine / pyodide.STDLIB),
        "libraries": sources.libraries(),
        "checker": sources.checker(),
    }
    files = {name: _compressed((engine / name).read_bytes()) for name in pyodide.ENGINE}
    files[_BOOT.name] = _compressed(_BOOT.read_bytes())
    return files | {name: _compiled(name, modules, engine) for name, modules in archives.items()}


def _compiled(file: str, modules: sources.Sources, engine: Path) -> bytes:
    """An archive of bytecode, which only Pyodide's own Python can write."""

    def make(folder: Path) -> None:
        source, target = folder / "source.zip", folder / file
        with ZipFile(source, "w") as archive:
            for name, text in modules.items():
                archive.writestr(name, text)
        run("node", _COMPILER, engine, source, target, failure="Node.js could not compile for Pyodide")
        (folder / "file.gz").write_bytes(gzip.compress(target.read_bytes(), mtime=0))
        source.unlink()
        target.unlink()

    inputs = [file.encode(), pyodide.SHA256.encode(), _COMPILER.read_bytes()]
    for name, text in modules.items():
        inputs += [name.encode(), text]
    return (cached(f"compiled-{digest(*inputs)}", make) / "file.gz").read_bytes()


def _compressed(content: bytes) -> bytes:
    def make(folder: Path) -> None:
        (folder / "file.gz").write_bytes(gzip.compress(content, mtime=0))

    return (cached(f"compressed-{digest(content)}", make) / "file.gz").read_bytes()
