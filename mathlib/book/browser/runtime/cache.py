"""Folders that are slow to make, kept in the user's cache under a digest of all that they are made from."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

_KEPT_SECONDS = 30 * 24 * 3600  # since its last use


def digest(*parts: bytes) -> str:
    """A short name for some contents."""
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:16]


def cached(name: str, make: Callable[[Path], None]) -> Path:
    """The folder of this name, which `make` fills if there is none.

    It appears whole or not at all, so builds may run at the same time, or be killed.
    """
    root = user_cache_path("maxent-book", appauthor=False) / "runtime"
    folder = root / name
    if not folder.is_dir():
        root.mkdir(parents=True, exist_ok=True)
        _forget_unused(root)
        with tempfile.TemporaryDirectory(dir=root) as scratch:
            draft = Path(scratch, name)
            draft.mkdir()
            make(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # or else another build was first
                    raise
    with suppress(OSError):  # a cache that is read-only still serves
        os.utime(folder)
    return folder


def _forget_unused(root: Path) -> None:
    """Delete the folders not used for a long time. Each is renamed first, so no build finds half of one."""
    for folder in list(root.iterdir()):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(folder.rename(f"{folder}.old"))
