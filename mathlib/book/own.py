"""A book of one's own: start one from the template, and tell it from a reader's copy of this book."""

import json
import re
import shutil
from importlib.metadata import distribution
from pathlib import Path

TEMPLATE = Path(__file__).with_name("template")
_VERSION = 1  # of the layout, which _config.yml gives as own_book
_REQUIREMENTS = """\
# What the workflow installs: maxent-book, and whatever your notebooks import.
# Give maxent-book by its git URL, or by the path of a wheel that you keep in this folder.
"""


def is_own_book(folder: Path) -> bool:
    """Whether a folder was made by `start_book`. Its configuration is not parsed, since it may be faulty."""
    config = folder / "_config.yml"
    found = re.search(rb"(?m)^own_book: *(\d+)", config.read_bytes()) if config.is_file() else None
    if found and int(found[1]) > _VERSION:
        raise OSError(None, "a newer version of maxent-book made this folder; upgrade to use it", str(config))
    return found is not None


def start_book(folder: Path) -> None:
    """Copy the template into a folder. If a file is in the way, raise `FileExistsError` first."""
    for name in [*(path.name for path in TEMPLATE.iterdir()), "requirements.txt"]:
        if (folder / name).exists() or (folder / name).is_symlink():
            raise FileExistsError(None, "it has a file that a new book would replace", str(folder / name))
    shutil.copytree(TEMPLATE, folder, dirs_exist_ok=True)
    (folder / "requirements.txt").write_text(_REQUIREMENTS + own_requirement(), encoding="utf-8")


def own_requirement() -> str:
    """The line that installs this very version elsewhere. It is empty unless this one came from git."""
    origin = json.loads(distribution("maxent-book").read_text("direct_url.json") or "{}")
    if "vcs_info" not in origin or origin["url"].startswith("file:"):
        return ""
    return f"maxent-book @ git+{origin['url']}@{origin['vcs_info']['commit_id']}\n"
