"""Turn a derivation that was pasted as LaTeX or Markdown into a sheet, with its declarations filled in."""

import re

from mathlib.locale import Message
from mathlib.proof.recipes import Call
from mathlib.proof.working import Allowance

from .files.checking import check_document
from .files.passages import Document
from .language import DOMAINS, MAX_CHARACTERS, split_keyword, too_long
from .latex.reading import Reading
from .latex.typed import is_latex
from .opening import declaration_lines
from .sheet import MAX_SECONDS

_HYPOTHESES = ("assume", "independent")
_KINDS = {"index": 0, "define": 2, "assume": 3, "independent": 3}  # a variable's is 1


def as_sheet(pasted: str) -> str | None:
    """The sheet for a pasted text. None if it is a sheet already, or has no readable step in LaTeX."""
    if len(pasted) > MAX_CHARACTERS:
        raise too_long()
    if not is_latex(pasted):
        return None
    document = Document.scan(pasted)
    if not document.passages:  # it has no dollar signs, so each line is a formula
        if any(split_keyword(line.strip())[0] for line in pasted.split("\n")):
            return None
        document = Document.scan("$$" + re.sub(r"(\\\\)?[ \t]*\n", r"\\\\" + "\n", pasted.strip()) + " $$")

    parts = [_Part()]
    with Allowance(MAX_SECONDS, "sheet.time"):
        for finding in check_document(document):
            if finding.reading:
                if not parts[-1].admits(finding.reading):
                    parts.append(_Part())
                parts[-1].add(finding.reading)
            elif finding.status in ("unread", "undecided"):
                parts[-1].note(Message("sheet.left-out", number=finding.line, reason=finding.detail))
    if not any(part.has_steps for part in parts):
        return None
    return "\n\n".join(part.text() for part in parts)


class _Part:
    """Some steps that can share their declarations."""

    def __init__(self) -> None:
        self.calls: dict[str, Call] = {}  # by what each declares
        self.meanings: dict[str, object] = {}
        self.lines: list[str] = []
        self.has_steps = False
        self.last_side: tuple[str, str | None] | None = None  # with the condition of its chain

    def admits(self, reading: Reading) -> bool:
        """Whether a step gives no name a second meaning, and brings no hypothesis to the steps above it."""
        if not self.has_steps:
            return True
        for call in reading.calls:
            if _subject(call) in self.meanings:
                if self.meanings[_subject(call)] != _meaning(call, reading):
                    return False
            elif call.method in _HYPOTHESES:
                return False
        return True

    def add(self, reading: Reading) -> None:
        for call in reading.calls:
            self.calls.setdefault(_subject(call), call)
            self.meanings[_subject(call)] = _meaning(call, reading)
        step = re.sub("^==", "=", reading.claim.removeprefix(reading.left_text).strip())
        if self.last_side != (reading.left_text, reading.where):
            self.lines += [
                "",
                f"{reading.left_text} where {reading.where}" if reading.where else reading.left_text,
            ]
        self.lines.append(step)
        self.last_side = (reading.right_text, reading.where)
        self.has_steps = True

    def note(self, message: Message) -> None:
        self.lines.append("# " + " ".join(str(message).replace("`", "").split()))

    def text(self) -> str:
        calls = sorted(self.calls.values(), key=lambda call: _KINDS.get(call.method, 1))
        return "\n".join([*declaration_lines(calls), *self.lines]).strip()


def _meaning(call: Call, reading: Reading) -> object:
    """What a call says of its subject. It is the same for z[i] and z[j], if i and j have one range."""
    if call.method not in DOMAINS:
        return call
    sizes = dict(each.arguments for each in reading.calls if each.method == "index")
    _, *indices = re.findall(r"\w+", call.arguments[0])
    return call.method, [sizes[index] for index in indices]


def _subject(call: Call) -> str:
    """The name that a call declares or defines. For a hypothesis, it is the whole of it."""
    if call.method in _HYPOTHESES:
        return ", ".join(call.arguments)
    return re.split(r"[(\[]", call.arguments[0])[0]
