"""Run npm and Node.js, which a user may not have."""

import shutil
import subprocess
from pathlib import Path

_MAX_SECONDS = 900


class Unavailable(Exception):
    """The runtime cannot be made here. The message says why."""


def run(program: str, *arguments: str | Path, failure: str) -> None:
    """Run a program. If it fails, `failure` opens the message, and the program's own complaint ends it."""
    path = shutil.which(program)
    if path is None:
        raise Unavailable(f"{program} is not on PATH")
    try:
        done = subprocess.run(
            [path, *arguments], capture_output=True, encoding="utf-8", errors="replace", timeout=_MAX_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise Unavailable(f"{failure} in {_MAX_SECONDS} seconds") from None
    if done.returncode:
        complaint = done.stderr.strip().partition("\n")[0][:200] or f"exit status {done.returncode}"
        raise Unavailable(f"{failure} ({complaint})")
