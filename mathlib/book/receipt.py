"""The receipt in a reader's folder, which records each file of the book as it was last copied there."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

_FILE_NAME = ".maxent-book.json"
_VERSION = 2


class Digests(NamedTuple):
    """Digests of a file's bytes, and of what its author wrote. Running a notebook changes only the first."""

    file: str
    writing: str


def digests(file: Path) -> Digests:
    """A file's digests. They differ from each other only for a notebook."""
    content = file.read_bytes()
    writing = _notebook_writing(content) if file.suffix == ".ipynb" else content
    return Digests(hashlib.sha256(content).hexdigest(), hashlib.sha256(writing).hexdigest())


def _notebook_writing(content: bytes) -> bytes:
    """The kind, text, tags and attachments of each cell. For a damaged notebook, it is the whole content."""
    cells = []
    try:
        for cell in json.loads(content)["cells"]:
            text = "".join(cell["source"])
            tags = cell["metadata"].get("tags", [])
            if text:  # running the last cell adds an empty one
                cells.append([cell["cell_type"], text, tags, cell.get("attachments") or {}])
    except (ValueError, LookupError, TypeError, AttributeError):
        return content
    return json.dumps(cells).encode()


def read_receipt(folder: Path) -> dict[str, Digests]:
    """The digests of each file, by its path in the folder. A missing or damaged receipt records no files."""
    path = folder / _FILE_NAME
    try:
        receipt = dict(json.loads(path.read_text(encoding="utf-8")))
        if "version" not in receipt:
            return _migrate_version_1(receipt)
        if receipt["version"] > _VERSION:
            raise OSError(
                None, "a newer version of maxent-book made this folder; upgrade to use it", str(path)
            )
        return {name: Digests(**each) for name, each in dict(receipt["files"]).items()}
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        return {}


def write_receipt(folder: Path, files: dict[str, Digests]) -> None:
    """Record these digests, in the current version's format."""
    receipt = {"version": _VERSION, "files": {name: each._asdict() for name, each in files.items()}}
    (folder / _FILE_NAME).write_text(json.dumps(receipt, indent=1), encoding="utf-8")


def _migrate_version_1(receipt: dict[str, str]) -> dict[str, Digests]:
    """Version 1 has only the digest of the bytes. For each of its notebooks, receipt-1.json has the other."""
    writing = json.loads(Path(__file__).with_name("receipt-1.json").read_text(encoding="utf-8"))
    return {name: Digests(digest, writing.get(digest, digest)) for name, digest in receipt.items()}
