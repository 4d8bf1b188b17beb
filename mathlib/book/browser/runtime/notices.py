"""The licences of the software that the site passes on to its readers."""

from importlib.metadata import distribution
from pathlib import Path
from textwrap import fill

from mathlib.book.browser.runtime import pyodide

_TEXTS = Path(__file__).with_name("licences")  # for the packages that come without their own
_CHANGES = "It is compiled to bytecode, without its docstrings and some modules that the checker never uses."


def notices(*, with_runtime: bool) -> str:
    """Each notice, followed by its licence, as plain text."""
    parts = [
        _notice(
            "MathJax",
            "The maths is typeset by MathJax, in its fonts. Copyright (c) The MathJax Consortium.",
            _licence_text("Apache-2.0"),
        )
    ]
    if with_runtime:
        parts += [
            _notice(
                f"Pyodide {pyodide.VERSION}",
                "Pyodide, by the Pyodide contributors and Mozilla, is here unchanged but for Python's "
                f"standard library. Its source is at https://github.com/pyodide/pyodide, under the tag "
                f"{pyodide.VERSION}. Its makers build into it Emscripten, musl, libffi, Expat and HACL* "
                "(MIT licences), Zstandard and libmpdec (BSD licences), zlib and bzip2 (their own licences), "
                "and liblzma and SQLite.",
                _licence_text("MPL-2.0"),
            ),
            _notice(
                "CPython",
                f"Pyodide holds CPython and its standard library. {_CHANGES}",
                _licence_text("Python"),
            ),
            *map(_notice_of_installed, ("SymPy", "mpmath")),
        ]
    return "\n\n".join(parts)


def _notice(title: str, words: str, licence: str) -> str:
    rule = "#" * 79
    return f"{rule}\n{title}\n{rule}\n\n{fill(words, 79)}\n\n{licence}"


def _licence_text(name: str) -> str:
    return (_TEXTS / f"{name}.txt").read_text("utf-8")


def _notice_of_installed(name: str) -> str:
    package = distribution(name)
    files = package.files or []
    texts = [file.read_text("utf-8") for file in files if file.name == "LICENSE"]
    return _notice(f"{name} {package.version}", _CHANGES, "\n".join(texts))
