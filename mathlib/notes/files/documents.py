"""Find the formulas and the "check:" comments in a file. Nothing in it is ever run."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

from mathlib.locale import Message

MAX_BYTES = 20_000_000  # of a notebook, with its outputs
MAX_CHARACTERS = 1_000_000  # of text

_ENVIRONMENTS = (
    "equation|align|aligned|alignat|flalign|gather|gathered|multline|eqnarray|split|displaymath|math"
)
_OPENING = re.compile(
    r"(?P<comment><!--\s*check\s*[:：]|%+[ \t]*check[ \t]*[:：])"
    r"|(?P<hidden><!--)|(?P<escape>\\[$%\\](?![\[(]))"
    rf"|\\begin\{{(?P<environment>(?:{_ENVIRONMENTS})\*?)\}}|\\\\?[\[(]|\$\$|\$`?"
    r"|(?P<macro>\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|def)(?![A-Za-z]))",
    re.IGNORECASE,
)
_TEX_CODE = re.compile(r"\\begin\{(verbatim|lstlisting|minted|comment|tikzpicture|algorithmic)\}")
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n")


class UnusableFile(Exception):
    """A file cannot be checked at all. Its one argument is a `Message`."""


class Passage(NamedTuple):
    """A formula or a comment, at the offset `start` in the text. `lead` is the prose before it."""

    kind: Literal["display", "inline", "comment", "macro"]
    text: str
    start: int
    lead: str


@dataclass
class Document:
    """The passages of a file. `line_numbers` has the line of the file for each line of `text`."""

    text: str
    passages: list[Passage]
    line_numbers: list[int]

    def __post_init__(self) -> None:
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line_of(self, position: int) -> int:
        """The line of the file on which an offset in the text lies."""
        return self.line_numbers[bisect_right(self._line_starts, position) - 1]

    def excerpt(self, position: int) -> str:
        """The text from an offset onwards, as far as helps to find the place."""
        return " ".join(self.text[position : position + 30].partition("\n")[0].split())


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
    return Document(
        text, list(_passages(visible, is_tex)), line_numbers or list(range(1, text.count("\n") + 2))
    )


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


def _blank(text: str) -> str:
    """As many spaces as the text has characters, so that every offset stays as it is."""
    return re.sub(r"[^\n]", " ", text)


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
                _blank(line) if re.match(r"\s*:\w+:", line) else line for line in lines[first + 1 : last]
            ]
        elif label.startswith("{") and not re.match(
            r"\{(code|python|r\b|eval)", label
        ):  # a box with prose in it
            lines[first], lines[last] = _blank(lines[first]), _blank(lines[last])
        else:
            lines[first : last + 1] = map(_blank, lines[first : last + 1])
    lines = [re.sub(r"^(?:\s*>)+", lambda quote: _blank(quote[0]), line) for line in lines]
    return re.sub(r"(?<![$`])(`+)[^`\n]+\1(?![$`])", lambda span: _blank(span[0]), "\n".join(lines))


def _without_tex_code(text: str) -> str:
    """Blank out comments, except those for the checker, and listings."""
    text = re.sub(
        r"(?i)\\.|%(?!%*[ \t]*check[ \t]*[:：]).*",
        lambda found: _blank(found[0]) if found[0][0] == "%" else found[0],
        text,
    )
    parts, position = [], 0
    while opening := _TEX_CODE.search(text, position):
        end = text.find(rf"\end{{{opening[1]}}}", opening.end())
        end = len(text) if end < 0 else end
        parts += [text[position : opening.start()], _blank(text[opening.start() : end])]
        position = end
    return "".join([*parts, text[position:]])


def _passages(text: str, is_tex: bool) -> Iterator[Passage]:
    position = prose_start = 0
    missing: set[str] = set()  # closing marks that do not occur again, and so need not be looked for
    while opening := _OPENING.search(text, position):
        start = position = opening.end()
        if opening["escape"]:
            continue
        lead = text[max(prose_start, opening.start() - 200) : opening.start()]
        if opening["macro"]:
            position = prose_start = _end_of_definition(text, start)
            yield Passage("macro", text[opening.start() : position], opening.start(), "")
            continue
        closing = _closing_mark(opening)
        end = -1 if closing in missing else text.find(closing, start)
        if end < 0 and closing == "\n":
            end = len(text)
        if end < 0:
            missing.add(closing)
            continue
        body = text[start:end]
        is_inline = closing.endswith(("$", ")")) and closing != "$$"
        if is_inline and not is_tex and _is_not_maths(body, text[end + 1 : end + 2]):
            continue
        position = prose_start = end + len(closing)
        if opening["comment"]:
            yield Passage("comment", body, start, "")
        elif not opening["hidden"]:
            yield Passage("inline" if is_inline else "display", _unescaped(body, is_tex), start, lead)


def _closing_mark(opening: re.Match[str]) -> str:
    mark = opening[0]
    if opening["environment"]:
        return rf"\end{{{opening['environment']}}}"
    if mark.startswith("<!--"):
        return "-->"
    if opening["comment"]:
        return "\n"
    return mark[::-1] if mark.startswith("$") else mark.replace("[", "]").replace("(", ")")


def _is_not_maths(body: str, following: str) -> bool:
    """Whether two dollar signs are prices, or are too far apart to be a pair."""
    return bool(_PARAGRAPH_END.search(body)) or (body[:1].isdigit() and following.isdigit())


def _unescaped(tex: str, is_tex: bool) -> str:
    """Undo what people type to keep Markdown from changing their TeX, and blank out TeX's own comments."""
    tex = re.sub(r"\\.|%.*", lambda found: _blank(found[0]) if found[0][0] == "%" else found[0], tex)
    if is_tex:
        return tex
    for escaped, plain in (
        (r"\_", " _"),
        (r"\*", " *"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&amp;", "&"),
        ("<br>", ""),
    ):
        tex = tex.replace(escaped, plain.ljust(len(escaped)))
    return tex


def _end_of_definition(text: str, start: int) -> int:
    """Where a macro's definition ends: at the first end of a line at which all its braces are closed."""
    depth = 0
    for mark in re.compile(r"\\.|[{}\n$]").finditer(text, start, start + 5000):
        if mark[0] in "\n$" and depth <= 0:
            return mark.start()
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
    return min(len(text), start + 5000)
