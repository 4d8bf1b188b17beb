"""Find the formulas and the "check:" comments in some text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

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
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n")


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

    @classmethod
    def scan(cls, text: str, *, is_tex: bool = False, line_numbers: list[int] | None = None) -> "Document":
        """Find the passages in some Markdown or TeX that has no code in it."""
        return cls(text, list(_passages(text, is_tex)), line_numbers or list(range(1, text.count("\n") + 2)))

    def line_of(self, position: int) -> int:
        """The line of the file on which an offset in the text lies."""
        return self.line_numbers[bisect_right(self._line_starts, position) - 1]

    def excerpt(self, position: int) -> str:
        """The text from an offset onwards, as far as helps to find the place."""
        return " ".join(self.text[position : position + 30].partition("\n")[0].split())


def blank(text: str) -> str:
    """As many spaces as the text has characters, so that every offset stays as it is."""
    return re.sub(r"[^\n]", " ", text)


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
    tex = re.sub(r"\\.|%.*", lambda found: blank(found[0]) if found[0][0] == "%" else found[0], tex)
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
