"""Check some files and print what was found, as a linter does. This is ``maxent-book check``."""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from mathlib.locale import Audience, Message

from .checking import Finding, check_document
from .documents import UnusableFile, read_document

_LINES = {
    "proved": "report.proved",
    "refuted": "report.refuted",
    "undecided": "report.undecided",
    "defined": "report.defined",
    "assumed": "report.assumed",
    "unread": "report.unread",
}
_PROBLEMS = ("refuted", "undecided", "unread")


def check_files(paths: Sequence[Path], *, as_json: bool, strict: bool, verbose: bool) -> int:
    """Print the findings, and return the exit status: 2 if a file is unusable, 1 if the check fails, or 0."""
    found: list[tuple[Path, Finding]] = []
    has_unusable_file = False
    for path in paths:
        try:
            document = read_document(path)
        except UnusableFile as error:
            print(Message("report.unusable", file=path, reason=error.args[0]), file=sys.stderr)
            has_unusable_file = True
            continue
        with tqdm(document.passages, desc=path.name, delay=2, leave=False, disable=None) as passages:
            for finding in check_document(document, passages):
                found.append((path, finding))
                if not as_json and (verbose or finding.status in _PROBLEMS):
                    line = Message(
                        _LINES[finding.status], file=path, line=finding.line, detail=finding.detail
                    )
                    tqdm.write(_printable(line.words(Audience.FILE)))

    counts = Counter[str](finding.status for _, finding in found)
    if as_json:
        records = [
            {
                "file": str(path),
                "line": each.line,
                "status": each.status,
                "detail": each.detail.words(Audience.FILE),
            }
            for path, each in found
        ]
        print(json.dumps(records, indent=1))
    else:
        print(Message("report.summary", **{status: counts[status] for status in _LINES}))
    if has_unusable_file:
        return 2
    return int(any(counts[status] for status in (_PROBLEMS if strict else ("refuted",))))


def _printable(text: str) -> str:
    """A file's own text may be quoted, and must not reach the terminal as control codes."""
    return "".join(character if character.isprintable() else " " for character in text)
