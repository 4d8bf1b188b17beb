"""The library's own code, shown in a chapter."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from IPython.display import display
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

LISTING_MIME_TYPE = "application/vnd.maxent-book.listing.v1+json"  # {"code": ...}


def source(function: Callable[..., Any]) -> None:
    """Display the highlighted source of a function or class, without its docstring."""
    code = textwrap.dedent(inspect.getsource(function))
    lines = code.splitlines()
    definition = ast.parse(code).body[0]
    if not isinstance(definition, ast.FunctionDef | ast.ClassDef):
        raise TypeError(f"source needs something made by def or class, not {function!r}")
    if ast.get_docstring(definition) is not None:
        docstring = definition.body[0]
        del lines[docstring.lineno - 1 : docstring.end_lineno]
    listing = "\n".join(lines)
    html = highlight(listing, PythonLexer(), HtmlFormatter(cssclass="listing highlight"))
    display({LISTING_MIME_TYPE: {"code": listing}, "text/html": html, "text/plain": listing}, raw=True)
