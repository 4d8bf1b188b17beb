"""How the programs that the book relies on are started."""

import os
import sys
from pathlib import Path


def jupyter_book(folder: Path, *options: str) -> list[str]:
    """The command that builds a folder. It reads and writes UTF-8, whatever the system's own encoding."""
    program = "from jupyter_book.cli.main import main; main()"
    return [sys.executable, "-P", "-X", "utf8", "-c", program, "build", str(folder), *options]


def environment(**extra: str) -> dict[str, str]:
    """Make "python3" mean this environment's kernel, even if the user has registered another."""
    return os.environ | {"JUPYTER_PREFER_ENV_PATH": "1"} | extra
