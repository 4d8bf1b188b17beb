"""A sheet as a LaTeX document, and as a Python program."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mathlib.proof.history import Call
from mathlib.proof.render.text import Text, joined, to_latex
from mathlib.proof.syntax.notation import symbol

from .language import spelt
from .sheet import Entry

_MARKS = {"proved": r"\checkmark", "refuted": r"\textbf{false}", "undecided": r"\textit{undecided}"}
_DOCUMENT = r"""\documentclass{article}
\usepackage{amsmath, amssymb, graphicx, iftex, newunicodechar}
\ifPDFTeX
  \usepackage[T1]{fontenc}
\fi%s
\raggedright
\setlength{\parskip}{1ex}
\setlength{\lineskip}{1ex}
\setlength{\lineskiplimit}{1pt}
%% A piece of a formula. A line may break after it, and it shrinks if it is wider than a line.
\newsavebox{\piecebox}
\newcommand{\piece}[1]{%%
  \sbox{\piecebox}{$\displaystyle #1$}%%
  \ifdim\wd\piecebox>0.85\linewidth \resizebox{0.85\linewidth}{!}{\usebox{\piecebox}}%%
  \else \usebox{\piecebox}\fi \allowbreak}
%% A line of working: its indent, its pieces, and its reason and verdict.
\newcommand{\step}[3]{%%
  \par\hangindent=4em \hspace*{#1}#2\hspace*{\fill}\allowbreak\hspace*{1em plus 1fill}{\small #3}\par}
\begin{document}
\leavevmode
%s
\end{document}
"""
_PROGRAM = '''"""A sheet from the workbench of Softmax from Maximum Entropy."""

try:
    from mathlib.proof import Context
except ImportError:
    raise SystemExit(
        "This needs the library of the book Softmax from Maximum Entropy. In a copy of the book's "
        "repository, run: pip install .   (Do not pip install mathlib, which is someone else's package.)"
    ) from None

c = Context()'''


def as_latex(entries: Sequence[Entry], statuses: Mapping[str, str]) -> str:
    """`statuses` has the verdict so far on each line, by its number."""
    body = "\n".join(_paragraph(entry, statuses.get(str(entry.line.number), "")) for entry in entries)
    unknown = sorted(set(re.findall(r"[^\x00-\x7fà-öø-ý]", body)))
    return _DOCUMENT % ("".join(map(_stand_in, unknown)), body)


def _paragraph(entry: Entry, status: str) -> str:
    if entry.error:
        return _words((f"Line {entry.line.number} was not checked: {entry.line.body}",)) + "\n"
    said = _words(joined(entry.words, " " if entry.words else "", entry.comment))
    if not entry.formula:
        return said + "\n"
    indent = "1em" if entry.left else "2.5em"
    pieces = "%\n  ".join(rf"\piece{{{piece}}}" for piece in entry.formula)
    note = f"{said} {_MARKS.get(status, '')}".strip()
    return f"\\step{{{indent}}}{{{pieces}}}{{{note}}}"


def _words(text: Text) -> str:
    """Words and formulas. A word too long to fit beside others is split."""
    return to_latex(
        tuple(
            part if place % 2 else re.sub(r"\S{30}(?=\S)", r"\g<0> ", part) for place, part in enumerate(text)
        )
    )


def _stand_in(character: str) -> str:
    """At a character that its font lacks, pdfLaTeX would stop, and XeLaTeX would print nothing."""
    code, name = f"{ord(character):04X}", spelt(character)
    shown = rf"\ensuremath{{{symbol(name)}}}" if name.isascii() else rf"[U+{code}]\allowbreak{{}}"
    return f"\n\\newunicodechar{{{character}}}{{{shown}}}"


def as_python(entries: Sequence[Entry]) -> str:
    """It prints each relation with its verdict. Whatever the reader typed is in a string or a comment."""
    return "\n".join([_PROGRAM, *(code for entry in entries for code in _statements(entry))]) + "\n"


def _statements(entry: Entry) -> Iterator[str]:
    if entry.line.comment and not entry.question:
        yield f"# {entry.line.comment}"
    if entry.error:
        notice = f"Line {entry.line.number} was not checked: {entry.line.body}"
        yield f"print({notice!r})"
    for call in entry.calls:
        yield f"print({_code(call)})" if entry.question else _code(call)
    for link in entry.links:
        statement = f"{link.left} {link.step}"
        yield f"print({statement!r}, {_code(('check', (statement,), {'where': link.where}))}, sep='\\n    ')"


def _code(call: Call) -> str:
    method, arguments, options = call
    given = [repr(value) for value in arguments if value is not None]
    given += [f"{name}={value!r}" for name, value in options.items() if value]
    return f"c.{method}({', '.join(given)})"
