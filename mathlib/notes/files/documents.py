"""Read a file, and blank out its code. Nothing in it is ever run."""

import json
import re
from pathlib import Path

from markdown_it import MarkdownIt

from mathlib.locale import Message

from .passages import Document, blank

MAX_BYTES = 20_000_000  # of a notebook, with its outputs
MAX_CHARACTERS = 1_000_000  # of text

_TEX_CODE = re.compile(r"\\begin\{(verbatim|lstlisting|minted|comment|tikzpicture|algorithmic)\}")


class UnusableFile(Exception):
    """A file cannot be checked at all. Its one argument is a `Message`."""


def read_document(path: Path) -> Document:
    """Read a file as TeX or as a notebook if its name says so, and otherwise as Markdown."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UnusableFile(Message("file.too-large", limit=f"{MAX_BYTES:,}"))
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UnusableFile(Message("file.encoding")) from None
    except OSError as error:
        raise UnusableFile(Message("file.unopened", reason=error.strerror)) from None
    if path.suffix.lower() == ".ipynb":
        return _notebook(text)
    return from_text(text, is_tex=path.suffix.lower() in (".tex", ".ltx", ".latex"))


def from_text(text: str, *, is_tex: bool = False, line_numbers: list[int] | None = None) -> Document:
    """Read some Markdown or TeX."""
    if len(text) > MAX_CHARACTERS:
        raise UnusableFile(Message("file.too-long", limit=f"{MAX_CHARACTERS:,}"))
    visible = _without_tex_code(text) if is_tex else _without_markdown_code(text)
    return Document.scan(visible, is_tex=is_tex, line_numbers=line_numbers)


def _notebook(saved: str) -> Document:
    """Join a notebook's Markdown cells. Each line keeps the number that it has in the saved file."""
    try:
        cells = [cell["source"] for cell in json.loads(saved)["cells"] if cell["cell_type"] == "markdown"]
        lines = [line for source in cells for line in [*"".join(source).split("\n"), ""]]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise UnusableFile(Message("file.not-a-notebook")) from None
    numbers, number, position = [], 1, 0
    for line in lines:
        for is_escaped in (False, True):
            found = saved.find(json.dumps(line, ensure_ascii=is_escaped)[1:-1], position)
            if found >= 0:
                number += saved.count("\n", position, found)
                position = found + len(line)
                break
        numbers.append(number)
    return from_text("\n".join(lines), line_numbers=numbers or [1])


def _without_markdown_code(text: str) -> str:
    """Blank out code. A fence that is labelled as maths becomes a display."""
    lines = text.split("\n")
    for token in MarkdownIt().disable("inline").parse(text):
        if token.type != "fence" or not token.map:
            continue
        first, last = token.map[0], min(token.map[1], len(lines)) - 1
        label = token.info.strip().lower()
        if label in ("math", "{math}"):
            for number in (first, last):
                lines[number] = "$$".ljust(len(lines[number]))
            lines[first + 1 : last] = [
                blank(line) if re.match(r"\s*:\w+:", line) else line for line in lines[first + 1 : last]
            ]
        elif label.startswith("{") and not re.match(
            r"\{(code|python|r\b|eval)", label
        ):  # a box with prose in it
            lines[first], lines[last] = blank(lines[first]), blank(lines[last])
        else:
            lines[first : last + 1] = map(blank, lines[first : last + 1])
    lines = [re.sub(r"^(?:\s*>)+", lambda quote: blank(quote[0]), line) for line in lines]
    return re.sub(r"(?<![$`])(`+)[^`\n]+\1(?![$`])", lambda span: blank(span[0]), "\n".join(lines))


def _without_tex_code(text: str) -> str:
    """Blank out comments, except those for the checker, and listings."""
    text = re.sub(
        r"(?i)\\.|%(?!%*[ \t]*check[ \t]*[:：]).*",
        lambda found: blank(found[0]) if found[0][0] == "%" else found[0],
        text,
    )
    parts, position = [], 0
    while opening := _TEX_CODE.search(text, position):
        end = text.find(rf"\end{{{opening[1]}}}", opening.end())
        end = len(text) if end < 0 else end
        parts += [text[position : opening.start()], blank(text[opening.start() : end])]
        position = end
    return "".join([*parts, text[position:]])
