"""Get Pyodide from its makers' npm package. npm's own settings say where from."""

import hashlib
import tarfile
from pathlib import Path

from mathlib.book.browser.runtime.cache import cached
from mathlib.book.browser.runtime.tools import Unavailable, run

VERSION = "314.0.7"
SHA256 = "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0"

ENGINE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
STDLIB = "python_stdlib.zip"


def fetched() -> Path:
    """The folder that holds Pyodide's files."""
    return cached(f"pyodide-{SHA256[:16]}", _fetch)


def _fetch(folder: Path) -> None:
    options = ["--ignore-scripts", "--loglevel=error", "--fetch-retries=0", f"--pack-destination={folder}"]
    run("npm", "pack", f"pyodide@{VERSION}", *options, failure=f"npm could not fetch Pyodide {VERSION}")
    package = folder / f"pyodide-{VERSION}.tgz"
    found = hashlib.sha256(package.read_bytes()).hexdigest()
    if found != SHA256:
        raise Unavailable(f"the Pyodide that npm fetched has the SHA-256 {found}, and should have {SHA256}")
    with tarfile.open(package) as archive:
        for name in (*ENGINE, STDLIB):
            member = archive.extractfile(f"package/{name}")
            assert member is not None
            (folder / name).write_bytes(member.read())
    package.unlink()
